// What the display says aloud in Rat Race. The stories are the players' to tell, so it says little.

import { t } from "../../lib/words.js";
import { latestEnding, nameOf, stage, untold } from "./table.js";

export default function sound(view) {
  const { game, details } = view;
  const worker = game.players.find(({ seat }) => seat === details.review?.worker);
  const ending = latestEnding(details);
  if (untold(view)) {
    const { cue, faceDown } = stage(view);
    const turned = t("rat-race.say-fate", { title: ending.fate.said[0], rating: ending.fate.rating });
    return [faceDown ? { text: cue.title, chime: "drum" } : { text: turned, chime: "card", news: true }];
  }
  return [
    worker?.tokens && { text: t("rat-race.say-tokens", { name: worker.name, count: worker.tokens }), chime: "tally", news: true },
    ending && { text: t("rat-race.say-ending", { name: nameOf(game, ending.seat), title: ending.title, verdict: ending.verdict }), chime: "score", news: true },
    details.cheers && { key: `cheer ${details.cheers}`, chime: "cheer", news: true },
    { text: details.headline, chime: "turn" },
  ];
}
