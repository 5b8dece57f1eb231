// One game's recap. A game that tells its own story has web/games/NAME/recap.js, whose default export draws it.

import { load } from "../../lib/dom.js";
import { t } from "../../lib/words.js";
import { downloadRecord, rematch, remove, resume } from "./actions.js";
import { outcomeName, summary } from "./summary.js";

export default async function recap({ api, id }) {
  const [past, { table }] = await Promise.all([api.get(`/games/${id}/recap`), api.get("/view")]);
  const game = summary(past, table);
  const part = past.story && (await load(`/web/games/${past.game}/recap`)).default;
  const story = part && { template: `${past.game}-recap`, ...part(past.story, past.players) };
  const standing = (each) => ({
    ...each,
    outcome: outcomeName(each.outcome),
    personalBest: past.personal_bests.includes(each.seat),
    ...story?.remarks?.[each.seat],
  });
  return () => ({
    ...game,
    template: "history-recap",
    pageTitle: t("history.recap-of", { number: game.number }),
    players: game.players.map(standing),
    practice: !past.counts,
    story,
    rematch: () => rematch(api, game),
    resume: () => resume(api, game),
    download: () => downloadRecord(api, game),
    remove: async () => (await remove(api, game)) && location.replace("#"),
  });
}
