// The list of past games, a page at a time.

import { attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { rematch, remove, resume } from "./actions.js";
import { summary } from "./summary.js";

const PAGE = 24;

// Kept between visits, so that coming back from a recap lands where it was opened.
let wanted = PAGE;
let lastOpened = null;

export default async function list({ api, render }) {
  let [{ games, more }, { table }] = await Promise.all([api.get(`/games?limit=${wanted}`), api.get("/view")]);
  const returnTo = lastOpened;
  lastOpened = null;

  const item = (game) => {
    const shown = summary(game, table);
    return {
      ...shown,
      returnTo: game.id === returnTo,
      open: () => (lastOpened = game.id),
      resume: () => resume(api, game),
      rematch: () => rematch(api, game),
      async remove() {
        if (!(await remove(api, shown))) return;
        items = items.filter(({ id }) => id !== game.id);
        render();
        document.querySelector("h1").focus({ preventScroll: true });
      },
    };
  };
  let items = games.map(item);

  async function older() {
    const before = games[games.length - 1].id;
    const page = await attempt(api.get(`/games?limit=${PAGE}&before=${before}`));
    if (!page || before !== games[games.length - 1].id) return;
    ({ games, more } = page);
    items = [...items, ...games.map(item)];
    wanted = Math.max(PAGE, items.length);
    render();
    document.getElementById(`game-${games[0]?.id}`)?.focus();
  }

  return () => ({
    template: "history-list",
    pageTitle: t("history.past-games"),
    onGames: "page",
    items,
    nothing: !items.length && !more && t("history.no-games"),
    older: more && older,
  });
}
