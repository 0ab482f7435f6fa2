// In a lesson: remembering the reader's place, their answers, and whether they have read it.
import { html } from "./elements.js";
import { follow, recall, remember } from "./memory.js";
import { READING_LINE, currentSection } from "./menu.js";

const SETTLE = 400; // milliseconds without scrolling, after which a place counts

const done = (name) => recall().lessons[name] ?? {};

/** Whether they have come to the end of the teaching by way of most of it, and not by a link. */
function hasFinished(section, seen) {
  const ids = [...document.querySelectorAll("main section.level2")].map(({ id }) => id);
  const teaching = ids.slice(0, ids.indexOf("summary"));
  return !teaching.includes(section.id) && teaching.filter((id) => seen[id]).length > teaching.length / 2;
}

/** A place is a section and a share of it, so that it holds on a screen of another width. */
function keepPlace(name) {
  let timer = null;
  let passed = {}; // the sections scrolled through since the last note
  const note = () => {
    timer = null;
    const seen = { ...done(name).seen, ...passed };
    passed = {};
    const section = currentSection();
    const atTheFoot = document.querySelector(".foot").getBoundingClientRect().top < innerHeight;
    if (!section || atTheFoot) return; // the foot has the button that forgets
    const { top, height } = section.getBoundingClientRect();
    const title = section.querySelector("h2").textContent;
    const changes = { section: section.id, title, share: (READING_LINE - top) / height, seen };
    if (hasFinished(section, seen)) changes.read = done(name).read ?? true; // unless they said not
    remember(name, changes);
  };
  const later = () => {
    const section = currentSection();
    if (section) passed[section.id] = true;
    clearTimeout(timer);
    timer = setTimeout(note, SETTLE);
  };
  addEventListener("scroll", later, { passive: true });
  addEventListener("pagehide", () => timer && note());
}

function offerPlace(name) {
  const { section: id, title, share } = done(name);
  const section = document.getElementById(id);
  const wanted = new URLSearchParams(location.search).has("continue");
  if (wanted) history.replaceState(null, "", location.pathname); // a reload then stays where it is
  if (!section) return;
  const go = () => {
    const { top, height } = section.getBoundingClientRect();
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    scrollBy(0, top + share * height - READING_LINE);
  };
  const button = html("button", { type: "button", class: "button first", onclick: go }, `Continue at “${title}”`);
  document.querySelector(".run-links").prepend(button);
  follow(({ lessons }) => (button.hidden = !lessons[name]?.section));
  if (wanted) addEventListener("load", () => document.fonts.ready.then(go));
}

function keepAnswers(name) {
  for (const question of document.querySelectorAll(".question")) {
    const key = question.dataset.question;
    const choices = [...question.querySelectorAll(".choice")];
    const letterOf = (choice) => choice.querySelector(".letter").textContent;
    let shown; // the answer as last remembered. A reader may close it again.
    follow(({ lessons }) => {
      const answer = lessons[name]?.answers?.[key];
      if (answer !== shown) choices.forEach((choice) => (choice.open = letterOf(choice) === answer));
      shown = answer;
    });
    for (const choice of choices) {
      choice.querySelector("summary").addEventListener("click", () => {
        if (choice.open) return;
        shown = letterOf(choice); // the browser opens it, once this has returned
        remember(name, { answers: { ...done(name).answers, [key]: shown } });
      });
    }
  }
}

function offerToMark(name) {
  const box = html("input", { type: "checkbox", onchange: () => remember(name, { read: box.checked }) });
  document.querySelector(".onward").prepend(html("label", {}, box, "I have read this lesson"));
  follow(({ lessons }) => (box.checked = !!lessons[name]?.read));
}

export function track(name) {
  keepAnswers(name);
  offerToMark(name);
  offerPlace(name);
  keepPlace(name);
}
