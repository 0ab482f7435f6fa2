// What the pilot sees: a map, an artificial horizon, and everybody's instruments.
import { DT, HOLD_STEPS } from "./data/flight.js";
import { html, svg } from "../site/elements.js";
import { fixed, points } from "./page.js";

const LIMITS = { alpha: "angle of attack", beta: "sideslip", load: "load factor" };
const LINES = { you: 0, SAC: 1, autopilot: 3 };
const degrees = (angle) => (angle * 180) / Math.PI;
const sided = (angle) => `${fixed(Math.abs(degrees(angle)))}° ${angle < 0 ? "left" : "right"}`;

export const map = svg("svg", { class: "map", viewBox: "0 0 300 220", role: "img" });
map.setAttribute("aria-label", "The three tracks, from above. The table below has the instruments.");
const world = svg("g", {},
  svg("rect", { class: "sky", x: -400, y: -400, width: 800, height: 400 }),
  svg("rect", { class: "earth", x: -400, y: 0, width: 800, height: 400 }));
const advice = svg("text", { y: -42, "text-anchor": "middle" });
export const horizon = svg(
  "svg",
  { class: "horizon", viewBox: "-90 -66 180 132", role: "img", "aria-label": "Your artificial horizon" },
  world,
  svg("polyline", { points: "-50,0 -14,0 0,9 14,0 50,0" }),
  advice,
);
const rows = html("tbody");
const headings = ["pilot", "to turn", "bank", "height", "flight"].map((name) => html("th", { scope: "col" }, name));
export const table = html("table", {}, html("thead", {}, html("tr", {}, ...headings)), rows);

export function outcome({ ending, steps, held }) {
  const time = `${fixed(steps * DT, 1)} s`;
  if (ending === "success") return `done in ${time}`;
  if (ending === "time") return "out of time";
  if (ending) return `broke the ${LIMITS[ending] ?? ending} limit`;
  return held ? `hold for ${fixed((HOLD_STEPS - held) * DT, 1)} s` : time;
}

/** Each pilot has a `name`, a `flight` and a `track` of (x, y). The first is the reader. */
export function draw(pilots) {
  const all = pilots.flatMap(({ track }) => track);
  const [[south, north], [west, east]] = [0, 1].map((k) => {
    const values = all.map((place) => place[k]);
    return [Math.min(...values), Math.max(...values)];
  });
  const zoom = Math.min(150 / Math.max(north - south, 2500), 230 / Math.max(east - west, 2500));
  const onMap = ([x, y]) => [150 + zoom * (y - (east + west) / 2), 110 - zoom * (x - (north + south) / 2)];
  const at = ({ track }, angle) => `translate(${onMap(track.at(-1))}) rotate(${degrees(angle)})`;
  const [you] = pilots;
  map.replaceChildren(
    svg("path", { class: "axis", d: "M0,0 V-32 m-4,6 l4,-6 l4,6", transform: at(you, you.flight.target) }),
    ...pilots.toReversed().flatMap((pilot) => [
      svg("polyline", { class: `line-${LINES[pilot.name]}`, points: points(pilot.track.map(onMap)) }),
      svg("polygon", {
        class: `dart line-${LINES[pilot.name]}`,
        points: "0,-8 5,6 0,3 -5,6",
        transform: at(pilot, pilot.flight.state[8]),
      }),
    ]),
  );
  const { bank, pitch, heading_error } = you.flight.instruments;
  world.setAttribute("transform", `rotate(${-degrees(bank)}) translate(0 ${2 * degrees(pitch)})`);
  advice.textContent = `turn ${sided(heading_error)}`;
  rows.replaceChildren(
    ...pilots.map(({ name, flight }) => {
      const i = flight.instruments;
      const line = svg("polyline", { class: `line-${LINES[name]}`, points: "0,4 30,4" });
      const cells = [sided(i.heading_error), sided(i.bank), `${fixed(i.height)} ft`, outcome(flight)];
      return html("tr", {},
        html("th", { scope: "row" }, svg("svg", { viewBox: "0 0 30 8", "aria-hidden": true }, line), name),
        ...cells.map((text) => html("td", {}, text)));
    }),
  );
}
