// The ways into search: its button, its keys, and a link to a match.
import { openSearch } from "./search-dialog.js";
import { markMatch, showMatch } from "./search-match.js";

const button = document.getElementById("open-search");
button.ariaHasPopup = "dialog";
button.ariaKeyShortcuts = "/ Control+K Meta+K";
button.addEventListener("click", openSearch);

const isTyping = (element) =>
  element.isContentEditable ||
  element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");

addEventListener("keydown", (event) => {
  const command = event.ctrlKey || event.metaKey;
  const wanted = command ? event.key === "k" : event.key === "/" && !isTyping(event.target);
  if (!wanted) return;
  event.preventDefault();
  openSearch();
});

// Going back or forward returns to where the reader was, which may be far from the match.
const returning = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
addEventListener("load", async () => {
  await document.fonts.ready;
  setTimeout(returning ? markMatch : showMatch); // after the browser's own scrolling, on a reload
});
addEventListener("popstate", markMatch);
