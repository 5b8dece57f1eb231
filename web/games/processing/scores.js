// Why a score is what it is, and every reveal so far.

import { t } from "../../lib/words.js";
import { title } from "./face.js";
import { players } from "./pieces.js";
import { points, sheet, sum, term } from "./review.js";

function account({ rounds, finals, adjustments }, view, screen, seat) {
  const player = players(view, screen).find((each) => each.seat === seat);
  const own = rounds.map(({ reveal, lots }) => {
    const gain = reveal.gains.find((each) => each.seat === seat);
    const from = ({ kind, fate }) => lots.filter(([lot, met]) => met === fate && lot[kind]).map(([lot]) => title(lot));
    return {
      ...gain,
      round: reveal.round,
      earned: points(gain),
      terms: gain.terms.map(term).map((each) => ({ ...each, from: from(each) })),
      everyone: sheet(reveal, view.game),
    };
  });
  const final = finals.find((each) => each.seat === seat);
  return { ...player, template: "processing-scores", rounds: own, adjustments, sum: final && sum(final) };
}

export async function explain(screen, seat) {
  const scores = await screen.read("/scores");
  if (!scores) return;
  const body = account(scores, screen.view, screen, seat);
  screen.openDialog(t("scores.title", { name: body.name }), () => body);
}
