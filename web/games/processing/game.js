// Processing's part of the pages. The phone is here, and the rest loads when it is needed.

import { t } from "../../lib/words.js";
import { ONE } from "./face.js";
import { hand } from "./hand.js";
import { actions, ballot, belt, bins, endPractice, lately, lesson, loaded, nameOf, playerOf, players, reveal, stage } from "./pieces.js";

export { rechoose } from "./hand.js";
export const display = "display";
export const menu = "menu";
export const rules = "rules";
export const settings = "settings.js";
export const simulator = "simulator.js";
export const demos = "demos.js";
export const sound = "sound.js";
export const awaited = ({ details, table }) => (table.beat ? [] : details.awaited);

function headline({ game, details, you }, proxy) {
  if (game.turn === you.seat) return t("belt.your-vote");
  if (proxy) return t("belt.vote-for", { name: nameOf(game, game.turn) });
  if (details.describe || !details.awaited.includes(you.seat)) return details.headline;
  return t(game.phase === "draft" ? "belt.your-draft" : "belt.your-pick");
}

/** A new kind of thing to do is at the top of the page, wherever its reader had got to. */
function scrollToNewTask({ game, details, you }, { memory }) {
  const task = [game.round, game.phase === "flip" ? "vote" : game.phase, details.describe?.card, game.turn === you.seat].join();
  if (memory.task !== task) scrollTo(0, 0);
  memory.task = task;
}

/** Only one agenda will score, so the lots are priced for one at a time: at first, the one that is doing best. */
function pricing({ you }, screen) {
  const known = you.hand.filter((card) => !card.blank);
  const [best] = [...known].sort((a, b) => b.vp - b.mad - (a.vp - a.mad));
  const agenda = known.find((card) => card.card === screen.memory.priced) ?? best;
  screen.memory.priced = agenda?.card;
  const tabs = known.map((card) => ({
    ...card,
    key: card.card,
    wishes: card.scores.map((score) => ({ fate: score.fate, one: ONE[score.kind], hated: !score.vp })),
    priced: card === agenda,
    price: () => screen.remember({ priced: card.card }),
  }));
  return { agenda, tabs };
}

export function phone(view, screen) {
  const { game, details, you } = view;
  const shown = reveal(view, screen);
  scrollToNewTask(view, screen);
  const doing = actions(view, screen);
  if (shown.staged) return { headline: t("belt.revealing"), ...shown, question: doing.question };

  const choosing = ["draft", "pick"].includes(game.phase);
  const over = game.phase === "over";
  const due = Boolean(game.turn && (game.turn === you.seat || screen.draft.proxy));
  const voter = due ? playerOf(game, game.turn) : "room" in you && playerOf(game, you.seat);
  const cards = hand(view, screen);
  const onBelt = !choosing && !over && !details.by_tokens && !doing.form;
  const { agenda, tabs = [] } = onBelt && cards?.open ? pricing(view, screen) : {};
  const news = over ? [] : lately(view, screen);
  const coached = !tabs.length && !doing.form && lesson(view, screen);
  const watchesTally = !due && !tabs.length && !coached && onBelt && game.turn && (details.tallies.length || screen.memory.tallies);
  const tally = watchesTally && loaded(screen, "tallies")?.latest(view, screen);
  const hearsNews = game.turn && news.length > 0 && !coached && !tabs.length && !tally;
  return {
    ...shown,
    ...doing,
    stage: stage(view),
    endPractice: endPractice(view, screen),
    headline: doing.flipHeadline || headline(view, due),
    mine: due || (choosing && details.awaited.includes(you.seat)),
    steady: onBelt,
    someonesTurn: Boolean(game.turn),
    advice: !over && !coached && !tabs.length && !tally && !hearsNews && (doing.flipAdvice || details.advice),
    lesson: coached,
    tabs,
    tally,
    news,
    quiet: !hearsNews,
    watching: !("room" in you) && !over,
    leavesFirst: view.table.practice && (over || !("room" in you)),
    briefing: details.briefing,
    dealing: !game.belt.length,
    reviewFirst: !due && shown.review,
    reviewLast: due && shown.review,
    belt: onBelt && belt(view, screen, due, agenda),
    ballot: onBelt && voter && !doing.flip && ballot(view, screen, voter, due),
    handFirst: choosing && cards,
    handLast: !choosing && cards,
    bins: !over && game.phase !== "draft" && bins(details),
    players: !over && players(view, screen),
    adjustments: details.adjustments,
  };
}
