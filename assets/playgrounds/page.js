// The controls that the playgrounds share.
import { html } from "../site/elements.js";

export const button = (text, onclick) => html("button", { type: "button", onclick }, text);

export const row = (...children) => html("div", { class: "controls" }, ...children);

/** A number as the lessons print it: with a true minus sign, and never as minus zero. */
export const fixed = (value, digits = 0) =>
  (Number(value.toFixed(digits)) + 0).toFixed(digits).replace("-", "−");

/** A polyline's or a polygon's `points`, from pairs. */
export const points = (pairs) => pairs.map((pair) => pair.join(",")).join(" ");

/** A labelled slider from 0 to 1 that shows its value. */
export function slider(name, value) {
  const shown = html("span", { "aria-hidden": true }, fixed(value, 2));
  const oninput = () => (shown.textContent = fixed(input.valueAsNumber, 2));
  const input = html("input", { type: "range", min: 0, max: 1, step: 0.01, value, oninput });
  return { element: html("label", { class: "slider" }, html("span", {}, name), input, shown), input };
}

/** A button that starts and stops calling `tick`. Nothing moves until the reader presses it. */
export function player(name, milliseconds, tick, onstart = () => {}) {
  let timer = null;
  const element = button(name, () => (timer ? stop() : start()));
  function start() {
    onstart();
    timer = setInterval(tick, milliseconds);
    element.textContent = "Pause";
    element.focus({ preventScroll: true }); // Safari does not focus a button when it is clicked
  }
  function stop() {
    clearInterval(timer);
    timer = null;
    element.textContent = name;
  }
  element.className = "first";
  return { element, stop, running: () => timer !== null };
}

/** A line of text that a screen reader announces when it changes. */
export const announcer = () => html("p", { class: "status", role: "status" });

/** Put a playground in the place of its picture, which is kept for print. */
export function mount(name, ...children) {
  const root = document.querySelector(`.playground[data-name="${name}"]`);
  root.append(html("div", { class: "live" }, ...children));
  return root;
}
