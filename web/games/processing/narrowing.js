// Narrows a deck's faces to those that fit what has been tapped so far. It draws nothing.

import { FATES, KINDS, isBlank, isLot } from "./face.js";

export const PAIRS = FATES.flatMap((fate) => KINDS.map((kind) => ({ fate, kind })));
export const UNITS = ["vp", "mad"];

export const points = ({ scores }, { fate, kind }, unit) =>
  scores.filter((each) => each.fate === fate && each.kind === kind).reduce((sum, each) => sum + each[unit], 0);

const printed = (lot, fate) => lot.printed.filter((each) => each === fate).length;
const figures = (card) =>
  isLot(card)
    ? [card.hipsters, card.cows, card.spaces, ...FATES.map((fate) => printed(card, fate))]
    : [...UNITS.flatMap((unit) => PAIRS.map((pair) => points(card, pair, unit))), card.mark ?? 0];

export const sameIcons = (one, other) => figures(one).join() === figures(other).join();

const rank = (card) => (isLot(card) ? figures(card) : [card.scores.length, ...figures(card)]);

/** One card for each face, plainest first. */
export function faces(cards) {
  const distinct = new Map();
  for (const card of cards) {
    const face = `${figures(card)} ${card.name}`;
    if (!isBlank(card) && !distinct.has(face)) distinct.set(face, card);
  }
  const order = (a, b) => a.rank.map((figure, at) => figure - b.rank[at]).find(Boolean) ?? 0;
  return [...distinct.values()].map((card) => ({ card, rank: rank(card) })).sort(order).map(({ card }) => card);
}

/** `taps` has whichever of hipsters, cows and spaces are known, the `fewest` hipsters, and the printed votes. */
export const lotFits = (lot, taps) =>
  [...KINDS, "spaces"].every((field) => taps[field] === undefined || taps[field] === lot[field]) &&
  (taps.hipsters !== undefined || lot.hipsters >= (taps.fewest ?? 0)) &&
  FATES.every((fate) => printed(lot, fate) >= printed(taps, fate));

export const agendaFits = (agenda, taps) =>
  UNITS.every((unit) => PAIRS.every((pair) => points(agenda, pair, unit) >= points(taps, pair, unit))) &&
  (!taps.mark || taps.mark === agenda.mark);
