// What any screen can do in place of the reader. A game with no real cards loads no more than this.

import { lazily } from "./pieces.js";

export function actions(view, screen) {
  const { lots_from, agendas_from, cards } = view.details;
  if (lots_from === "dealt" && agendas_from === "dealt") return {};
  const desk = screen.fetched("processing/desk", () => lazily("desk"));
  return { describing: Boolean(cards.undescribed), ...desk?.present(view, screen) };
}
