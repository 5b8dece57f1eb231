// Finding a card by tapping what it shows. The same taps describe a card that the deck has not met.

import { say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { changeDeck } from "./real-cards.js";
import { FATES, KINDS, ONE, icons, isBlank, pair, picture, title } from "./face.js";
import { agendaForm, lotForm } from "./forms.js";
import { rechoose } from "./hand.js";
import { PAIRS, UNITS, agendaFits, faces, lotFits, points, sameIcons } from "./narrowing.js";
import { nameOf } from "./pieces.js";

const USUAL = { hipsters: [0, 1, 2, 3, 4, 5], cows: [0, 1, 2, 3, 4, 5], spaces: [2, 3, 4, 5, 6, 7] };
const MOST_TAPPED = 3;
const MOST_SHOWN = 48;
const NEW = "new";

const among = (cards, ids) => cards.filter((card) => ids.includes(card.id));

const LOTS = {
  blank: { id: NEW, name: "", printed: [] },
  fits: lotFits,
  form: lotForm,
  whole: ({ fewest, ...lot }) => [...KINDS, "spaces"].every((field) => field in lot) && lot.hipsters + lot.cows > 0 && lot,
  controls: (taps, cards, change) => ({
    template: "processing-lot-taps",
    rows: Object.entries(USUAL).map(([field, usual]) => ({
      key: field,
      legend: t(`cards-picker.${field}`),
      caption: field === "spaces" && t("cards-picker.all-spaces"),
      numbers: [...new Set([...usual, ...cards.map((card) => card[field])])].sort((a, b) => a - b).map((count) => ({
        key: String(count),
        label: t(`cards.${field}`, { count }),
        drawn: icons(count, ONE[field] ?? null),
        pressed: taps[field] === count,
        unlikely: !cards.some((card) => lotFits(card, { ...taps, [field]: count })),
        run: () => change({ [field]: count }),
      })),
    })),
    printed: FATES.map((fate) => {
      const others = taps.printed.filter((each) => each !== fate);
      const count = taps.printed.length - others.length;
      return {
        fate,
        count,
        label: t(`cards-picker.printed-${fate}`, { count }),
        pressed: count > 0,
        run: () => change({ printed: count < MOST_TAPPED ? [...taps.printed, fate] : others }),
      };
    }),
  }),
};

const AGENDAS = {
  blank: { id: NEW, name: "", mark: null, scores: [] },
  fits: agendaFits,
  form: agendaForm,
  whole: (agenda) => agenda.scores.length > 0 && agenda,
  controls: (taps, cards, change) => {
    const raised = (tapped, unit) =>
      PAIRS.map((each) => {
        const score = { ...each, vp: points(taps, each, "vp"), mad: points(taps, each, "mad") };
        return each === tapped ? { ...score, [unit]: score[unit] < MOST_TAPPED ? score[unit] + 1 : 0 } : score;
      }).filter((score) => score.vp || score.mad);
    return {
      template: "processing-agenda-taps",
      fates: FATES.map((fate) => ({ fate, done: t(`real-cards.done-${fate}`) })),
      rows: UNITS.map((unit) => ({
        key: unit,
        legend: t(`cards-picker.gives-${unit}`),
        pairs: PAIRS.map((each) => ({
          ...each,
          one: ONE[each.kind],
          label: t(`cards-picker.${unit}-for`, { pair: pair(each), points: points(taps, each, unit) }),
          points: points(taps, each, unit),
          pressed: points(taps, each, unit) > 0,
          run: () => change({ scores: raised(each, unit) }),
        })),
      })),
      marks: [5, 6].map((mark) => ({ mark, pressed: taps.mark === mark, run: () => change({ mark: taps.mark === mark ? null : mark }) })),
    };
  },
};

/**
 * A dialog that stays with its card: it closes, and says so, once `wanted()` is false.
 * `body(send)` gives what it shows. `send(move)` gives whether the move was made, and then closes it unless there is `more()` to do.
 */
function cardDialog(screen, heading, wanted, body, more = () => false) {
  let sending = false;
  let open = true;
  async function send(move) {
    sending = true;
    const made = await screen.move(move);
    sending = false;
    if (made && !more()) dialog.close();
    else dialog.render();
    return made;
  }
  const present = body(send, () => dialog.render());
  const dialog = screen.openDialog(heading, ({ close }) => {
    if (open && !sending && !(screen.view.details?.cards && wanted(screen.view))) {
      open = false;
      queueMicrotask(close);
      say(t("cards-picker.too-late"));
    }
    return present();
  });
  dialog.closed.then(() => (open = false));
  return dialog;
}

/**
 * `select(lists)` gives the cards on offer. `move(card, known)` is the move for a face, which is `known` if it is one of them.
 * With `onlyKnown`, no new face can be given.
 */
async function pick(screen, pile, { heading, note, select, move, onlyKnown, start, others = [], more, wanted = () => true }) {
  const lists = await screen.read("/cards");
  if (!lists) return;
  let taps = { ...pile.blank, ...start };
  const ours = lists.deck === "starter";
  let form;
  let refused;
  const dialog = cardDialog(screen, heading, wanted, (send, redraw) => {
    async function choose(card, known) {
      const made = await send(move(card, known));
      if (made) [taps, form] = [{ ...pile.blank }, null];
      // It may be a second card with the face of one that is taken.
      refused = made ? null : card;
      redraw();
    }
    return () => {
      if (form) return form();
      const cards = faces(select(lists));
      const fitting = cards.filter((card) => pile.fits(card, taps));
      const whole = pile.whole(taps);
      const isNew = whole && !onlyKnown && !ours && !fitting.some((card) => card !== refused && sameIcons(card, whole));
      const tile = (card, known) => ({ key: card.id, known, picture: picture(card), run: () => choose(card, known) });
      const typeIt = () => {
        form = pile.form({ card: taps, redraw, save: (card) => choose(card, false) });
        redraw();
      };
      return {
        template: "processing-picker",
        note: note?.(),
        controls: pile.controls(taps, cards, (changes) => {
          Object.assign(taps, changes);
          redraw();
        }),
        tiles: [...fitting.slice(0, MOST_SHOWN).map((card) => tile(card, true)), ...(isNew ? [tile(whole, false)] : [])],
        hint: !fitting.length && t(isNew ? "cards-picker.tap-if-right" : onlyKnown || ours ? "cards-picker.none-fits" : "cards-picker.keep-tapping"),
        others: [
          ...others.map(({ label, move }) => ({ label, run: () => send(move) })),
          !onlyKnown && !ours && { label: t("cards-picker.type-it"), run: typeIt },
          !onlyKnown && ours && { label: t("real-cards.my-box"), run: () => (dialog.close(), changeDeck(screen)) },
        ].filter(Boolean),
      };
    };
  }, more);
  return dialog;
}

// Lots

/** The lot that was just flipped or scanned or, with real tokens, that has met its fate. */
export async function enterLot(screen, start) {
  const player = screen.view.you?.seat ?? 0;
  const { step, cards } = screen.view.details;
  const { asked } = cards;
  if (asked && !(await screen.move({ do: "answer", player }))) return;
  const mine = ({ details }) => details.cards?.asked?.by === player;
  const dialog = await pick(screen, LOTS, {
    heading: t(asked?.among.length ? "cards-picker.one-of-these" : "cards-picker.which-lot"),
    start,
    select: ({ lots, next }) => among(lots, asked ? asked.among : next),
    move: (lot) => ({ do: "identify-lot", lot }),
    wanted: asked ? mine : ({ details }) => details.step === step && !details.cards.asked && !details.chosen_lot,
  });
  if (asked) dialog?.closed.then(() => screen.view.details && mine(screen.view) && screen.move({ do: "answer", player: null }));
}

/** With `orBelt`, it may also be a lot that lies in another slot. */
export function notThisCard(screen, slot, orBelt) {
  const { belt } = screen.view.game;
  const { card } = belt.find((lot) => lot.slot === slot);
  const laid = orBelt ? belt.map((lot) => lot.card).filter((each) => each !== card) : [];
  return pick(screen, LOTS, {
    heading: t("cards-picker.really-in-slot", { slot }),
    select: ({ lots, next }) => [...among(lots, next), ...among(lots, laid)],
    move: (lot) => ({ do: "identify-lot", lot, slot }),
    wanted: ({ game }) => game.belt.some((lot) => lot.slot === slot && lot.card === card),
  });
}

/** With real tokens, for the lot that awaits its fate. */
export function notThisLot(screen) {
  const { id } = screen.view.details.chosen_lot;
  return pick(screen, LOTS, {
    heading: t("cards-picker.lot-shows"),
    select: ({ lots, next }) => among(lots, next).filter((lot) => lot.id !== id),
    move: (lot) => ({ do: "identify-lot", lot }),
    others: [{ label: t("real-cards.back-to-voting"), move: { do: "cancel" } }],
    wanted: ({ details }) => details.chosen_lot?.id === id,
  });
}

export async function declareMissing(screen) {
  const lists = await screen.read("/cards");
  const blank = lists && among(lists.lots, lists.in_deck).filter(isBlank).pop();
  return pick(screen, LOTS, {
    heading: t("cards-picker.which-missing"),
    onlyKnown: true,
    select: ({ lots, in_deck }) => among(lots, in_deck),
    move: (lot) => ({ do: "missing", card: lot.id }),
    others: blank ? [{ label: t("cards-picker.never-described"), move: { do: "missing", card: blank.id } }] : [],
  });
}

const correction = (screen, heading, form, card, move) =>
  cardDialog(screen, heading, () => true, (send, redraw) => form({ card, redraw, save: (face) => send(move(face)) }));

const correctLot = (screen, card) =>
  correction(screen, t("cards-picker.lot-shows"), lotForm, card, (lot) => ({ do: "describe-lot", lot }));

/** Pictures to choose from, each with a caption that tells like cards apart. */
function gallery(screen, heading, tiles) {
  screen.openDialog(heading, ({ close }) => ({
    template: "processing-gallery",
    tiles: tiles.map(({ card, caption, run }) => ({ key: card.id, caption, picture: picture(card), run: () => (close(), run()) })),
  }));
}

const beltTiles = ({ game, details }, run) =>
  game.belt.map(({ slot, card }) => ({ card: details.lots[card], caption: t("cards-picker.slot", { slot }), run: () => run(slot, details.lots[card]) }));

export const chooseSlot = (screen) => gallery(screen, t("cards-picker.which-slot"), beltTiles(screen.view, (slot) => notThisCard(screen, slot, true)));

export async function chooseWrongLot(screen) {
  const lists = await screen.read("/cards");
  if (!lists) return;
  const { game } = screen.view;
  const placed = [...game.belt.map((lot) => lot.card), ...lists.in_deck.filter((card) => !game.face_up.includes(card))];
  const where = (card) => {
    const fate = FATES.find((each) => game.tallied[each].includes(card));
    return t(fate ? `real-cards.done-${fate}` : game.face_up.includes(card) ? "cards-picker.face-up" : "cards-picker.earlier");
  };
  const tile = (caption) => (card) => ({ card, caption: caption(card.id), run: () => correctLot(screen, card) });
  const known = lists.lots.filter((card) => !isBlank(card));
  gallery(screen, t("cards-picker.which-lot-wrong"), [
    ...beltTiles(screen.view, (_, card) => correctLot(screen, card)),
    ...known.filter((card) => !placed.includes(card.id)).map(tile(where)),
    ...among(known, lists.in_deck).filter((card) => placed.includes(card.id)).slice(0, MOST_SHOWN).map(tile(() => t("cards-picker.in-deck"))),
  ]);
}

export function resend(screen, lot) {
  const sent = ({ details }) => details.cards.sent?.some(([each]) => each.id === lot.id);
  cardDialog(screen, t("cards-picker.real-fate", { lot: title(lot) }), sent, (send) => () => ({
    template: "processing-resend",
    picture: picture(lot),
    fates: FATES.map((fate) => ({ fate, label: t(`real-cards.fate-${fate}`), run: () => send({ do: "resend", card: lot.id, fate }) })),
  }));
}

// Agendas

const unshown = (lists, hand = []) => among(lists.agendas, lists.unshown).filter(({ id }) => !hand.some(({ card }) => card === id));

/** For a bot's seat, or for this phone's own, whose whole hand can be entered in one go before the picks. */
export async function hold(screen, { seat, hand, name }) {
  const sealed = { do: "hold-unknown", seat };
  const dialog = await pick(screen, AGENDAS, {
    heading: hand ? t("cards-picker.which-agenda") : t("cards-picker.which-for-bot", { name }),
    note: () => (hand ? t("cards-picker.mind-neighbours", { count: screen.view.you.room }) : t("cards-picker.turn-one-up")),
    select: (lists) => unshown(lists, hand && screen.view.you.hand),
    more: () => Boolean(hand) && screen.view.you.room > 0 && screen.view.game.phase !== "pick",
    move: (agenda, known) => (known ? { do: "hold", seat, card: agenda.id } : { ...sealed, agenda }),
    others: [{ label: t("cards-picker.leave-sealed"), move: sealed }],
  });
  if (hand) dialog?.closed.then(() => offerAsPick(screen, hand));
}

/** A card that is entered during the picks is most likely the pick, so it is shown ready to lock in. */
function offerAsPick(screen, before) {
  const { game, you } = screen.view;
  const added = game?.phase === "pick" && you.hand?.find(({ card }) => !before.some((each) => each.card === card));
  if (!added) return;
  if (!you.chosen) screen.set({ card: added.card });
  rechoose(screen.view, screen);
}

/** `unknown` is set for a card that the deck did not know when it was entered. */
export function describeOwn(screen, { card: id, name, mark, scores }, unknown) {
  const { seat, hand } = screen.view.you;
  const heading = t("cards-picker.eyes-only");
  const move = (agenda, known = false) => ({ do: "describe-own", seat, agenda: { ...agenda, id }, known });
  if (!unknown) return correction(screen, heading, agendaForm, { id, name, mark, scores }, move);
  return pick(screen, AGENDAS, {
    heading,
    start: { name, mark, scores },
    select: (lists) => unshown(lists, hand),
    move,
    wanted: ({ you }) => you.hand.some(({ card }) => card === id),
  });
}

export function describeShown(screen, { id }, offer) {
  const waiting = ({ details }) => details.cards.undescribed?.find(({ agenda }) => agenda.id === id);
  const name = nameOf(screen.view.game, waiting(screen.view)?.seat);
  return pick(screen, AGENDAS, {
    heading: t("cards-picker.agenda-of", { name }),
    start: offer && { ...offer, id: NEW },
    select: unshown,
    move: (agenda, known) => ({ do: "describe-agenda", agenda: { ...agenda, id }, known, new: true }),
    wanted: waiting,
  });
}

const correctAgenda = (screen, card) =>
  correction(screen, t("cards-picker.agenda-shows"), agendaForm, card, (agenda) => ({ do: "describe-agenda", agenda }));

export function checkAgendas(screen) {
  const { game, details } = screen.view;
  const tile = ({ seat, agenda }) => ({ card: agenda, caption: nameOf(game, seat), run: () => correctAgenda(screen, agenda) });
  gallery(screen, t("cards-picker.tap-if-wrong"), (details.cards.unchecked ?? []).map(tile));
}

export async function chooseWrongAgenda(screen) {
  const lists = await screen.read("/cards");
  if (!lists) return;
  const tile = (card) => ({ card, caption: lists.shown_by[card.id], run: () => correctAgenda(screen, card) });
  gallery(screen, t("cards-picker.which-agenda-wrong"), among(lists.agendas, lists.shown).filter((card) => !isBlank(card)).map(tile));
}
