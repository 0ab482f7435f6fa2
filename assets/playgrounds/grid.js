// Step or run Q-learning, and change the grid under it.
import { FALL, GAMMA, SIZE, WIN } from "./data/grid.js";
import { END, Learner, START } from "./grid-rules.js";
import { html } from "../site/elements.js";
import { announcer, button, fixed, mount, player, row, slider } from "./page.js";
import { best, generator } from "./random.js";

const NAMES = ["right", "left", "down", "up"], ARROWS = ["→", "←", "↓", "↑"];
const NEXT_KIND = { floor: "pit", pit: "wall", wall: "floor" };
const cells = new Array(SIZE * SIZE).fill("floor");
let learner;

const sliders = [slider("epsilon", 0.7), slider("gamma", GAMMA), slider("learning rate", 0.5)];
const step = () => learner.step(...sliders.map(({ input }) => input.valueAsNumber));
const squares = cells.map((_, s) => button("", () => change(s)));
const status = announcer(), counter = html("p", { class: "counter" });
const name = (s) => `(${Math.floor(s / SIZE)}, ${s % SIZE})`;
const run = player("Run", 50, () => repeat(4), () => (status.textContent = ""));

function repeat(times) {
  for (let i = 0; i < times; i++) step();
  draw();
}

function stepOnce() {
  run.stop();
  const { s, a, r, terminated, future, y, before, after } = step();
  const sum = `${fixed(r)} + ${sliders[1].input.value} × ${fixed(future, 1)} = ${fixed(y, 1)}`;
  status.textContent =
    `From ${name(s)}, ${NAMES[a]}. The target is ${terminated ? `${fixed(r)}, an ending` : sum}. ` +
    `The value moves from ${fixed(before, 1)} to ${fixed(after, 1)}.`;
  draw();
}

function skip() {
  status.textContent = "";
  repeat(1000);
}

function change(s) {
  cells[s] = NEXT_KIND[cells[s]];
  learner.q[s].fill(0);
  if (learner.s === s) learner.endEpisode();
  draw();
}

function forget() {
  learner = new Learner(cells, generator(Math.random() * 2 ** 32));
  status.textContent = "Every value is 0. Press Step to see one update.";
  draw();
}

function draw() {
  squares.forEach((square, s) => {
    const kind = s === END ? "goal" : cells[s], here = learner.s === s;
    const value = Math.max(...learner.q[s]), actions = best(learner.q[s]);
    const arrows = actions.map((a) => html("i", { class: NAMES[a] }, ARROWS[a]));
    const values = `${fixed(value, 1)}, best ${actions.map((a) => NAMES[a]).join(" or ")}`;
    square.replaceChildren(...(kind === "floor" ? [fixed(value, 1), ...arrows] : [kind]));
    square.className = here ? `${kind} agent` : kind;
    square.disabled = s === START || s === END;
    square.style.setProperty("--share", Math.max(0, value) / WIN);
    const said = `${name(s)}: ${kind === "floor" ? values : kind}${here ? ", the agent" : ""}`;
    square.setAttribute("aria-label", said);
  });
  counter.textContent = `Steps: ${learner.steps}. Episodes: ${learner.episodes}.`;
}

mount(
  "grid",
  html("p", {},
    "Each cell shows its best value and its greedy action, and the ring is the agent. ",
    `Press a cell to make it a pit, which pays ${fixed(FALL)} and ends the game, and again for a wall.`),
  html("div", { class: "pair" },
    html("div", { class: "board" }, ...squares),
    html("div", {},
      row(run.element, button("Step", stepOnce), button("Skip 1,000", skip), button("Forget", forget)),
      ...sliders.map(({ element }) => element),
      counter,
      status)),
  html("p", { class: "note" },
    "Try this: once the arrows have settled, block their route. How long does the bad news take? ",
    "Then forget, and learn again with epsilon at 0, or gamma at 0.3."),
);
forget();
