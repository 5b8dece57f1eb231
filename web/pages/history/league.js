// The league table of each game.

import { count } from "../../lib/ui.js";
import { save } from "./actions.js";

const AT_FIRST = 50;

function row(place) {
  const outcomes = Object.entries(place.outcomes).sort();
  return {
    ...place,
    leader: place.rank === 1,
    fates: outcomes.map(([outcome, times]) => `${outcome}\u00a0×${times}`).join(", "),
    average: place.average?.toFixed(1),
  };
}

export default async function league({ api, render }) {
  const { leagues } = await api.get("/leagues");
  let [chosen] = leagues;
  let shown = AT_FIRST;

  const option = (each) => ({
    label: each.title,
    pressed: each === chosen,
    choose() {
      [chosen, shown] = [each, AT_FIRST];
      render();
    },
  });

  function table({ game, title, played, places }) {
    const groups = [false, true].map((bots) => ({ bots, rows: places.slice(0, shown).filter(({ bot }) => bot === bots).map(row) }));
    const ranked = places.some(({ wins }) => wins);
    return {
      caption: `${title}, after ${count(played, "finished game")}`,
      ranked,
      columns: ranked ? 6 : 4,
      groups: groups.filter(({ rows }) => rows.length),
      download: () => save(api, `/leagues/${game}.csv`, `league-${game}.csv`),
      more: places.length > shown && (() => render((shown *= 4))),
    };
  }

  return () => ({
    template: "history-league",
    title: "League",
    onLeague: "page",
    options: leagues.length > 1 ? leagues.map(option) : [],
    nothing: !chosen && "Finish a game, and the league begins.",
    ...(chosen && table(chosen)),
  });
}
