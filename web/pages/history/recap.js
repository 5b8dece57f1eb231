// One game's recap. A game that tells its own story has web/games/NAME/recap.js, whose default export draws it.

import { load } from "../../lib/dom.js";
import { capital } from "../../lib/ui.js";
import { downloadRecord, rematch, remove, resume } from "./actions.js";
import { summary } from "./summary.js";

export default async function recap({ api, id }) {
  const [past, { table }] = await Promise.all([api.get(`/games/${id}/recap`), api.get("/view")]);
  const game = summary(past, table);
  const part = past.story && (await load(`/web/games/${past.game}/recap`)).default;
  const story = part && { template: `${past.game}-recap`, ...part(past.story, past.players) };
  const remarks = story?.remarks ?? {};
  return () => ({
    ...game,
    template: "history-recap",
    title: `Recap of game ${game.id}`,
    gameTitle: game.title,
    players: game.players.map((each) => ({ ...each, outcome: each.outcome && capital(each.outcome), ...remarks[each.seat] })),
    story,
    rematch: () => rematch(api, game),
    resume: () => resume(api, game),
    download: () => downloadRecord(api, game),
    remove: async () => (await remove(api, game)) && location.replace("#"),
  });
}
