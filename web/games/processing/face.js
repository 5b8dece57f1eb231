// The one drawing of a card's face. Each function gives the data for a `<template show>`.

import { t } from "../../lib/words.js";

export const FATES = ["process", "probe", "free"];
export const ONE = { hipsters: "hipster", cows: "cow" };
export const KINDS = Object.keys(ONE);
const MOST_DRAWN = 8;

export const isLot = (card) => "spaces" in card;
export const isBlank = (card) => (isLot(card) ? !card.spaces : !card.name && !card.scores.length);

/** So many of an icon, or one with a figure if they would not fit. */
export const icons = (number, icon) => (number > MOST_DRAWN ? [{ icon, times: number }] : Array(number).fill({ icon, times: "" }));

export const cargo = (lot) => KINDS.filter((kind) => lot[kind]).map((kind) => t(`cards.${kind}`, { count: lot[kind] }));
export const pair = ({ fate, kind }) => t(`cards.${fate}-${kind}`);

/** A card that was described without a name is called by what it shows, as in titles.py. */
export function title(card) {
  if (card.name.trim()) return card.name;
  if (isLot(card)) return isBlank(card) ? t("cards.unknown-lot") : t("cards.lot-of", { cargo: cargo(card) });
  if (isBlank(card)) return t("cards.unknown-agenda");
  const wishes = card.scores.filter((score) => score.vp).map(pair);
  return wishes.length ? t("cards.agenda-for", { wishes }) : t("cards.never-pleased");
}

/** `votes` counts those on the lot by fate, printed ones included. Without it, only those are drawn. */
export function lotFace(lot, votes) {
  const cast = FATES.map((fate) => [fate, votes?.[fate] ?? lot.printed.filter((each) => each === fate).length]);
  const open = cast.reduce((left, [, number]) => left - number, lot.spaces);
  const spaces = [...cast.flatMap(([fate, number]) => icons(number, fate)), ...icons(Math.max(open, 0), null)];
  return {
    template: "processing-lot-face",
    title: votes && !lot.name ? cargo(lot) : title(lot),
    named: Boolean(lot.name),
    letters: Math.max(8, ...lot.name.split(/[ -]/).map((word) => word.length)),
    riders: KINDS.flatMap((kind) => icons(lot[kind], ONE[kind])),
    spaces,
    across: [5, 6].includes(spaces.length) ? 3 : 4,
    contents: [
      ...(lot.name ? cargo(lot) : []),
      ...cast.filter(([, count]) => count).map(([fate, count]) => t(`cards.votes-${fate}`, { count })),
      t("cards.open-spaces", { count: open }),
    ],
  };
}

export const agendaFace = (agenda) => ({
  template: "processing-agenda-face",
  mark: agenda.mark,
  wishes: agenda.scores.map((score) => ({ ...score, one: ONE[score.kind], words: pair(score) })).sort((a, b) => b.vp - a.vp),
});

/** The whole card, as a picture to recognise. */
export const picture = (card) => ({
  template: "processing-picture",
  agenda: !isLot(card),
  heading: !isLot(card) && card.name,
  face: isLot(card) ? lotFace(card) : agendaFace(card),
});
