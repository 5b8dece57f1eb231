// A finished pad: the chart, and every round or category.

import { t } from "../../lib/words.js";
import { chart } from "../../pages/history/chart.js";
import { figure, grid, rowName, rulesOf, secondName, sidesOf } from "./pad.js";

export default function recap(story) {
  const rules = rulesOf(story);
  const totals = story.stages[story.stages.length - 1]?.totals;
  const sides = sidesOf(story).map((side) => ({ ...side, total: totals && figure(totals[side.side]) }));
  const stages = story.stages.map(({ row }) => ({ short: row, long: rowName(rules, row) }));
  const lines = sides.map(({ side, player, names }) => ({
    seat: player,
    name: t("pad.side", { names }),
    scores: story.stages.map((stage) => stage.totals[side]),
  }));
  const second = ({ side, members }) =>
    members.map(({ seat }) => [seat, { remark: t("pad.on-second", { track: secondName(rules), score: figure(story.second[side]) }) }]);
  return {
    remarks: story.second.some(Boolean) ? Object.fromEntries(sides.flatMap(second)) : {},
    chart: totals && {
      template: "history-chart",
      ...chart(t(`pad.chart-${rules.shape}`), stages, lines, { start: rules.start, lowestWins: rules.wins === "lowest" }),
    },
    grid: story.rows.length > 0 && grid({ game: { phase: "over" }, details: story }, {}, sides, story.rows),
  };
}
