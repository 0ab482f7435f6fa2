// The search dialog: a field, and a list that the arrow keys move through.
import { ROOT, html, svg } from "./elements.js";
import { showMatch } from "./search-match.js";
import { option } from "./search-result.js";

const INVITATION = "Type a term or a function’s name, or paste a whole error message.";
const LOADING = "Loading the index…";
const FAILED = "Search could not be loaded. Check your connection, and reload the page.";
const NOTHING = "No results. Try fewer words, or other ones.";

const MAGNIFIER = "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0m-1.5 5 5 5";
const CROSS = "m6 6 12 12M18 6 6 18";

const drawing = (d) => svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d }));
const hint = (keys, action) => html("span", {}, ...keys.map((key) => html("kbd", {}, key)), ` ${action}`);

const field = html("input", {
  type: "text",
  role: "combobox",
  placeholder: "Search the course",
  "aria-label": "Search the course",
  "aria-controls": "search-results",
  "aria-autocomplete": "list",
  "aria-expanded": false,
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: false,
  enterkeyhint: "go",
  oninput: update,
  onkeydown: steer,
});
const close = html("button", { type: "button", "aria-label": "Close search", onclick: () => dialog.close() }, drawing(CROSS));
const status = html("p", { role: "status" });
const list = html("div", { id: "search-results", role: "listbox", "aria-label": "Results", tabindex: -1, onclick: follow });
const dialog = html(
  "dialog",
  { id: "search", "aria-label": "Search", onclick: ({ target }) => target === dialog && dialog.close() },
  html("div", { class: "search-field" }, drawing(MAGNIFIER), field, close),
  status,
  list,
  html("div", { class: "search-keys" }, hint(["↑", "↓"], "choose"), hint(["Enter"], "open"), hint(["Esc"], "close")),
);

let loading = null;
let chosen = 0;

async function load() {
  const [{ Finder }, response] = await Promise.all([import("./search-rank.js"), fetch(new URL("search.json", ROOT))]);
  return new Finder(await response.json());
}

function choose(place) {
  const options = [...list.children];
  chosen = (place + options.length) % options.length;
  options.forEach((each, index) => (each.ariaSelected = index === chosen));
  field.setAttribute("aria-activedescendant", options[chosen].id);
  options[chosen].scrollIntoView({ block: "nearest" });
}

function show(results, message) {
  status.textContent = message;
  list.replaceChildren(...results.map(option));
  list.hidden = !results.length;
  field.ariaExpanded = results.length > 0;
  field.removeAttribute("aria-activedescendant");
  if (results.length) choose(0);
}

async function update() {
  if (!loading) {
    show([], LOADING);
    loading = load().catch(() => null);
  }
  const finder = await loading;
  if (!finder) return show([], FAILED);
  if (!field.value.trim()) return show([], INVITATION);
  const results = finder.find(field.value);
  const count = results.length === 1 ? "1 result" : `${results.length} results`;
  show(results, results.length ? count : NOTHING);
}

function steer(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (list.hidden || event.isComposing || !(step || event.key === "Enter")) return;
  event.preventDefault();
  if (step) choose(chosen + step);
  else list.children[chosen].click();
}

/** A result on this page needs no loading. */
function follow(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  dialog.close();
  if (link.pathname !== location.pathname) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  showMatch();
}

export function openSearch() {
  if (!dialog.isConnected) document.body.append(dialog);
  document.querySelectorAll("dialog[open]").forEach((open) => open.close());
  dialog.showModal();
  field.select();
  update();
}
