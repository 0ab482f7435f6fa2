// Fly the turn against the shipped SAC and the autopilot.
import { DT, GUST, STARTS } from "./data/flight.js";
import { Flight, clip } from "./flight-model.js";
import { draw, horizon, map, outcome, table } from "./flight-panel.js";
import { autopilot, sac } from "./flight-pilots.js";
import { html } from "../site/elements.js";
import { announcer, button, mount, player, row } from "./page.js";
import { generator } from "./random.js";

const KEYS = { ArrowLeft: "◀ Left", ArrowRight: "Right ▶", ArrowDown: "▼ Pull", ArrowUp: "▲ Push" };
// A tap can be over between two steps, so it is remembered until the next.
const down = new Set(), tapped = new Set();
let start = 0, pilots, rng, aileron, elevator;

const status = announcer();
const assist = html("input", { type: "checkbox", checked: "", onchange: showAssist });
const over = () => pilots.every(({ flight }) => flight.ending);
const fly = player("Fly", 1000 * DT, tick, () => pilots[0].flight.ending && restart());

function press(key) {
  down.add(key);
  tapped.add(key);
}

const pads = Object.entries(KEYS).map(([key, text]) => {
  const release = () => down.delete(key);
  return html("button", {
    type: "button", class: "hold", onpointerdown: () => press(key), onpointerup: release,
    onpointerleave: release, onpointercancel: release, oncontextmenu: (event) => event.preventDefault(),
    onclick: (event) => event.detail === 0 && tapped.add(key), // by Enter, Space or a screen reader
  }, text);
});

function showAssist() {
  pads.slice(2).forEach((pad) => (pad.disabled = assist.checked));
}

/** The aileron grows while a key is held, and springs back. The elevator stays where it is put. */
function you(i) {
  const held = (key) => down.has(key) || tapped.has(key);
  const roll = held("ArrowRight") - held("ArrowLeft"), push = held("ArrowUp") - held("ArrowDown");
  const [level, throttle, , rudder] = autopilot(i);
  aileron = roll * clip(Math.max(0, roll * aileron) + 0.15, 0, 0.45);
  elevator = assist.checked ? level : clip(elevator + 0.04 * push, -1, 1);
  tapped.clear();
  return [elevator, throttle, aileron, rudder];
}

function tick() {
  do {
    const noise = [0, 1, 2].map(() => GUST * rng.normal());
    for (const { flight, policy, track } of pilots.filter(({ flight }) => !flight.ending)) {
      flight.step(policy(flight.instruments), noise);
      track.push(flight.state.slice(9, 11));
    }
  } while (pilots[0].flight.ending && !over()); // once you are finished, the others finish at once
  draw(pilots);
  if (over()) {
    fly.stop();
    status.textContent = pilots.map(({ name, flight }) => `${name}: ${outcome(flight)}`).join("; ") + ".";
  }
}

function restart() {
  fly.stop();
  pilots = Object.entries({ you, SAC: sac, autopilot }).map(([name, policy]) => ({
    name, policy, flight: new Flight(STARTS[start]), track: [[0, 0]],
  }));
  [rng, aileron, elevator] = [generator(start), 0, 0];
  tapped.clear();
  status.textContent = `Start ${start + 1} of ${STARTS.length}.`;
  draw(pilots);
}

function nextStart() {
  start = (start + 1) % STARTS.length;
  restart();
}

const root = mount(
  "flight",
  html("p", {},
    "Bank to about 45° with the arrow keys, or by holding the buttons. Level your wings as you come ",
    "round to the arrow, and hold that heading for three seconds. Past 60° of bank, you are out."),
  html("div", { class: "pair even" }, map, horizon),
  html("div", { class: "stick" }, ...pads),
  row(fly.element, button("Again", restart), button("Next start", nextStart),
    html("label", {}, assist, " Hold my height for me")),
  table,
  status,
  html("p", { class: "note" },
    "The autopilot works your rudder and throttle. The equations and SAC's network run in this page."),
);
root.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || !fly.running()) return;
  event.preventDefault();
  press(event.key);
});
addEventListener("keyup", (event) => down.delete(event.key));
addEventListener("blur", () => down.clear());
showAssist();
restart();
