// A link to a match, such as lander.html?find=replay+memory#at-3fa2c1, and showing what it names.
import { ROOT, html } from "./elements.js";
import { runsOf, wordsIn } from "./search-words.js";

const PARAMETER = "find";
const UNMARKED = "math, [data-search='skip']";

export function addressOf({ block, words }) {
  const address = new URL(block.page.address, ROOT);
  address.searchParams.set(PARAMETER, [...new Set(words.map((word) => word.toLowerCase()))].join(" "));
  address.hash = block.id;
  return address;
}

function unmark() {
  for (const mark of document.querySelectorAll("mark.found")) {
    const parent = mark.parentNode;
    mark.replaceWith(...mark.childNodes);
    parent.normalize();
  }
}

function mark(element, words) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((node) => !node.parentElement.closest(UNMARKED))) {
    for (const [start, end] of runsOf(words, text.data).reverse()) {
      const range = new Range();
      range.setStart(text, start);
      range.setEnd(text, end);
      range.surroundContents(html("mark", { class: "found" }));
    }
  }
}

/** Mark the words that the page's address names, and return their block, if there is one. */
export function markMatch() {
  unmark();
  const wanted = new URLSearchParams(location.search).get(PARAMETER);
  const block = wanted === null ? null : document.getElementById(location.hash.slice(1));
  const meaning = block?.matches("dt") ? block.nextElementSibling : null;
  for (const element of [block, meaning].filter(Boolean)) mark(element, wordsIn(wanted));
  return block;
}

/** Also go there. In a long block, the longest run of marked words is the one to see. */
export function showMatch() {
  const block = markMatch();
  if (!block) return;
  block.closest("details")?.setAttribute("open", "");
  const marks = [...document.querySelectorAll("mark.found")];
  const [longest] = marks.sort((a, b) => b.textContent.length - a.textContent.length);
  if (!block.hasAttribute("tabindex")) block.tabIndex = -1;
  block.focus({ preventScroll: true });
  (longest ?? block).scrollIntoView({ block: "start", behavior: "instant" });
}
