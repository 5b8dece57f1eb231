// Processing's part of the pages. The phone is here, and the rest loads when it is needed.

import { actions } from "./entry.js";
import { hand } from "./hand.js";
import { common, reveal } from "./pieces.js";

export { rechoose } from "./hand.js";
export const display = "display";
export const menu = "mend";
export const rules = "rules.html";
export const settings = "settings.js";
export const simulator = "simulator.js";
export const demos = "demos.js";
export const sound = "sound.js";
export const awaited = ({ details }) => details.awaited;

const PRIMED = "companion.processing.primed";

function headline({ game, details, you }) {
  if (game.turn === you.seat) return "Your vote, please.";
  if (details.describe || !details.awaited.includes(you.seat)) return details.headline;
  return game.phase === "draft" ? "Choose what to pass." : "Pick one agenda to score.";
}

/** A new kind of thing to do is at the top of the page, wherever its reader had got to. */
function rewind({ game, details }, { memory }) {
  const scene = [game.round, game.phase === "flip" ? "vote" : game.phase, details.describe?.card].join();
  if (memory.scene !== scene) scrollTo(0, 0);
  memory.scene = scene;
}

/** The last reveal stays until its reader has done with it, however soon someone else votes. */
function lastReveal({ game, details }, screen) {
  const { memory } = screen;
  if (details.reveal) memory.reveal = details.reveal;
  const over = game.phase === "over";
  const current = memory.reveal?.round === game.round - (over ? 0 : 1) && game.phase !== "pick";
  if (!current || (memory.read === game.round && !over)) return null;
  return { ...reveal(memory.reveal, game), dismiss: !over && (() => screen.remember({ read: game.round })) };
}

/** The aim of the game, until its reader has voted twice or has ever put it away. */
function primer({ game, details }, { storage, render }) {
  const opening = game.round === 1 && game.phase !== "pick" && details.lap < 3;
  if (!opening || storage.getItem(PRIMED)) return null;
  return () => {
    storage.setItem(PRIMED, "yes");
    render();
  };
}

export function phone(view, screen) {
  const { game, details, you } = view;
  const mine = game.turn === you.seat;
  const choosing = ["draft", "pick"].includes(game.phase);
  const shown = common(view, screen, mine || screen.draft.proxy);
  const cards = hand(view, screen);
  rewind(view, screen);
  return {
    ...shown,
    ...actions(view, screen),
    headline: headline(view),
    primer: primer(view, screen),
    mine: mine || (choosing && details.awaited.includes(you.seat)),
    watching: !("room" in you) && game.phase !== "over",
    belt: choosing ? [] : shown.belt,
    bins: game.phase !== "draft" && shown.bins,
    handFirst: choosing && cards,
    handLast: !choosing && cards,
    reveal: lastReveal(view, screen),
  };
}
