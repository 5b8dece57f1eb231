// A finished game, move by move, drawn by that game's own display part.

import { Screen, loadPart } from "../../lib/screen.js";
import { t } from "../../lib/words.js";
import { summary } from "./summary.js";

const PACE_MS = 1400;

/** A screen with no table behind it. */
function pastScreen(render) {
  const never = () => new Promise(() => {});
  const api = { get: never, post: never, put: never, delete: never, move: never };
  return Object.assign(new Screen(api), { replay: true, render });
}

function pastView({ id, game, players, frames }, at) {
  const table = { game, game_id: id, playing: at < frames.length - 1, seats: players, notice: null };
  return { ...frames[at], prompt: `${id}.${at}`, you: null, moves: [], table };
}

export default async function replay({ api, id, render, left }) {
  const past = await api.get(`/games/${id}/replay`);
  const display = await loadPart(past.game, "display");
  const { title, when } = summary(past);
  const screen = pastScreen(render);
  const last = past.frames.length - 1;
  let at = 0;
  let timer = null;

  function show(frame, playing = false) {
    at = Math.max(0, Math.min(last, frame));
    clearTimeout(timer);
    timer = playing && at < last && !left.aborted ? setTimeout(() => show(at + 1, true), PACE_MS) : null;
    screen.draft = {};
    render();
  }

  function onKey({ key, target, altKey, metaKey }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && target.type !== "range" && !altKey && !metaKey) show(at + by);
  }
  addEventListener("keydown", onKey);
  left.addEventListener("abort", () => removeEventListener("keydown", onKey));

  return () => {
    screen.view = pastView(past, at);
    return {
      template: "history-replay",
      pageTitle: t("history.replay-of", { id }),
      asDisplay: true,
      id: past.id,
      about: t("history.about", { title, when }),
      at: String(at),
      last,
      place: t(at ? "history.move-of" : "history.start", { at, last }),
      atStart: at === 0,
      atEnd: at === last,
      playLabel: t(timer ? "history.pause" : "history.play"),
      toggle: () => show(at === last ? 0 : at, !timer),
      back: () => show(at - 1),
      forward: () => show(at + 1),
      seek: (event) => show(event.target.valueAsNumber),
      part: { template: `${past.game}-display`, ...display(screen.view, screen) },
    };
  };
}
