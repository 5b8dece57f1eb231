// Every row of a long game, a page at a time, so that any cell can be corrected.

import { t } from "../../lib/words.js";
import { entries, grid, rulesOf, standings } from "./pad.js";

const PAGE = 50;

export function openAllRows(screen) {
  const phase = screen.view.game.phase;
  let known = [];
  let back = 0;
  screen.openDialog(t("pad.all-rows"), (dialog) => {
    const { view } = screen;
    if (view.table.game !== "scoreboard" || view.game.phase !== phase) {
      queueMicrotask(dialog.close);
      return null;
    }
    known = screen.fetched("rows", () => screen.api.get("/cards"), JSON.stringify([view.game, view.details.rows]))?.rows ?? known;
    const { shape } = rulesOf(view.details);
    const sides = standings(view, screen);
    const end = Math.max(known.length - back, Math.min(PAGE, known.length));
    const rows = known.slice(Math.max(0, end - PAGE), end);
    const turn = (by) => () => {
      back = Math.max(0, back + by);
      dialog.render();
    };
    return {
      template: "scoreboard-all",
      grid: shape !== "total" && grid(view, screen, sides, shape === "rounds" ? [...rows].reverse() : rows),
      entries: shape === "total" ? entries(view, screen, sides, rows) : [],
      earlier: null,
      later: back > 0 && turn(-PAGE),
      older: end > PAGE && turn(PAGE),
    };
  });
}
