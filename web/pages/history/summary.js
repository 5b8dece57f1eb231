// A past game in a few words, from its stored result.

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const NAMES = new Intl.ListFormat("en-GB");

/** The winners come first, and then the highest scores. */
function standings({ players, result }) {
  if (!result) return players;
  return result
    .map((standing) => ({ ...players.find(({ seat }) => seat === standing.seat), ...standing }))
    .sort((one, other) => other.won - one.won || other.score - one.score);
}

function verdict(winners) {
  if (!winners.length) return "Played to the end";
  return `${NAMES.format(winners.map(({ name }) => name))} ${winners.length > 1 ? "shared the win" : "won"}`;
}

/** `table` is that part of the live view. */
export function summary(game, table) {
  const players = standings(game).map((each) => ({ ...each, key: each.seat, markBot: each.bot && !/\bbot$/i.test(each.name) }));
  const finished = Boolean(game.result);
  const inPlay = !finished && table?.game_id === game.id;
  return {
    ...game,
    key: game.id,
    when: WHEN.format(new Date(game.started)),
    players,
    finished,
    inPlay,
    shelved: !finished && !inPlay,
    verdict: finished ? verdict(players.filter(({ won }) => won)) : inPlay ? "Being played" : "Unfinished",
  };
}
