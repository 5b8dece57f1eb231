// The league table of each game, and of each title on the scorepad.

import { patiently, saveFile } from "../../lib/files.js";
import { language, t, words } from "../../lib/words.js";
import { outcomeName } from "./summary.js";

const AT_FIRST = 50;
const TENTHS = new Intl.NumberFormat(language, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

function row(place) {
  const outcomes = Object.entries(place.outcomes).sort();
  return {
    ...place,
    best: words(place.best),
    leader: place.rank === 1,
    fates: outcomes.map(([outcome, times]) => t("league.times", { outcome: outcomeName(outcome), times })),
    average: place.average === null ? "" : TENTHS.format(place.average),
    averagePlace: TENTHS.format(place.average_place),
  };
}

export default async function league({ api, render }) {
  const { leagues } = await api.get("/leagues");
  let [chosen] = leagues;
  let shown = AT_FIRST;

  const option = (each) => ({
    label: each.title_said,
    pressed: each === chosen,
    choose() {
      [chosen, shown] = [each, AT_FIRST];
      render();
    },
  });

  function table({ title, title_said, lowest_wins, played, places, csv }) {
    const groups = [false, true].map((bots) => ({ bots, rows: places.slice(0, shown).filter(({ bot }) => bot === bots).map(row) }));
    const ranked = places.some(({ wins }) => wins);
    return {
      caption: t(lowest_wins ? "league.caption-lowest" : "league.caption", { title: title_said, count: played }),
      ranked,
      columns: ranked ? 7 : 4,
      groups: groups.filter(({ rows }) => rows.length),
      download: () => saveFile(patiently(api, "GET", csv), `league-${title}.csv`),
      more: places.length > shown && (() => render((shown *= 4))),
    };
  }

  return () => ({
    template: "history-league",
    pageTitle: t("history.league"),
    onLeague: "page",
    options: leagues.length > 1 ? leagues.map(option) : [],
    nothing: !chosen && t("league.empty"),
    ...(chosen && table(chosen)),
  });
}
