// A past game in a few words, from its stored result.

import { language, t, words } from "../../lib/words.js";

// The browser's own tag also knows the reader's country, and so their order of day and month.
const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;
const WHEN = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const OUTCOMES = ["winner", "probed", "meat", "processed", "fate", "mild", "maximum"];

/** An outcome that the catalogue lacks is from a game that someone has added, and is shown as it is stored. */
export const outcomeName = (outcome) => (OUTCOMES.includes(outcome) ? t(`history.outcome-${outcome}`) : outcome);

/** The winners come first, and then the best scores. */
function standings({ players, result, lowest_wins }) {
  if (!result) return players;
  return result
    .map((standing) => ({ ...players.find(({ seat }) => seat === standing.seat), ...standing }))
    .sort((one, other) => other.won - one.won || (other.score - one.score) * (lowest_wins ? -1 : 1));
}

function verdict(winners) {
  if (!winners.length) return t("history.played-out");
  return winners.length > 1 ? t("history.shared", { names: winners.map(({ name }) => name) }) : t("history.won", winners[0]);
}

/** `table` is that part of the live view. */
export function summary(game, table) {
  const players = standings(game).map((each) => ({ ...each, key: each.seat, score: words(each.score), markBot: each.bot && !/\bbot$/i.test(each.name) }));
  const finished = Boolean(game.result);
  const inPlay = !finished && table?.game_id === game.id;
  return {
    ...game,
    key: game.id,
    number: String(game.id),
    title: game.title_said,
    when: WHEN.format(new Date(game.started)),
    players,
    finished,
    inPlay,
    shelved: !finished && !inPlay,
    verdict: finished ? verdict(players.filter(({ won }) => won)) : t(inPlay ? "history.in-play" : "history.unfinished"),
  };
}
