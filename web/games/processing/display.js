// Processing on the shared screen.

import { actions } from "./entry.js";
import { common, reveal } from "./pieces.js";

const BELT_LENGTH = 5;
const HEADLINE_FITS = 30;

const POSTERS = {
  draft: { title: "Agendas are changing hands", text: "Each pays VP for some fates of cows and hipsters, and Mad for others. Most VP wins, but most Mad is out. On your phone, pass on your worst." },
  pick: { title: "Choose your master", text: "Your phone shows what each agenda would score. The last pick reveals all.", byScan: true },
};

export default function display(view, screen) {
  const { game, details } = view;
  const live = !screen.replay;
  const shown = common(view, screen, live);
  const doing = live ? actions(view, screen) : {};
  const over = game.phase === "over";
  const busy = details.describe || details.chosen_slot || details.chosen_lot;
  const revealing = details.reveal && (over || !live || !(busy || screen.memory.read === game.round));
  const dismiss = live && !over && (() => screen.remember({ read: game.round }));
  const playing = !revealing && !doing.describing;
  const poster = playing && POSTERS[game.phase];
  const briefing = live && playing && !game.belt.length && !details.chosen_lot && details.briefing;
  const beltShown = playing && !poster && !briefing && !details.by_tokens;
  return {
    ...shown,
    ...doing,
    length: details.headline.length > 2 * HEADLINE_FITS ? "very long" : details.headline.length > HEADLINE_FITS && "long",
    up: game.turn,
    advice: live && (over || !revealing) && details.advice,
    reveal: revealing && { ...reveal(details.reveal, game), dismiss },
    form: !revealing && doing.form,
    poster,
    byScan: poster?.byScan && details.agendas_from === "scanned",
    briefing,
    beltShown,
    ballot: beltShown && shown.ballot,
    incoming: game.belt.length < BELT_LENGTH && details.next_slot,
    bins: playing && game.phase !== "draft" && !briefing && shown.bins,
    lately: [shown.lately, ...(details.adjustments ?? []).slice(-1)].join(" ").trim(),
    deck: details.by_tokens || over ? "" : ` · ${details.deck_left} in the deck`,
  };
}
