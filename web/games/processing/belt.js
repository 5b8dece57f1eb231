// The belt: real lots in their slots as they lie, or dealt ones in a queue.

import { t } from "../../lib/words.js";
import { FATES, lotFace } from "./face.js";
import { choice } from "./pieces.js";

const SLOTS = ["A", "B", "C", "D", "E"];

export function leader(votes) {
  const leaders = FATES.filter((fate) => FATES.every((other) => votes[fate] >= votes[other]));
  return leaders.length === 1 ? leaders[0] : "tie";
}

function worth(agenda, lot) {
  return FATES.map((fate) => {
    const total = (track) => agenda.scores.reduce((sum, score) => sum + (score.fate === fate ? (score[track] ?? 0) * lot[score.kind] : 0), 0);
    return { fate, label: t(`belt.done-${fate}`), vp: total("vp"), mad: total("mad") };
  });
}

/** With an `agenda`, each lot says what each fate would bring it. */
export function belt(view, screen, mayChoose, agenda) {
  const { game, details } = view;
  const { slot: chosen, doubled } = choice(view, screen);
  const lots = game.belt.map(({ card, slot, votes }, place) => {
    const fate = details.round_end_slots.includes(slot) ? leader(votes) : "stays";
    return {
      key: card,
      slot,
      place,
      face: lotFace(details.lots[card], votes),
      queue: t(`belt.place-${place + 1}`),
      outlook: fate,
      prospect: t(`belt.done-${fate}`),
      worth: agenda ? worth(agenda, details.lots[card]) : [],
      chooser: slot === chosen && game.turn,
      chosen: slot === chosen,
      doubled,
      idle: !mayChoose,
      choose: mayChoose && (() => screen.move({ do: "choose", slot })),
    };
  });
  const dealt = details.lots_from === "dealt";
  const inSlot = (slot) => lots.find((lot) => lot.slot === slot) ?? { key: slot, slot, face: null, next: slot === details.next_slot };
  return { template: "processing-belt", dealt, lots: dealt ? lots : SLOTS.map(inSlot) };
}
