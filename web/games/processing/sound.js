// What the display says aloud in Processing.

import { t } from "../../lib/words.js";
import { added, countSeconds, narration } from "./ceremony.js";
import { nameOf } from "./pieces.js";
import { gains } from "./review.js";

const CHIMES = { open: "score", overseer: "score", audit: "drum", processed: "grind", probed: "beam", winner: "fanfare", process: "grind", probe: "beam", free: "cheer" };

function due({ game, details, table }) {
  if (game.phase === "flip" && !table.can_scan) return t("real-cards.flip-by-hand");
  if (game.phase === "over") return null;
  if (game.turn) return t("screen.say-vote", { name: nameOf(game, game.turn) });
  // The headline lists who is left, and would be said again after each of them.
  return !details.describe && ["draft", "pick"].includes(game.phase) ? t(`screen.say-${game.phase}`) : details.headline;
}

/** A gain is said once: as it is counted, or else when the ceremony is skipped. */
function gainCue({ game, details }, gain) {
  const text = gains(nameOf(game, gain.seat), gain);
  return { key: JSON.stringify([details.reveal.round, gain.seat, text]), once: true, text, news: true };
}

function staged(view) {
  const { game, table: { beat } } = view;
  // A card turns over with no words, as the last gain is still being read out.
  if (beat.name === "turn") return { key: `turn ${beat.seat}`, chime: "card" };
  const steps = Math.max(...game.players.flatMap(({ seat }) => [added(view, seat).vp ?? 0, added(view, seat).mad ?? 0]));
  const cue = beat.name === "count" ? gainCue(view, added(view, beat.seat)) : { text: narration(view), news: true };
  return { ...cue, chime: CHIMES[beat.name], count: { steps, seconds: countSeconds(steps) } };
}

export default function sound(view) {
  const { game, details, table } = view;
  if (table.beat) return [staged(view)];
  const totals = game.players.map(({ name, vp }) => t("screen.say-total", { name, vp }));
  return [
    ...details.tallies.map(({ text, fate }) => ({ text, chime: CHIMES[fate] ?? "tally", news: true })),
    ...(details.reveal?.gains ?? []).map((gain) => gainCue(view, gain)),
    { text: game.phase === "over" && t("screen.say-finals", { result: details.headline, totals }), news: true },
    { text: due(view), chime: "turn" },
  ];
}
