// Teaching the companion a card, or correcting one.

import { openDialog } from "../../lib/ui.js";
import { lazily } from "./pieces.js";

const { agendaForm, lotForm } = await lazily("forms");

/** The card that the whole table is being asked about. */
export function present({ details }, screen) {
  const { card: id, seat } = details.describe;
  const options = { card: { id }, redraw: screen.render };
  const key = `form ${id}`;
  screen.draft[key] ??= seat
    ? agendaForm({ ...options, save: (agenda) => screen.move({ do: "describe-agenda", agenda }) })
    : lotForm({ ...options, save: (lot) => screen.move({ do: "describe-lot", lot }), cancel: () => screen.move({ do: "cancel" }) });
  return screen.draft[key]();
}

function inSheet(screen, title, makeForm, card, toMove, then) {
  const form = makeForm({
    card,
    redraw: screen.render,
    async save(described) {
      if (!(await screen.move(toMove(described)))) return;
      dialog.close();
      then?.(described);
    },
  });
  const dialog = openDialog(title, form);
}

export const describeLot = (screen, card, then) =>
  inSheet(screen, "What does the lot show?", lotForm, card, (lot) => ({ do: "describe-lot", lot, new: !card.spaces }), then);

export const describeAgenda = (screen, card) =>
  inSheet(screen, "What does the agenda show?", agendaForm, card, (agenda) => ({ do: "describe-agenda", agenda }));

export function describeOwn(screen, held) {
  const { seat } = screen.view.you;
  inSheet(screen, "For your eyes only", agendaForm, { ...held, id: held.card }, (agenda) => ({ do: "describe-own", seat, agenda }));
}
