// A line chart of each player's running score. Lines differ by seat shape and dashes, as well as by colour.

import { words } from "../../lib/words.js";

const SVG = "http://www.w3.org/2000/svg";
const DASHES = ["none", "0.6em 0.45em", "0 0.4em", "0.7em 0.4em 0 0.4em", "0.25em 0.45em", "1.2em 0.45em"];
const MARK = 18;
const MOST_GRID_LINES = 5;
const MOST_LABELS = 8;

function shape(name, attributes, ...children) {
  const element = document.createElementNS(SVG, name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  element.append(...children);
  return element;
}

/** Round numbers that take in the lowest score and the highest. */
function gridLines(lowest, highest) {
  const range = Math.max(1, highest - lowest);
  const power = 10 ** Math.max(0, Math.floor(Math.log10(range / MOST_GRID_LINES)));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each * MOST_GRID_LINES >= range);
  const [bottom, top] = [Math.floor(lowest / step), Math.ceil((lowest + range) / step)];
  return Array.from({ length: top - bottom + 1 }, (_, index) => (bottom + index) * step);
}

const last = (items) => items[items.length - 1];
const ems = (sixteenths) => `${sixteenths / 16}em`;
const mark = (seat, x, y, aside = 0) =>
  shape("svg", { x, y }, shape("use", { href: `#icon-seat${seat}`, x: ems(aside - MARK / 2), y: ems(-MARK / 2), width: ems(MARK), height: ems(MARK) }));
const stroke = (seat, ends) =>
  ["casing", "thread"].map((layer) => shape("line", { ...ends, class: layer, "stroke-dasharray": DASHES[seat - 1] }));
// base.css gives each seat's colour to whatever has its icon.
const ofSeat = (seat, children) => shape("g", { icon: `seat${seat}` }, ...children);

/** Places are percentages, so that the text keeps its size at any width. */
function plot({ stages, lines, start }, element) {
  const scores = [start, ...lines.flatMap((line) => line.scores)];
  const grid = gridLines(Math.min(...scores), Math.max(...scores));
  const height = last(grid) - grid[0];
  // A long game has labels at only some stages, and marks only at the last.
  const isLabelled = (stage) => (stages.length - 1 - stage) % Math.ceil(stages.length / MOST_LABELS) === 0;
  const isMarked = (stage) => stages.length <= MOST_LABELS || stage === stages.length - 1;
  element.style.setProperty("--axis", `${Math.max(...grid.map((score) => words(score).length))}`);
  const x = (stage) => `${(100 * (stage + 1)) / stages.length}%`;
  const y = (score) => `${100 - (100 * (score - grid[0])) / height}%`;

  /** Marks that would hide each other stand side by side. */
  function aside(line, stage) {
    const order = [...lines].sort((one, other) => one.scores[stage] - other.scores[stage]);
    const groups = [];
    for (const each of order) {
      const near = each.scores[stage] - last(groups)?.[0].scores[stage] < height / 16;
      if (near) last(groups).push(each);
      else groups.push([each]);
    }
    const group = groups.find((each) => each.includes(line));
    return (group.indexOf(line) - (group.length - 1) / 2) * MARK * 0.7;
  }

  const segments = (line) =>
    line.scores.flatMap((score, stage) => stroke(line.seat, { x1: x(stage - 1), y1: y(line.scores[stage - 1] ?? start), x2: x(stage), y2: y(score) }));
  const marks = (line) => line.scores.flatMap((score, stage) => (isMarked(stage) ? [mark(line.seat, x(stage), y(score), aside(line, stage))] : []));
  return shape(
    "svg",
    { class: "plot" },
    ...grid.flatMap((score) => [
      shape("line", { class: "grid", x1: 0, x2: "100%", y1: y(score), y2: y(score) }),
      shape("text", { x: "-0.6em", y: y(score), dy: "0.35em", "text-anchor": "end" }, words(score)),
    ]),
    ...stages.flatMap(({ short }, stage) => (isLabelled(stage) ? [shape("text", { x: x(stage), y: "100%", dy: "1.9em", "text-anchor": "middle" }, words(short))] : [])),
    ...lines.map((line) => ofSeat(line.seat, segments(line))),
    ...lines.map((line) => ofSeat(line.seat, marks(line))),
  );
}

const sample = (seat) =>
  shape("svg", {}, ofSeat(seat, [...stroke(seat, { x1: 0, x2: "100%", y1: "50%", y2: "50%" }), mark(seat, "50%", "50%")]));

/** An element that draws its `value` once. Templates cannot repeat anything inside an SVG. */
function define(name, draw) {
  customElements.define(
    name,
    class extends HTMLElement {
      connectedCallback() {
        this.replaceChildren(draw(this.value, this));
      }
    },
  );
}

define("score-plot", plot);
define("score-sample", sample);

/** Data for `history-chart`. A stage is `{short, long}`, and a line `{seat, name, scores}`, with a score for each stage. */
export function chart(heading, stages, lines, { start = 0, lowestWins = false } = {}) {
  const ranked = [...lines].sort((one, other) => (last(other.scores) - last(one.scores)) * (lowestWins ? -1 : 1));
  const legend = ranked.map((line) => ({ ...line, total: words(last(line.scores)) }));
  return { heading, stages, lines: legend, plot: { stages, lines, start } };
}
