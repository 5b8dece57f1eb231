// A seat's own agendas. While they are covered, nothing about them is in the page.

import { attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { agendaFace, title } from "./face.js";
import { nameOf, picker } from "./pieces.js";

/** Each new thing to choose starts with the cards covered. */
const occasion = ({ game, prompt }) => (["draft", "pick"].includes(game.phase) ? prompt : game.round);

export const rechoose = (view, screen) => screen.remember({ uncovered: occasion(view) });

/** Which card goes each way: what is marked on this screen, over what the table has been sent. */
function drafting({ game, you }, screen) {
  const sides = Object.keys(you.passes_to);
  const marked = screen.draft.passing ?? you.passing;
  const mark = (side, card) => {
    const others = Object.entries(marked).filter(([, other]) => other !== card);
    screen.set({ passing: { ...Object.fromEntries(others), [side]: card } });
  };
  return {
    card: ({ card }) => ({
      selected: Object.values(marked).includes(card),
      stamp: you.chosen && Object.values(you.passing).includes(card) && t("cards.passing"),
      ways: sides.map((side) => ({
        key: side,
        label: t(`cards.to-${side}`, { name: nameOf(game, you.passes_to[side]) }),
        pressed: marked[side] === card,
        run: () => mark(side, card),
      })),
    }),
    label: t("cards.pass-on", { count: sides.length }),
    locked: t("cards.passed"),
    ready: sides.every((side) => marked[side]),
    changed: sides.some((side) => marked[side] !== you.passing[side]),
    async send() {
      // Or the draft could end with half of a change of mind.
      if (you.chosen && !(await screen.move({ do: "unlock", seat: you.seat }))) return false;
      for (const to of sides) if (!(await screen.move({ do: "draft", seat: you.seat, card: marked[to], to }))) return false;
      return true;
    },
  };
}

function picking({ you }, screen) {
  const selected = screen.draft.card ?? you.chosen;
  return {
    card: ({ card }) => ({
      selected: card === selected,
      stamp: card === you.chosen && t("cards.locked-in"),
      select: () => screen.set({ card }),
    }),
    label: t("cards.lock"),
    locked: t("cards.locked"),
    ready: you.hand.some(({ card }) => card === selected),
    changed: selected !== you.chosen,
    send: () => screen.move({ do: "pick", seat: you.seat, card: selected }),
  };
}

/** What the holder of a real card can do about it. */
function handling(held, { you }, screen) {
  const { seat } = you;
  const { card } = held;
  const unknown = you.unknown[card];
  const offer = held.blank && unknown.offer;
  const action = (key, run) => ({ key, label: t(`cards.${key}`), run });
  return {
    offer: offer && agendaFace(offer),
    actions: [
      offer && action("offer-right", () => screen.move({ do: "describe-own", seat, agenda: offer })),
      action(held.blank ? "describe-it" : "correct-it", picker(screen, "describeOwn", held, unknown)),
      held.blank && unknown.scanned && action("was-a-lot", () => screen.move({ do: "was-a-lot", seat, card })),
      action("not-my-card", () => screen.move({ do: "release", seat, card })),
    ].filter(Boolean),
  };
}

/** Sealed cards are numbered as they were entered, and keep their numbers. */
const nameInHand = ({ card, blank, ...face }) =>
  blank ? t("cards.sealed", { which: card.replace(/^sealed-\d+-/, "") }) : title(face);

export function hand(view, screen) {
  const { game, details, table, you, moves } = view;
  if (!("room" in you) || game.phase === "over") return null;
  const { seat } = you;
  const real = details.agendas_from === "scanned";
  const choosing = moves.length > 0 && { draft: drafting, pick: picking }[game.phase]?.(view, screen);

  if (screen.stale) screen.memory.uncovered = null;
  const open = screen.memory.uncovered === occasion(view);
  const cover = (covered) => screen.remember({ uncovered: covered ? null : occasion(view) });
  const card = (each) => ({
    ...each,
    key: each.card,
    name: nameInHand(each),
    face: agendaFace(each),
    worth: !each.blank && game.phase !== "draft",
    doubted: each.card === doubted,
    ...(choosing && choosing.card(each)),
    ...(real && handling(each, view, screen)),
  });
  const doubted = you.doubted !== screen.memory.kept && you.doubted;
  const scanning = table.scanning === seat;
  return {
    template: "processing-hand",
    count: you.hand.length,
    open,
    toggle: () => cover(open),
    cards: open ? you.hand.map(card) : [],
    doubt: doubted && {
      giveBack: () => screen.move({ do: "release", seat, card: doubted }),
      keep: () => screen.remember({ kept: doubted }),
    },
    locked: you.chosen && choosing && choosing.locked,
    unlock: () => screen.move({ do: "unlock", seat }),
    lock: open && choosing && {
      label: choosing.label,
      off: !choosing.ready || !choosing.changed,
      run: async () => (await choosing.send()) && cover(true),
    },
    scanning,
    adding: real && !details.cards.undescribed && (you.room > 0 || scanning) && {
      label: t(scanning ? "cards.done-scanning" : "cards.scan-mine"),
      scan: (scanning || table.can_scan) && (() => attempt(screen.api.put(`/seats/${seat}/scanning`, { on: !scanning }))),
      tap: picker(screen, "hold", you),
      note: t(scanning ? "cards.scan-now" : game.phase === "pick" && !you.hand.length ? "real-cards.enter-your-pick" : "cards.room", { count: you.room }),
    },
  };
}
