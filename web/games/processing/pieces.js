// What the phone and the display both draw.

import { load } from "../../lib/dom.js";
import { capital, count } from "../../lib/ui.js";

export const FATES = ["process", "probe", "free"];
export const DONE = { process: "processed", probe: "probed", free: "freed" };
export const ONE = { hipsters: "hipster", cows: "cow" };

const MOST_DRAWN = 8;
const VERDICTS = {
  winner: "Promoted to middle management",
  probed: "Selected for further study",
  meat: "Thank you for your service",
  processed: "Upset the CAO. Now a sausage",
};

export const lazily = (file) => load(`/web/games/processing/${file}`);
export const nameOf = (game, seat) => game.players.find((each) => each.seat === seat)?.name;

const repeat = (number, item) => Array(number).fill(item);

/** Draws so many of an icon, or one with a figure if they would not fit. */
const icons = (number, icon) => (number > MOST_DRAWN ? [{ icon, times: number }] : repeat(number, { icon }));

export const cargo = (lot) =>
  Object.entries(ONE).filter(([kind]) => lot[kind]).map(([kind, one]) => count(lot[kind], one)).join(" and ");

function beltLot({ card, slot, votes, open }, details) {
  const lot = details.lots[card];
  const cast = FATES.filter((fate) => votes[fate]).map((fate) => `${votes[fate]} ${fate}`);
  const spaces = [...FATES.flatMap((fate) => icons(votes[fate], fate)), ...icons(open, null)];
  return {
    key: card,
    slot,
    name: lot.name,
    riders: [...icons(lot.hipsters, "hipster"), ...icons(lot.cows, "cow")],
    letters: Math.max(...lot.name.split(/[ -]/).map((word) => word.length)),
    spaces,
    across: [5, 6].includes(spaces.length) ? 3 : 4,
    leaving: details.round_end_slots.includes(slot),
    summary: `${cargo(lot)}. Votes: ${cast.join(", ") || "none"}. ${count(open, "open space")}.`,
  };
}

function voting({ game, details, you }, screen) {
  const voter = game.players.find((each) => each.seat === game.turn);
  const { slot = details.chosen_slot, doubled = details.chosen_double ?? false } = screen.draft;
  const lot = game.belt.find((each) => each.slot === slot);
  const send = voter.seat === you?.seat ? screen.move : screen.moveForTable;
  const vote = (fate) => {
    screen.memory.read = game.round;
    send({ do: "vote", seat: voter.seat, lot: lot.card, fate, doubled });
  };
  return {
    slot,
    prompt: !lot ? "Tap a lot first" : doubled ? `Two votes on ${slot}, once a game` : `A fate for lot ${slot}`,
    proxy: you && voter.seat !== you.seat && voter.name,
    fates: FATES.map((fate) => ({
      fate,
      label: capital(fate),
      note: `${voter.tokens[fate]} left`,
      off: !lot || !voter.tokens[fate],
      run: () => vote(fate),
    })),
    doubled,
    double: voter.doubler && (() => screen.set({ doubled: !doubled })),
  };
}

function players({ game, details, table }) {
  const longest = (track, least) => Math.max(least, ...game.players.map((each) => each[track]));
  const counted = !details.by_tokens && ["flip", "vote"].includes(game.phase);
  return game.players.map((player) => ({
    ...player,
    key: player.seat,
    awaited: details.awaited.includes(player.seat),
    overseer: player.seat === game.overseer,
    scanning: table.scanning === player.seat,
    bot: table.seats.some((each) => each.seat === player.seat && each.bot),
    purse: counted ? FATES.map((fate) => ({ fate, left: player.tokens[fate], spent: !player.tokens[fate] })) : [],
    vpShare: player.vp / longest("vp", 30),
    madShare: player.mad / longest("mad", 15),
  }));
}

function finals({ game, details }) {
  const places = Object.keys(VERDICTS);
  const sum = ({ scored, doubler, passive }) =>
    [`${scored} scored`, doubler && `${doubler} doubler`, passive && `${passive} passive aggressive`].filter(Boolean).join(" + ");
  return (details.finals ?? [])
    .map((final) => ({
      ...game.players.find((each) => each.seat === final.seat),
      sum: sum(final),
      verdict: VERDICTS[final.outcome],
    }))
    .sort((a, b) => places.indexOf(a.outcome) - places.indexOf(b.outcome) || b.vp - a.vp);
}

export function reveal({ round, gains, why }, game) {
  const term = ([kind, fate, number, vp, mad]) => ({
    fate,
    number,
    one: ONE[kind],
    words: `${DONE[fate]} ${number === 1 ? ONE[kind] : kind}:`,
    vp,
    mad,
  });
  return {
    template: "processing-reveal",
    round,
    why,
    gains: gains.map((gain, place) => ({
      ...gain,
      place,
      name: nameOf(game, gain.seat),
      terms: gain.terms.map(term).filter((each) => each.vp || each.mad),
    })),
  };
}

/** The reveal that is on show, as sentences to be heard. */
export function gained({ game, details: { reveal } }) {
  const gain = ({ seat, vp, mad }) => `${nameOf(game, seat)} gains ${vp} VP${mad ? ` and ${mad} Mad` : ""}.`;
  return reveal && `Round ${reveal.round}. ${reveal.gains.map(gain).join(" ")} ${reveal.why}`.trim();
}

function stage({ game, details }) {
  if (game.phase === "over") return "Case closed";
  if (game.phase === "draft") return "The draft";
  const step = game.phase === "pick" ? " · Scoring" : details.by_tokens ? "" : ` · Vote ${details.lap} of 6`;
  return `Round ${game.round} of 3${step}`;
}

/** `mayVote` says whether this screen offers the vote that is due. */
export function common(view, screen, mayVote) {
  const { game, details } = view;
  const ballot = mayVote && game.turn && voting(view, screen);
  const last = details.last_vote;
  const over = game.phase === "over";
  return {
    stage: stage(view),
    headline: details.headline,
    advice: details.advice,
    briefing: details.briefing,
    over,
    ballot,
    belt: (over ? [] : game.belt).map((lot, place) => ({
      ...beltLot(lot, details),
      front: place === 0,
      chosen: lot.slot === (ballot ? ballot.slot : details.chosen_slot),
      choose: ballot && (() => screen.set({ slot: lot.slot })),
      idle: !ballot,
    })),
    bins: FATES.map((fate) => ({ fate, label: capital(DONE[fate]), hipsters: details.hipsters[fate], cows: details.cows[fate] })),
    lately: [
      last && !over && `On lot ${last.slot}, ${nameOf(game, last.seat)} voted ${last.fate}${last.doubled ? " twice" : ""}.`,
      ...(over ? [] : details.tallies.map((tally) => tally.text)),
    ].filter(Boolean).join(" "),
    gained: gained(view),
    adjustments: details.adjustments,
    players: players(view),
    finals: finals(view),
  };
}
