// Scrub through recorded episodes, with the network's four values at each frame.
import { SHAPES, STAGES, WORLD } from "./data/lander.js";
import { html, svg } from "../site/elements.js";
import { button, fixed, mount, player, points, row } from "./page.js";

const ACTIONS = ["no engine", "left engine", "main engine", "right engine"];
// In the lander's own axes. Action 1 pushes the lander to the left, so its flame is on the right.
const FLAMES = ["", "0.5,0.3 1.3,0.45 0.5,0.6", "-0.25,-0.35 0,-1.6 0.25,-0.35", "-0.5,0.3 -1.3,0.45 -0.5,0.6"];
let stage, low, high;

const ground = svg("polygon", { class: "ground" }), pad = svg("polyline", { class: "pad" });
const trail = svg("polyline", { class: "trail" }), flame = svg("polygon", { class: "flame" });
const parts = SHAPES.map((shape) => svg("g", {}, svg("polygon", { class: "craft", points: points(shape) })));
parts[0].prepend(flame);
const scene = svg(
  "svg",
  { class: "moon", viewBox: `0 0 ${WORLD[0]} ${WORLD[1] + 1}`, role: "img", "aria-label": "The lander above the Moon" },
  svg("g", { transform: `translate(0 ${WORLD[1] + 1}) scale(1 -1)` }, ground, pad, trail, ...parts),
);
const bars = html("ul", { class: "bars", "aria-label": "The value of each action" });
const about = html("p", { class: "status", role: "status" }), earned = html("p", { class: "earned" });
const shown = html("span", { "aria-hidden": true });
const scrub = html("input", { type: "range", min: 0, value: 0, oninput: draw });
const choices = STAGES.map((each) => button(each.name, () => choose(each)));
const atEnd = () => scrub.value === scrub.max;
const play = player("Play", 40, advance, () => atEnd() && (scrub.value = 0));

function advance() {
  scrub.valueAsNumber += 2; // 50 steps a second, which is true speed
  draw();
  if (atEnd()) play.stop();
}

function choose(chosen) {
  stage = chosen;
  play.stop();
  choices.forEach((choice, k) => choice.setAttribute("aria-pressed", STAGES[k] === stage));
  ground.setAttribute("points", points([[0, 0], ...stage.ground, [WORLD[0], 0]]));
  pad.setAttribute("points", points(stage.pad));
  [low, high] = [Math.min(0, ...stage.q.flat()), Math.max(0, ...stage.q.flat())];
  about.textContent =
    `After ${stage.step.toLocaleString("en")} steps of training. This episode scores ` +
    `${fixed(stage.score)}, and 100 test episodes average ${fixed(stage.test_mean)}.`;
  scrub.max = stage.actions.length - 1;
  scrub.value = 0;
  draw();
}

function draw() {
  const t = scrub.valueAsNumber, share = (value) => (100 * (value - low)) / (high - low);
  stage.poses[t].forEach(([x, y, angle], k) =>
    parts[k].setAttribute("transform", `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`),
  );
  flame.setAttribute("points", FLAMES[stage.actions[t]]);
  trail.setAttribute("points", points(stage.poses.slice(0, t + 1).map(([[x, y]]) => [x, y])));
  bars.replaceChildren(
    ...stage.q[t].map((q, a) => {
      const style = `margin-left: ${share(Math.min(0, q))}%; width: ${Math.abs(share(q) - share(0))}%`;
      const taken = a === stage.actions[t];
      return html("li", { class: taken ? "taken" : "" },
        html("span", {}, ACTIONS[a] + (taken ? " (chosen)" : "")),
        html("b", {}, fixed(q, 1)),
        html("div", {}, html("div", { style })));
    }),
  );
  earned.textContent = `The return that really followed: ${fixed(stage.returns[t], 1)}`;
  shown.textContent = `${t}`;
}

mount(
  "lander",
  row(...choices),
  about,
  html("div", { class: "pair" }, scene, html("div", {}, bars, earned)),
  row(play.element, html("label", { class: "slider" }, html("span", {}, "step"), scrub, shown)),
  html("p", { class: "note" },
    "See how little the four values differ, even when the lander flies well. ",
    "Then compare the chosen value with what followed, at each stage. (The left engine pushes left.)"),
);
choose(STAGES[0]);
