// A reveal as a sheet to be read, and the final standings.

import { t } from "../../lib/words.js";
import { ONE } from "./face.js";
import { nameOf, players } from "./pieces.js";

const PLACES = ["winner", "probed", "meat", "processed"];

export function term([kind, fate, count, vp, mad]) {
  return { kind, fate, count, one: ONE[kind], words: t(`review.${kind}-${fate}`, { count }), vp, mad };
}

export const points = ({ vp, mad }) => t(mad ? "review.gain-both" : "review.gain", { vp, mad });

export function gains(name, { vp, mad }) {
  return t(mad ? "review.gains-both" : "review.gains", { name, vp, mad });
}

export function sheet({ round, gains, why }, game, corrected = false) {
  return {
    template: "processing-reveal",
    heading: t(corrected ? "review.corrected" : "review.heading", { round }),
    why,
    gains: gains.map((gain) => ({ ...gain, name: nameOf(game, gain.seat), terms: gain.terms.map(term).filter((each) => each.count) })),
  };
}

export function sum({ scored, doubler, passive }) {
  const parts = { scored, doubler, passive };
  return Object.entries(parts).filter(([part, vp]) => vp || part === "scored").map(([part, vp]) => t(`review.part-${part}`, { vp }));
}

function finals(view, screen) {
  const rows = players(view, screen).map((player) => ({
    ...player,
    sum: sum(view.details.finals.find((each) => each.seat === player.seat)),
    stamp: t(`review.outcome-${player.outcome}`),
    verdict: t(`review.verdict-${player.outcome}`),
  }));
  rows.sort((a, b) => PLACES.indexOf(a.outcome) - PLACES.indexOf(b.outcome) || b.vp - a.vp);
  return { template: "processing-finals", rows };
}

/** When the totals change, asks whether a past round was scored again, and keeps it until it is read. */
function corrected({ game }, screen) {
  const { memory } = screen;
  const totals = [game.round, ...game.players.map(({ vp, mad }) => [vp, mad])].join();
  const rounds = screen.fetched("processing/rounds", () => screen.api.get("/scores"), totals)?.rounds;
  if (rounds && rounds !== memory.rounds) {
    const scored = (round) => JSON.stringify(round.reveal.gains);
    const changed = rounds.find((round, at) => memory.rounds?.[at] && scored(memory.rounds[at]) !== scored(round));
    Object.assign(memory, { rounds, corrected: changed?.reveal, correctedAt: screen.view.details.step });
  }
  return memory.corrected;
}

export function review(view, screen) {
  const { game, details } = view;
  const over = game.phase === "over";
  const again = !screen.replay && corrected(view, screen);
  // A correction gives way after a lap of votes, as nobody may be near the screen to put it away.
  const mended = again && details.step - screen.memory.correctedAt < game.players.length && again;
  const shown = mended || details.reveal;
  const mark = JSON.stringify(shown);
  // Whoever has watched it to the end has no need of the sheet.
  if (view.table.beat?.name === "overseer") screen.memory.read = mark;
  const unread = shown && (over || screen.memory.read !== mark);
  const dismiss = !over && !screen.replay && (() => screen.remember({ read: mark, corrected: null }));
  return {
    review: unread && { ...sheet(shown, game, Boolean(mended)), dismiss },
    announced: unread ? shown.gains.map((gain) => gains(nameOf(game, gain.seat), gain)) : [],
    finals: over && finals(view, screen),
  };
}
