// The coach: each rule once, when it first matters, with the cards in play. It tells only what is public.

import { t } from "../../lib/words.js";
import { FATES, cargo, title } from "./face.js";
import { leader, nameOf, playerOf } from "./pieces.js";

const READING_MS = 8000;
// The only lesson that interrupts another, since the game waits for it.
const FIRST_VOTE = "first-vote";
const KEPT = "companion.processing.coached";

/** Each lesson's parameters if it matters now, the most pressing first. */
function lessons({ game, details, table, you }) {
  const voter = playerOf(game, game.turn);
  const named = (lot) => lot && { lot: title(details.lots[lot.card]), slot: lot.slot, count: lot.open };
  const find = (test) => voter && named(game.belt.find(test));
  const tallied = details.tallies.find((each) => each.fate);
  const tied = details.tallies.find((each) => !each.fate);
  const spent = voter && FATES.find((fate) => !voter.tokens[fate]);
  const [maddest, next] = [...game.players].sort((a, b) => b.mad - a.mad);
  const overseer = nameOf(game, game.overseer);
  const vote = details.last_vote;
  const leaving = game.belt.filter((lot) => details.round_end_slots.includes(lot.slot));
  const people = table.seats.filter(({ seat, bot }) => !bot && playerOf(game, seat)).map(({ seat }) => seat);
  const passes = Object.keys(you?.passes_to ?? {});
  return {
    [FIRST_VOTE]: voter && game.turn === you?.seat && game.round === 1 && details.lap === 1 && {},
    pick: game.phase === "pick" && !details.describe && {},
    aim: game.round === 1 && {},
    draft: passes.length > 1 && {},
    "draft-left": passes.join() === "left" && {},
    vote: find(() => true),
    bargain: vote && people.length > 1 && people.includes(vote.seat) && vote.seat !== you?.seat && { name: nameOf(game, vote.seat), slot: vote.slot },
    talk: details.by_tokens && game.phase === "vote" && {},
    tally: tallied && { tally: tallied.text, cargo: cargo(tallied) },
    tie: tied && { tally: tied.text },
    "round-end": voter && details.lap === 6 && leaving.length > 0 && { slots: leaving.map((lot) => lot.slot) },
    "new-round": game.round === 2 && game.phase === "vote" && { overseer },
    "full-belt": game.belt.length === 5 && voter && { ...named(game.belt[0]), fate: t(`belt.done-${leader(game.belt[0].votes)}`) },
    "last-space": find((lot) => lot.open === 1),
    tokens: spent && { name: voter.name, fate: t(`belt.fate-${spent}`) },
    flip: voter && details.lap > 1 && game.turn === game.overseer && { overseer, ...named(game.belt[game.belt.length - 1]) },
    printed: find((lot) => details.lots[lot.card].printed?.length),
    doubler: voter?.doubler && details.lap > 1 && find((lot) => lot.open > 1),
    mad: game.phase === "vote" && maddest.mad > next.mad && { name: maddest.name, mad: maddest.mad },
    passive: game.round === 3 && game.phase === "vote" && details.rules === "full" && {},
  };
}

function taught({ table }, { storage }) {
  const [gameId, ...names] = (storage.getItem(KEPT) ?? "").split(" ");
  return gameId === String(table.game_id) ? names : [];
}

/** A lesson stays until it is put away, or the game has moved on and there has been time to read it. */
export function lesson(view, screen) {
  const { game, table, prompt } = view;
  const { memory } = screen;
  if (["flip", "over"].includes(game.phase)) return null;
  const now = performance.now();
  const last = memory.lesson;
  const stays = last && last.phase === game.phase && (last.prompt === prompt || now < last.since + READING_MS);
  const told = taught(view, screen);
  const [name, parameters] = Object.entries(lessons(view)).find(([each, due]) => due && !told.includes(each)) ?? [];
  if (!stays || name === FIRST_VOTE) {
    // One that is interrupted comes again.
    const known = told.filter((each) => !stays || each !== last.name);
    memory.lesson = name && { name, text: t(`coach.on-${name}`, parameters), phase: game.phase, prompt, since: now };
    if (name) screen.storage.setItem(KEPT, [table.game_id, ...known, name].join(" "));
  }
  return memory.lesson && { template: "processing-lesson", text: memory.lesson.text, done: () => screen.remember({ lesson: null }) };
}
