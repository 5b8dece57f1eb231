// Real cards at a screen: the flip, the face that was just flipped, and the table's questions about cards.

import { attempt, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { FATES, icons, picture } from "./face.js";
import { nameOf, picker } from "./pieces.js";

const FEW_HIPSTERS = [0, 1, 2, 3, 4];

/** The picker's first tap, which stands ready so that opening the picker costs none. */
function firstTap({ game, details, you }, screen, question) {
  const { asked } = details.cards;
  const other = asked && asked.by !== null && asked.by !== (you?.seat ?? 0);
  const tap = (key, label, drawn, taps) => ({ key, label, drawn, run: picker(screen, "enterLot", taps) });
  return {
    template: "processing-first-tap",
    question: asked ? t("real-cards.unknown-lot") : question,
    asked: Boolean(asked),
    busy: other && (asked.by ? t("real-cards.being-described", { name: nameOf(game, asked.by) }) : t("real-cards.being-described-on-display")),
    open: picker(screen, "enterLot", {}),
    known: asked?.among.length > 0,
    cancel: () => screen.move({ do: "cancel" }),
    numbers: [
      ...FEW_HIPSTERS.map((count) => tap(String(count), t("cards.hipsters", { count }), icons(count, "hipster"), { hipsters: count })),
      tap(`${FEW_HIPSTERS.length}+`, t("real-cards.more-hipsters", { fewest: FEW_HIPSTERS.length }), icons(FEW_HIPSTERS.length, "hipster"), { fewest: FEW_HIPSTERS.length }),
    ],
  };
}

function flipped({ game, details }, screen) {
  const { slot, card } = game.belt.find((lot) => lot.slot === details.cards.flipped);
  return { template: "processing-flipped", key: card, slot, picture: picture(details.lots[card]), wrong: picker(screen, "notThisCard", slot) };
}

/** Puts this game away, and starts the same with the deck whose labels have this part, or else with the owner's box. */
export async function changeDeck(screen, part) {
  const { game, details } = screen.view;
  const lobby = await screen.read("/lobby");
  if (!lobby) return;
  const deck = part ? lobby.decks.find((each) => each.label_part === part)?.name : "my-box";
  if (!deck) return say(t("real-cards.no-such-deck"), "refusal");
  const begun = details.last_vote || game.round > 1 || game.phase === "pick" || details.cards.sent;
  if (begun && !(await screen.confirmed(t("real-cards.start-again-title", { deck }), t("real-cards.start-again-text"), t("real-cards.start-again")))) return;
  const { settings } = lobby.games.find((each) => each.name === "processing");
  const cards = { deck, box: deck === "starter" ? "printed" : "own", lots: "scanned", agendas: "scanned" };
  await attempt(screen.api.post("/games", { ...settings, ...cards, game: "processing", overseer: game.overseer, abandon: true }));
}

function whichDeck({ cause, part, may_keep }, screen) {
  const lobby = part && screen.fetched("lobby-decks", () => screen.api.get("/lobby"), part);
  const deck = part && lobby?.decks.find((each) => each.label_part === part)?.name;
  async function keep() {
    if (!(await screen.move({ do: "keep-deck" }))) return;
    if (!part) await attempt(screen.api.put("/lobby/processing", { box: "printed" }));
    if (cause !== "old-label") say(t("real-cards.scan-again"));
  }
  const answers = [
    (deck || !part) && { label: deck ? t("real-cards.play-with", { deck }) : t("real-cards.my-box"), run: () => changeDeck(screen, part) },
    may_keep && { label: t(part ? "real-cards.same-cards" : "real-cards.printed-cards"), run: keep },
    cause !== "old-label" && { label: t("real-cards.stray"), run: () => screen.move({ do: "cancel" }) },
  ];
  return { template: "processing-question", text: t(`real-cards.cause-${cause}`), answers: answers.filter(Boolean) };
}

/** Each button opens a dialog for that agenda and no other. */
const undescribed = ({ game, details }, screen) => ({
  template: "processing-undescribed",
  rows: details.cards.undescribed.map(({ seat, agenda, offer }) => ({
    key: agenda.id,
    seat,
    name: nameOf(game, seat),
    run: picker(screen, "describeShown", agenda, offer),
  })),
});

const unchecked = ({ game, details }, screen) => ({
  template: "processing-question",
  text: t("real-cards.unchecked", { names: details.cards.unchecked.map(({ seat }) => nameOf(game, seat)) }),
  answers: [{ label: t("real-cards.check"), run: picker(screen, "checkAgendas") }],
});

function byTokens(view, screen) {
  const { game, details } = view;
  const asking = details.asking_doublers;
  const lot = !asking && details.chosen_lot;
  return {
    template: "processing-tokens",
    firstTap: !asking && !lot && firstTap(view, screen, t("real-cards.which-was-sent")),
    closeRound: () => screen.move({ do: "close-round" }),
    cancel: () => screen.move({ do: "cancel" }),
    picture: lot && picture(lot),
    wrong: picker(screen, "notThisLot"),
    fates: FATES.map((fate) => ({ fate, label: t(`real-cards.fate-${fate}`), run: () => screen.move({ do: "send", card: lot.id, fate }) })),
    sent: (details.cards.sent ?? []).map(([each, fate]) => ({
      key: each.id,
      fate,
      done: t(`real-cards.done-${fate}`),
      picture: picture(each),
      run: picker(screen, "resend", each),
    })).reverse(),
    doublers: asking && game.players.map((player) => ({
      ...player,
      key: player.seat,
      status: t(player.doubler ? "real-cards.has-doubler" : "real-cards.used-doubler"),
      toggle: () => screen.move({ do: "doubler", player: player.seat, kept: !player.doubler }),
    })),
  };
}

export function present(view, screen) {
  const { game, details, table } = view;
  const { cards } = details;
  const flipping = game.phase === "flip" && !cards.asked;
  return {
    flipHeadline: flipping && !table.can_scan && t("real-cards.flip-by-hand"),
    flipAdvice: flipping && game.round === 1 && !game.belt.length && t("real-cards.first-slot", { slot: details.next_slot }),
    flip: game.phase === "flip" && firstTap(view, screen, t("real-cards.which-was-flipped")),
    flipped: cards.flipped && !cards.asked && flipped(view, screen),
    question: cards.which_deck ? whichDeck(cards.which_deck, screen) : cards.unchecked && unchecked(view, screen),
    form: cards.undescribed ? undescribed(view, screen) : details.by_tokens && game.phase === "vote" && byTokens(view, screen),
  };
}
