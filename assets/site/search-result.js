// One result, as the list shows it: where it is, its title, and the words round the match.
import { html } from "./elements.js";
import { addressOf } from "./search-match.js";
import { runsOf } from "./search-words.js";

const EXCERPT = 190; // characters
const LEAD_IN = 60; // of which so many come before the match
const BADGES = { term: "Definition", error: "Error", name: "Reference", field: "Reference", code: "Code" };

function excerpt(text, words) {
  const runs = runsOf(words, text).sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  const [first, last] = runs[0] ?? [0, 0];
  const start = last <= EXCERPT - LEAD_IN ? 0 : text.lastIndexOf(" ", first - LEAD_IN) + 1;
  const end = text.indexOf(" ", start + EXCERPT);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}

function marked(text, words) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of runsOf(words, text)) {
    pieces.push(text.slice(done, start), html("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

export function option(result, place) {
  const { block, words } = result;
  const trail = [block.page.title, block.section].filter(Boolean).join(" › ");
  const where = html("span", { class: "search-where" }, block.kind === "title" ? "Page" : trail);
  if (BADGES[block.kind]) where.prepend(html("b", {}, BADGES[block.kind]), " ");
  const text = excerpt((block.lead ?? block).text, words);
  return html(
    "a",
    { id: `search-result-${place}`, role: "option", tabindex: -1, href: addressOf(result), "data-kind": block.kind },
    where,
    html("span", { class: "search-title" }, ...marked(block.title, words)),
    html("span", { class: "search-excerpt" }, ...marked(text, words)),
  );
}
