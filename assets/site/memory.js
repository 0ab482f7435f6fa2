// What the reader has done, kept in their own browser and sent nowhere.
//
// It is one object: { last: NAME, lessons: { NAME: { section, title, share, read, answers } } }.
// `share` is how far down that section they were, and `answers` has a choice for each question's key.
import { ROOT } from "./elements.js";

const KEY = `bandits-to-flight:${ROOT.pathname}`; // two copies of the course may share a host
const listeners = [];
const isObject = (value) => value?.constructor === Object;

export function recall() {
  try {
    const memory = JSON.parse(localStorage.getItem(KEY));
    if (isObject(memory?.lessons) && Object.values(memory.lessons).every(isObject)) return memory;
  } catch {} // storage is turned off, or holds something else
  return { lessons: {} };
}

/** Replace all that is remembered. With null, forget it. */
export function store(memory) {
  try {
    if (memory) localStorage.setItem(KEY, JSON.stringify(memory));
    else localStorage.removeItem(KEY);
  } catch {} // storage is turned off or full, and the page works without it
  announce();
}

/** Add to what is remembered of a lesson. It is read afresh, since another tab may have added too. */
export function remember(name, changes) {
  const { lessons } = recall();
  store({ last: name, lessons: { ...lessons, [name]: { ...lessons[name], ...changes } } });
}

/** Call `listener(memory)` now, and after every change. */
export function follow(listener) {
  listeners.push(listener);
  listener(recall());
}

function announce() {
  const memory = recall();
  listeners.forEach((listener) => listener(memory));
}
addEventListener("storage", announce);
addEventListener("pageshow", (event) => event.persisted && announce()); // after the Back button
