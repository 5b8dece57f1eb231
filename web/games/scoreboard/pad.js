// What the phone, the display and the recap all draw: the sides, their cells and the headline.

import { t } from "../../lib/words.js";

export const figure = (number) => number.toLocaleString(document.documentElement.lang).replace("-", "−");
export const signed = (number) => (number > 0 ? `+${figure(number)}` : figure(number));
export const secondName = (rules) => rules.second || t("pad.second");

/** A view leaves out the rules that have their usual value. */
export const rulesOf = ({ rules }) => ({ shape: "total", wins: "highest", start: 0, step: 1, second: "", categories: [], ...rules });

/** Each column of the pad: a player, or a team. */
export function sidesOf({ rules, sides }) {
  return sides.map((seats, side) => {
    const members = seats.map((seat) => ({ ...rules.players.find((each) => each.seat === seat), key: seat }));
    return { key: seats[0], side, player: seats[0], members, names: members.map(({ name }) => name) };
  });
}

export function rowName(rules, row) {
  if (rules.shape === "categories") return rules.categories[row - 1];
  return t(rules.shape === "rounds" ? "pad.round" : "pad.entry", { number: row });
}

/** The keypad asks for each of `entries` in turn. An entry with no `row` is added to a total. */
export const keypad = (screen, entries) => screen.opener("games/scoreboard/keypad", "openKeypad", entries);

/** The sides with their scores. Taps that the table has yet to answer are counted already. */
export function standings({ game, details, you }, screen) {
  const rules = rulesOf(details);
  const sides = sidesOf(details).map((side) => {
    const seats = details.sides[side.side];
    const { vp, mad, won } = game.players.find(({ seat }) => seat === side.player);
    const waiting = (track) =>
      (screen.pending ?? []).reduce((sum, move) => sum + (move.do === "score" && move.track === track && seats.includes(move.player) ? move.by : 0), 0);
    return {
      ...side,
      vp: vp + (rules.shape === "total" ? waiting("vp") : 0),
      mad: mad + waiting("mad"),
      won,
      leads: game.leaders.includes(side.player),
      deals: game.phase === "play" && seats.includes(game.dealer) && rules.players.find(({ seat }) => seat === game.dealer).name,
      dealer: game.dealer,
      teamed: seats.length > 1,
      onSecond: game.players.some(({ seat, track }) => seats.includes(seat) && track === "mad"),
      mine: seats.includes(you?.seat),
    };
  });
  const marks = [rules.start, rules.target ?? rules.start + 10 * rules.step * (rules.shape === "total"), ...sides.map(({ vp }) => vp)];
  const [low, high] = [Math.min(...marks), Math.max(...marks)];
  const along = (score) => (score - low) / (high - low || 1);
  const ahead = (one, other) => (rules.wins === "lowest" ? one.vp < other.vp : one.vp > other.vp) || (one.won && !other.won);
  return sides.map((side) => ({
    ...side,
    total: figure(side.vp),
    place: game.leaders.length > 0 && 1 + sides.filter((other) => ahead(other, side)).length,
    zero: along(rules.start),
    from: along(Math.min(side.vp, rules.start)),
    to: along(Math.max(side.vp, rules.start)),
  }));
}

/** The steppers and totals of one side. A grid's first track is written in its cells instead. */
export function counters({ game, details }, screen, side) {
  const rules = rulesOf(details);
  const open = game.phase === "play" && !screen.replay;
  const twoTracks = Boolean(rules.second) || game.players.some(({ mad, track }) => mad || track === "mad");
  const counter = (track, label) => ({
    key: track,
    label,
    score: figure(side[track]),
    twoTracks,
    aimed: open && side.onSecond && track === "mad",
    editable: open && (track === "mad" || rules.shape === "total"),
    step: rules.step,
    down: () => screen.move({ do: "score", player: side.player, track, by: -rules.step }),
    up: () => screen.move({ do: "score", player: side.player, track, by: rules.step }),
    type: keypad(screen, [{ ...side, track }]),
  });
  return [counter("vp", t("pad.points")), ...(twoTracks ? [counter("mad", secondName(rules))] : [])];
}

export function cell({ game, details, you }, screen, side, { row, cells, entered, secret }) {
  const points = cells[side.side] ?? (side.mine ? you.secrets?.[row] : null) ?? null;
  const done = entered.includes(side.side);
  const open = game.phase === "play" && !screen.replay;
  const about = { names: side.names, row: rowName(rulesOf(details), row), points: points === null ? "" : figure(points) };
  return {
    key: `${side.key} ${row} ${secret}`,
    text: about.points,
    sealed: secret && done && points === null,
    secret,
    due: open && !done && details.open_rows[side.side] === row,
    said: t(points !== null ? "pad.cell" : secret && done ? "pad.cell-sealed" : "pad.cell-blank", about),
    edit: open && keypad(screen, [{ ...side, row, points, secret }]),
  };
}

/** Data for `scoreboard-grid`. */
export function grid(view, screen, sides, rows) {
  const rules = rulesOf(view.details);
  const named = rules.shape === "categories";
  return {
    template: "scoreboard-grid",
    named,
    sides,
    columns: sides.length,
    corner: t(named ? "pad.category-heading" : "pad.round-heading"),
    rows: rows.map((row) => ({
      key: row.row,
      name: named ? rowName(rules, row.row) : row.row,
      secret: row.secret,
      cells: sides.map((side) => cell(view, screen, side, row)),
    })),
  };
}

/** A running total's entries, the latest first. */
export function entries(view, screen, sides, rows) {
  const written = (row) =>
    sides
      .filter(({ side }) => row.cells[side] !== null)
      .map((side) => ({ ...cell(view, screen, side, row), members: side.members, text: signed(row.cells[side.side]) }));
  return rows.flatMap(written).reverse();
}

export function headline({ game }, sides) {
  const leaders = sides.filter(({ leads }) => leads);
  const names = leaders.flatMap((side) => side.names);
  if (game.phase === "tie") return t("pad.tied", { names });
  if (game.phase === "over") return t(leaders.length > 1 ? "pad.share-the-win" : "pad.wins", { names, count: names.length });
  if (!leaders.length) return t("pad.for-the-record");
  return t(leaders.length > 1 ? "pad.share-the-lead" : "pad.leads", { names, count: names.length });
}

function countsRounds({ dealer }, details) {
  const { shape, rounds } = rulesOf(details);
  return shape === "rounds" || (shape === "total" && (rounds || dealer));
}

/** The rules worth keeping in sight, each in a few words. */
export function reminders({ game, details }) {
  const { title, shape, wins, target, rounds } = rulesOf(details);
  return [
    title?.trim() || t("pad.title"),
    countsRounds(game, details) && t(rounds ? "pad.round-of" : "pad.round", { number: game.round, rounds }),
    shape !== "categories" && target != null && t("pad.ends-at", { target: figure(target) }),
    wins === "lowest" && t("pad.lowest-wins"),
  ].filter(Boolean);
}

/** What the table can do next, the likeliest first. */
export function actions({ game, details }, screen, sides) {
  if (screen.replay || game.phase === "over") return [];
  const action = (key, label, run, primary = false) => ({ key, label, run, primary });
  if (game.phase === "tie") {
    const pick = ({ player, names }) => action(player, t("pad.tie-goes-to", { names }), () => screen.move({ do: "break-tie", player }), true);
    return sides.filter(({ leads }) => leads).map(pick);
  }
  const { shape, categories } = rulesOf(details);
  const missing = ({ entered }) => sides.filter(({ side }) => !entered.includes(side));
  const blanks = shape === "total" ? [] : details.rows.filter(({ row }) => shape === "categories" || row === game.round);
  const wanted = blanks.flatMap((row) => missing(row).map((side) => ({ ...side, row: row.row, secret: row.secret, missing: true })));

  /** Asks first if somebody's score for that row is not in. */
  const closing = (row, move, yes) => async () => {
    const names = row ? missing(row).filter(({ side }) => row.cells[side] === null).flatMap((side) => side.names) : [];
    if (!names.length || (await screen.confirmed(t("pad.not-all-in"), t("pad.nothing-from", { names }), yes))) await screen.move(move);
  };
  const finish = async () => {
    const { prompt } = screen.view;
    const warning = t(shape === "categories" && wanted.length ? "pad.finish-blanks" : "pad.finish-warning");
    if ((await screen.confirmed(t("pad.finish-question"), warning, t("pad.finish-yes"))) && prompt === screen.view.prompt) await screen.move({ do: "finish" });
  };

  const next = details.rows.find(({ secret }) => secret);
  const everyone = shape === "total" ? sides.map((side) => ({ ...side, track: "vp" })) : wanted;
  const reveal = next && t("pad.reveal", { category: categories[next.row - 1] });
  const endRound = t("pad.end-round", { number: game.round });
  return [
    next && action(`reveal ${next.row}`, reveal, closing(next, { do: "reveal", row: next.row }, reveal), !wanted.length),
    sides.length > 1 && everyone.length > 0 && action("everyone", t("pad.enter-all"), keypad(screen, everyone)),
    countsRounds(game, details) && action(`round ${game.round}`, endRound, closing(blanks[0], { do: "end-round", round: game.round }, endRound)),
    action("finish", t("pad.finish"), finish, shape === "categories" && !wanted.length && !next),
  ].filter(Boolean);
}

/** Opens every row, if the view holds only the latest. */
export const earlier = (screen, hidden) => hidden && !screen.replay && screen.opener("games/scoreboard/earlier.js", "openAllRows");
