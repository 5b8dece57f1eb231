// The scorepad's part of the pages.

import { t } from "../../lib/words.js";
import { actions, cell, counters, earlier, entries, figure, grid, headline, keypad, reminders, rowName, rulesOf, secondName, standings } from "./pad.js";

const MOST_COLUMNS = { rounds: 9, categories: 7 };
const LEAST_WIDTH = { rounds: 2.5, categories: 5 };
const LATEST_ENTRIES = 5;

export const settings = "settings";
export const rules = "rules.html";
export const simulator = () => ({ hint: t("pad-setup.simulator"), piles: [] });
export const demos = () => [{ label: t("pad-setup.demo"), hint: t("pad-setup.demo-hint"), people: 2 }];

export function sound(view) {
  const sides = standings(view, {});
  const track = secondName(rulesOf(view.details));
  const tally = (text) => ({ text, chime: "tally", news: true });
  const dealer = sides.find(({ deals }) => deals);
  return [
    ...sides.flatMap(({ names, vp, mad }) => [tally(t("pad.say-score", { names, score: vp })), tally(t("pad.say-second", { names, score: mad, track }))]),
    view.game.phase !== "play" && { text: headline(view, sides), chime: "score", news: true },
    dealer && { text: t("pad.say-deals", { name: dealer.deals }), chime: "turn" },
  ];
}

function common(view, screen) {
  const sides = standings(view, screen).map((side) => ({ ...side, counters: counters(view, screen, side) }));
  if (view.game.phase === "over") sides.sort((one, other) => one.place - other.place);
  return {
    sides,
    headline: headline(view, sides),
    reminders: reminders(view),
    actions: actions(view, screen, sides),
    digits: Math.max(3, ...sides.map(({ total }) => total.length)),
    twoTracks: sides[0].counters.length > 1,
  };
}

/** How many cells fit across the display, beside the names and totals. Widths are in rem, as in game.css. */
function room({ rows }, shape, { digits, twoTracks }) {
  const widest = Math.max(2, ...rows.flatMap(({ cells }) => cells.map((points) => figure(points ?? 0).length)));
  const free = 45 - 1.55 * digits - (twoTracks ? 11 : 0);
  return Math.max(1, Math.min(MOST_COLUMNS[shape], Math.floor(free / Math.max(0.75 * widest + 0.8, LEAST_WIDTH[shape]))));
}

/** The rounds or categories to show: those up to where the table has got. */
function columns({ rows, open_rows: open }, shape, count) {
  const secret = rows.findIndex((row) => row.secret);
  const reached = shape === "rounds" ? rows.length : secret >= 0 ? secret + 1 : Math.min(rows.length, ...open.filter(Boolean));
  const end = Math.max(reached, count);
  return rows.slice(end - count, end);
}

export function display(view, screen) {
  const { game, details } = view;
  const rules = rulesOf(details);
  const shown = common(view, screen);
  const running = rules.shape === "total";
  const count = running ? 0 : room(details, rules.shape, shown);
  const rows = running ? [] : columns(details, rules.shape, count);
  const last = details.rows[details.rows.length - 1];
  return {
    ...shown,
    shape: rules.shape,
    sides: shown.sides.map((side) => ({ ...side, cells: rows.map((row) => cell(view, screen, side, row)) })),
    headings: rows.map(({ row }) => ({ key: row, name: rules.shape === "rounds" ? row : rowName(rules, row) })),
    columns: rules.shape === "rounds" ? count : rows.length,
    entries: running ? entries(view, screen, shown.sides, details.rows).slice(0, LATEST_ENTRIES) : [],
    earlier: earlier(screen, last?.row > (running ? LATEST_ENTRIES : rows.length)),
    hint: game.phase === "play" && !screen.replay && !(running && last) && t(running ? "pad.hint-total" : "pad.hint-grid"),
    buttonsHint: screen.hasButtons ? t(running ? "pad.buttons-total" : "pad.buttons-grid") : "",
  };
}

/** The keypad for this phone's own side: its total, this round, or each category that it has yet to fill in. */
function own({ game, details }, screen, side) {
  if (!side || game.phase !== "play") return null;
  const { shape } = rulesOf(details);
  if (shape === "total") return { label: t("pad.add-mine"), run: keypad(screen, [{ ...side, track: "vp" }]) };
  const due = details.rows.filter(({ row, entered }) => !entered.includes(side.side) && (shape === "categories" || row === game.round));
  const wanted = due.map(({ row, secret }) => ({ ...side, row, secret, missing: true }));
  if (!wanted.length) return { label: t("pad.mine-are-in"), done: true };
  return { label: t(shape === "rounds" ? "pad.enter-mine" : "pad.enter-my-categories"), run: keypad(screen, wanted) };
}

export function phone(view, screen) {
  const { details } = view;
  const { shape } = rulesOf(details);
  const shown = common(view, screen);
  const sides = [...shown.sides].sort((one, other) => other.mine - one.mine);
  const running = shape === "total";
  const isRare = ({ key, primary }) => key === "finish" && !primary;
  return {
    ...shown,
    shape,
    // Finishing is rare, so it waits at the foot until it is the next thing to do.
    actions: shown.actions.filter((each) => !isRare(each)),
    finish: shown.actions.find(isRare),
    own: own(view, screen, sides.find(({ mine }) => mine)),
    // A grid has the totals at its head, so its lanes are only for a second track.
    sides: running || shown.twoTracks ? sides.map((side) => ({ ...side, cells: [], counters: side.counters.slice(running ? 0 : 1) })) : [],
    grid: !running && grid(view, screen, sides, shape === "rounds" ? [...details.rows].reverse() : details.rows),
    entries: running ? entries(view, screen, sides, details.rows) : [],
    earlier: earlier(screen, details.rows[0]?.row > 1),
  };
}
