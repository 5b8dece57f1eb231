// The cards that lie beside the simulator's reader, and what to do with them.

import { t } from "../../lib/words.js";
import { isBlank, isLot, lotFace, pair, title } from "./face.js";

function situation({ game, details, table }, voter) {
  if (details.cards.asked || details.cards.undescribed) return "describe";
  if (game.phase === "over" || game.phase === "flip") return game.phase;
  if (details.asking_doublers) return "doublers";
  if (details.chosen_lot) return "send";
  if (voter) return voter.bot ? "bot" : details.chosen_slot ? "fate" : "vote";
  if (game.phase === "vote") return "tokens";
  if (details.awaited.every((seat) => table.seats.find((each) => each.seat === seat)?.bot)) return "conferring";
  return details.agendas_from === "dealt" ? "folder" : "hold";
}

function summary(card) {
  if (isBlank(card)) return t("cards-simulator.blank");
  return isLot(card) ? lotFace(card).contents : card.scores.filter((score) => score.vp).map(pair);
}

const pile = (name, cards) => ({
  name,
  cards: cards.map((card) => ({ tag: card.id, label: isBlank(card) ? card.id : title(card), hint: summary(card) })),
});

export default function simulator(view, deck, screen) {
  const { game, details, table } = view;
  const realLots = details.lots_from === "scanned";
  const lists = realLots && screen.fetched("cards", () => screen.api.get("/cards"), view.prompt);
  if (lists) screen.memory.lots = lists.lots.filter(({ id }) => lists.next.includes(id)).map((lot) => ({ ...lot, id: lists.filed[lot.id] ?? lot.id }));
  const voter = table.seats.find((each) => each.seat === game.turn);
  return {
    hint: t(`cards-simulator.now-${situation(view, voter)}`, { name: voter?.name }),
    piles: [
      realLots && pile(t("cards-simulator.lots"), screen.memory.lots ?? []),
      details.agendas_from === "scanned" && pile(t("cards-simulator.agendas"), deck.agendas),
    ].filter(Boolean),
  };
}
