// The staged reveal and ending. The table names the beat, so every screen, the lights and the sound agree.

import { attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { bins, nameOf, playerOf, players } from "./pieces.js";
import { gains, points, term } from "./review.js";
import { scene } from "./scenes.js";

// As on the LED tracks.
const POINT_SECONDS = 0.1;
const LONGEST_COUNT_SECONDS = 1.2;
const FLIGHT_SECONDS = 0.7;
const MOST_FLYING = 6;
const CONFETTI = Array.from({ length: 24 }, (_, place) => ({ across: (place * 37) % 100, late: (place * 7) % 12, hue: place * 47 }));
const ENDING = ["doublers", "audit", "processed", "passive", "probed", "winner"];
const SCENES = { processed: "process", probed: "probe", winner: "winner" };
const EMBLEMS = { open: "alien", overseer: "overseer", doublers: "doubler", audit: "alien", processed: "alien", passive: "mad" };

export const countSeconds = (steps) => Math.min(steps * POINT_SECONDS, LONGEST_COUNT_SECONDS);

const gainOf = ({ details }, seat) => details.reveal.gains.find((each) => each.seat === seat);
const finalOf = ({ details }, seat) => details.finals.find((each) => each.seat === seat);

/** What this beat has just added to a seat's tracks. */
export function added(view, seat) {
  const { beat } = view.table;
  if (beat.name === "doublers") return { vp: finalOf(view, seat).doubler };
  if (beat.seat !== seat) return {};
  return beat.name === "count" ? gainOf(view, seat) : beat.name === "passive" ? { vp: finalOf(view, seat).passive } : {};
}

function cast({ game, table: { beat } }) {
  if (beat.seat) return [playerOf(game, beat.seat)];
  return game.players.filter((each) => (beat.name === "doublers" ? each.doubler : each.outcome === beat.name));
}

export function narration(view) {
  const { game, details, table: { beat } } = view;
  const names = cast(view).map((each) => each.name);
  const [name] = names;
  const count = names.length;
  switch (beat.name) {
    case "open": return t("review.heading", { round: details.reveal.round });
    case "turn": return t("ceremony.turn", { name });
    case "count": return gains(name, gainOf(view, beat.seat));
    case "overseer": return t("ceremony.overseer", { name });
    case "passive": return t("ceremony.passive", { name, count: playerOf(game, beat.seat).mad });
    case "audit": return t("ceremony.audit");
    default: return count ? t(`ceremony.cast-${beat.name}`, { names, count }) : t("ceremony.nobody");
  }
}

function standings(view, screen) {
  const { beat } = view.table;
  const reached = ENDING.indexOf(beat.name);
  const onStage = cast(view);
  if (beat.name === "open") screen.memory.told = [];
  if (beat.name === "count") screen.memory.told = [...new Set([...(screen.memory.told ?? []), beat.seat])];
  return players(view, screen).map((player) => {
    const { seat } = player;
    const fresh = added(view, seat);
    const counter = (track) => {
      const [steps, total] = [fresh[track], beat.tracks[track][seat]];
      if (!steps) return null;
      const shown = Math.min(steps, LONGEST_COUNT_SECONDS * 10);
      const run = Array.from({ length: shown }, (_, step) => total - steps + Math.round((step * steps) / shown)).join("\n");
      return { template: "processing-counter", key: beat.name, run, steps: shown, seconds: countSeconds(steps) };
    };
    const gain = reached < 0 ? screen.memory.told?.includes(seat) && gainOf(view, seat) : fresh.vp && fresh;
    return {
      ...player,
      vp: beat.tracks.vp[seat],
      mad: beat.tracks.mad[seat],
      counting: { vp: counter("vp"), mad: counter("mad") },
      gained: gain && points(gain),
      awaited: onStage.some((each) => each.seat === seat),
      overseer: beat.name === "overseer" && player.overseer,
      out: player.outcome === "processed" && reached >= ENDING.indexOf("processed"),
      purse: [],
      doubler: false,
      explain: null,
    };
  });
}

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return `translate(${x + width / 2}px, ${y + height / 2}px)`;
}

/** Sends each rider from its bin to the score, to land as the counting begins. */
function fly({ seat, seconds }) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const flights = [...document.querySelectorAll(".flyer")].map((flyer) => {
    const { fate, one, track } = flyer.dataset;
    const from = centre(document.querySelector(`.bins [data-fate="${fate}"] > span > [icon="${one}"]`));
    return { flyer, from, to: centre(document.querySelector(`.player[data-seat="${seat}"] [data-track="${track}"] b`)) };
  });
  flights.forEach(({ flyer, from, to }, place) => {
    const lands = seconds + (place * countSeconds(flights.length)) / flights.length;
    const path = [
      { opacity: 1, transform: `${from} scale(0.5)`, easing: "ease-out" },
      { opacity: 1, transform: `${from} translateY(-130%) scale(1.3)`, offset: 0.35, easing: "ease-in" },
      { opacity: 1, transform: `${to} scale(0.5)` },
    ];
    flyer.animate(path, { duration: 1000 * FLIGHT_SECONDS, delay: 1000 * (lands - FLIGHT_SECONDS) });
  });
}

function agenda(view, screen) {
  const { beat } = view.table;
  const gain = gainOf(view, beat.seat);
  const terms = gain.terms.map(term);
  if (beat.name === "turn" && screen.memory.flown !== beat.seat) requestAnimationFrame(() => fly(beat));
  screen.memory.flown = beat.name === "turn" && beat.seat;
  return {
    ...gain,
    template: "processing-turned",
    key: beat.seat,
    name: nameOf(view.game, beat.seat),
    counted: beat.name === "count",
    earned: points(gain),
    terms,
    flyers: terms.flatMap(({ fate, one, count, vp }) => Array(Math.min(count, MOST_FLYING)).fill({ fate, one, track: vp ? "vp" : "mad" })),
  };
}

function moment(view) {
  const { beat } = view.table;
  const people = cast(view);
  const staged = people.length > 0 && SCENES[beat.name];
  return {
    template: "processing-moment",
    key: `${beat.name} ${beat.seat}`,
    kind: beat.name,
    scene: staged && scene(staged, people.map(({ seat }) => `seat${seat}`)),
    emblem: !staged && EMBLEMS[beat.name],
    people,
    remark: beat.name === "overseer" ? view.details.reveal.why : t(`ceremony.remark-${beat.name === "processed" && !staged ? "nobody" : beat.name}`),
    confetti: beat.name === "winner" ? CONFETTI : [],
  };
}

export function present(view, screen) {
  const { details, table } = view;
  return {
    headline: narration(view),
    ceremony: {
      template: "processing-ceremony",
      act: ["turn", "count"].includes(table.beat.name) ? agenda(view, screen) : moment(view),
      skip: () => attempt(screen.api.delete("/ceremony")),
    },
    bins: ![...ENDING, "overseer"].includes(table.beat.name) && bins(details.reveal),
    players: standings(view, screen),
  };
}
