// Choosing a card from a list, for a table with no reader.

import { attempt, count, openDialog } from "../../lib/ui.js";
import { DONE, cargo } from "./pieces.js";

const SHORT_LIST = 8;

const isLot = (card) => "spaces" in card;
export const isBlank = (card) => (isLot(card) ? !card.spaces : !card.name && !card.scores.length);

/** A card need not have a name. */
export const title = (card) => card.name || (isLot(card) && cargo(card)) || card.id;

export function summary(card) {
  if (isLot(card)) {
    return [cargo(card), count(card.spaces, "space"), ...card.printed.map((fate) => `${fate} printed`)].join(", ");
  }
  const points = ({ vp, mad }) => [vp && `+${vp} VP`, mad && `+${mad} Mad`].filter(Boolean).join(" ");
  const scores = card.scores.map((score) => `${points(score)} ${DONE[score.fate]} ${score.kind}`);
  return [...scores, ...(card.mark ? [`marked ${card.mark}`] : [])].join(", ");
}

export const among = (cards, ids) => cards.filter((card) => ids.includes(card.id));

/** `select` takes the game's card lists and gives those on offer. Blank ones are offered as one, if `blank` labels it. */
export async function chooseCard(screen, { question, text, select, blank, then }) {
  const lists = await attempt(screen.api.get("/cards"));
  if (!lists) return;
  const offered = select(lists);
  const entries = offered
    .filter((card) => !isBlank(card))
    .map((card) => ({ card, label: title(card), hint: summary(card) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  // The last, because the reader gives the first blank to the next tag that it does not know.
  const unknown = blank && offered.findLast(isBlank);
  if (unknown) entries.unshift({ card: unknown, label: blank, hint: "The companion has not met it yet." });

  let sought = "";
  return openDialog(question, (dialog) => ({
    template: "processing-list",
    text,
    searchable: entries.length > SHORT_LIST,
    search(event) {
      sought = event.target.value.trim().toLowerCase();
      dialog.render();
    },
    cards: entries
      .filter(({ label, hint }) => `${label} ${hint}`.toLowerCase().includes(sought))
      .map(({ card, label, hint }) => ({
        key: card.id,
        label,
        hint,
        pick() {
          dialog.close();
          then(card);
        },
      })),
  }));
}

export function flip(screen) {
  const { prompt } = screen.view;
  chooseCard(screen, {
    question: "Which lot was flipped?",
    select: ({ lots, next }) => among(lots, next),
    blank: "A new lot",
    // With the prompt from when the list opened, so that two people entering the same flip make one.
    then: (card) => attempt(screen.api.move({ do: "flip", card: card.id }, prompt)),
  });
}

function chooseAgenda(screen, { seat, hand = [] }, question, text) {
  chooseCard(screen, {
    question,
    text,
    select: ({ agendas, shown }) => agendas.filter(({ id }) => !shown.includes(id) && !hand.some(({ card }) => card === id)),
    blank: "A new agenda",
    then: (card) => screen.move(isBlank(card) ? { do: "hold-unknown", seat } : { do: "hold", seat, card: card.id }),
  });
}

export const hold = (screen) => chooseAgenda(screen, screen.view.you, "Which agenda is yours?", "Mind your neighbours.");

export const holdForBot = (screen, bot) =>
  chooseAgenda(screen, bot, `Which agenda does ${bot.name} play?`, "Once everyone else has picked, turn up one of its cards at random.");
