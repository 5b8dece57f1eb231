// Processing on the shared screen.

import { t, words } from "../../lib/words.js";
import { actions, ballot, belt, bins, choice, endPractice, lately, lesson, playerOf, players, reveal, stage } from "./pieces.js";
import { review } from "./review.js";
import { scene } from "./scenes.js";
import { playing } from "./tallies.js";

const HEADLINE_FITS = 24;

function length(headline) {
  const letters = words(headline).length;
  return letters > 2.3 * HEADLINE_FITS ? "very long" : letters > HEADLINE_FITS && "long";
}

/** The bins as machines, and the deck, where a tied lot goes. A card that was just flipped lies over the deck. */
function works({ game, details }, counts, tallies, flipped) {
  const at = (name) => tallies.filter((each) => each.name === name).pop()?.scene ?? scene(name);
  const checking = flipped && !at("tie").playing;
  return {
    checking,
    bins: counts.map((bin) => ({ ...bin, scene: at(bin.fate) })),
    deck: !details.by_tokens && !checking && { scene: at("tie"), down: t("screen.deck", { count: details.deck_left }), up: t("screen.face-up", { count: game.face_up.length }) },
  };
}

export default function display(view, screen) {
  const { game, details } = view;
  const live = !screen.replay;
  const shown = live ? reveal(view, screen) : review(view, screen);
  const doing = live ? actions(view, screen) : {};
  if (shown.staged) {
    const headline = shown.headline ?? t("belt.revealing");
    return { ...shown, ...(shown.bins && works(view, shown.bins, [])), headline, length: length(headline), question: doing.question };
  }

  const over = game.phase === "over";
  const { slot, doubled } = choice(view, screen);
  const busy = details.describe || slot || doubled || details.chosen_lot;
  const sheet = (over || !busy) && shown.review;
  const inPlay = !sheet && !doing.describing && !over;
  const poster = inPlay && ["draft", "pick"].includes(game.phase) && game.phase;
  const briefing = live && inPlay && !game.belt.length && !details.chosen_lot && details.briefing;
  const onBelt = inPlay && !poster && !briefing && !details.by_tokens;
  const due = live && Boolean(game.turn);
  const coached = live && !doing.describing && !doing.question && lesson(view, screen);
  const tallies = playing(view, screen);
  const headline = doing.flipHeadline || details.headline;
  const hasReader = view.table.can_scan;
  const winners = game.players.filter((each) => each.outcome === "winner");
  return {
    ...doing,
    ...(inPlay && game.phase !== "draft" && !briefing && works(view, bins(details), tallies, doing.flipped)),
    over,
    stage: stage(view),
    endPractice: endPractice(view, screen),
    headline,
    length: length(headline),
    up: game.turn,
    crowded: Boolean(coached || doing.question),
    crowned: over && scene("winner", winners.map(({ seat }) => `seat${seat}`)),
    advice: live && !coached && (doing.flipAdvice || (over && screen.hasButtons ? t("screen.advice-over-with-buttons") : details.advice)),
    lesson: coached,
    review: sheet,
    announced: shown.announced,
    finals: shown.finals,
    form: !sheet && doing.form,
    poster: poster && { title: t(`screen.${poster}-title`), text: t(`screen.${poster}-text`) },
    hasReader,
    byScan: hasReader && poster === "pick" && details.agendas_from === "scanned",
    briefing,
    belt: onBelt && belt(view, screen, due),
    rolled: [{ key: game.belt.map((lot) => lot.card).join() }],
    ballot: onBelt && due && ballot(view, screen, playerOf(game, game.turn), true),
    news: over ? [] : [...lately(view, screen), ...(details.adjustments ?? []).slice(-1)],
    quip: inPlay ? tallies.pop()?.quip : null,
    players: !over && players(view, screen),
  };
}
