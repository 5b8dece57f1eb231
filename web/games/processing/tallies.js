// Each tally as a small scene, which plays to its end however soon the next vote comes.

import { t } from "../../lib/words.js";
import { riders, scene } from "./scenes.js";

const SCENE_MS = 4500;
const QUIPS = 5;

/** By fate, or "tie": the scene that is playing, and what is said of it. The newest is last. */
export function playing({ details }, screen) {
  const { memory } = screen;
  const now = performance.now();
  const standing = details.tallies.map((tally) => ({ ...tally, name: tally.fate ?? "tie", key: `${tally.step} ${tally.slot}` }));
  const stands = ({ key }) => standing.some((each) => each.key === key);
  const kept = (memory.tallies ?? []).filter((each) => stands(each) || (now < each.until && each.step <= details.step && !screen.replay));
  const fresh = standing.filter(({ key }) => !kept.some((each) => each.key === key));
  if (fresh.length) setTimeout(screen.render, SCENE_MS + 50);
  memory.tallies = [...kept, ...fresh.map((each) => ({ ...each, until: now + SCENE_MS }))];
  return memory.tallies.map(({ name, key, step, text, ...lot }) => ({
    name,
    text,
    scene: scene(name, riders(lot), key),
    quip: t(`tallies.${name}-${step % QUIPS}`),
  }));
}

export function latest(view, screen) {
  const tally = playing(view, screen).pop();
  return tally && { template: "processing-tally", ...tally };
}
