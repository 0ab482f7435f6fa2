// Press the buttons yourself, and see your regret beside the four rules'.
import { Game, RULES, meanRegret } from "./bandit-rules.js";
import { html, svg } from "../site/elements.js";
import { announcer, button, fixed, mount, points, row } from "./page.js";
import { best, generator } from "./random.js";

const BUTTONS = 10, PRESSES = 100, GAMES = 200;
let game, rivals;

const buttons = Array.from({ length: BUTTONS }, (_, a) => button("", () => press(a)));
const chart = svg("svg", { viewBox: "0 0 360 190", role: "img" });
chart.setAttribute("aria-label", "Total regret against presses. The list beside it has the totals.");
const totals = html("ul", { class: "key", "aria-label": "Total regret" });
const status = announcer();
const pressed = () => game.regret.length - 1;

function restart() {
  const rng = generator(Math.random() * 2 ** 32);
  game = new Game(Array.from({ length: BUTTONS }, rng.normal), rng);
  rivals = Object.entries(RULES).map(([name, rule]) => [
    name,
    meanRegret(rule, game.trueQ, PRESSES, GAMES, rng),
  ]);
  status.textContent = `You have ${PRESSES} presses.`;
  draw();
}

function press(a) {
  if (pressed() === PRESSES) return;
  const paid = `Press ${pressed() + 1}: button ${a} paid ${fixed(game.press(a), 1)}.`;
  const end = ` That was the last. The best button was ${best(game.trueQ)[0]}.`;
  status.textContent = paid + (pressed() === PRESSES ? end : "");
  draw();
}

function draw() {
  const t = pressed();
  buttons.forEach((element, a) => {
    const lines = game.n[a] ? [`q = ${fixed(game.q[a], 1)}`, `n = ${game.n[a]}`] : ["untried"];
    if (t === PRESSES) lines.push(`true ${fixed(game.trueQ[a], 1)}`);
    element.replaceChildren(html("b", {}, `${a}`), ...lines.map((line) => html("small", {}, line)));
  });
  const curves = [["you", game.regret], ...rivals];
  const top = 10 * Math.ceil(Math.max(1, ...curves.map(([, regret]) => regret[t])) / 10);
  const right = Math.max(20, 20 * Math.ceil(t / 20));
  const place = (total, i) => [40 + (305 * i) / right, 160 - (145 * total) / top];
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, `${text}`);
  chart.replaceChildren(
    svg("polyline", { class: "axis", points: "40,15 40,160 345,160" }),
    label(35, 20, "end", top),
    label(35, 164, "end", 0),
    label(345, 177, "middle", right),
    label(192, 180, "middle", "press"),
    svg("text", { transform: "translate(22 88) rotate(-90)", "text-anchor": "middle" }, "total regret"),
    ...curves.map(([, regret], k) =>
      svg("polyline", { class: `line-${k}`, points: points(regret.slice(0, t + 1).map(place)) }),
    ),
  );
  totals.replaceChildren(
    ...curves.map(([name, regret], k) => {
      const sample = svg("polyline", { class: `line-${k}`, points: "0,4 30,4" });
      const swatch = svg("svg", { viewBox: "0 0 30 8", "aria-hidden": true }, sample);
      return html("li", {}, swatch, `${name} `, html("b", {}, fixed(regret[t], 1)));
    }),
  );
}

mount(
  "bandit",
  html("p", {},
    "Find the best of ten noisy buttons, and lose as little as you can on the way. ",
    "Each shows the mean of what it has paid, q, and its presses, n."),
  html("div", { class: "buttons" }, ...buttons),
  status,
  html("div", { class: "pair wide" }, chart, totals),
  row(button("New testbed", restart)),
  html("p", { class: "note" },
    `Each rule's line is its mean over ${GAMES} games on your testbed. In a game this short, `,
    "exploring has little time to pay for itself. You also have an advantage: your line goes flat ",
    "while you press the best button, and the rules never see theirs."),
);
restart();
