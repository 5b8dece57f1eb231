// What the phone and the display both show: the stage, its cards and the cast.

import { attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const LIAISON_TOKENS = 7;
const LARGEST_PILE = 4;

export const nameOf = (game, seat) => game.players.find((each) => each.seat === seat).name;
export const latestEnding = ({ endings }) => endings[endings.length - 1];

/** Only its author can show a Suggestion, and screens have a list instead of leafing. */
export const pressable = ({ move }) => Boolean(move) && move.do !== "show";

/** The table is still turning the latest Fate over, so no screen may give its outcome away. */
export const untold = ({ table }) => ["face-down", "face-up"].includes(table.beat?.name);

export const skip = (view, screen) => untold(view) && (() => attempt(screen.api.delete("/ceremony")));

export const card = (kind, art, label, [title, text]) => ({ key: JSON.stringify([kind, label.say, title]), kind, art, label, title, text });

export function progress({ review, endings }) {
  if (!review) return t(endings.length ? "rat-race.progress-ending" : "rat-race.progress-fates", { number: endings.length });
  return t(review.scene_number ? "rat-race.progress-scene" : "rat-race.progress-review", { number: review.number, scene: review.scene_number });
}

export function suggestionCard(game, { seat, teller, suggestion }) {
  const label = t("rat-race.card-suggestion", { author: nameOf(game, teller), name: nameOf(game, seat) });
  return { ...card("suggestion", "alien", label, ["", suggestion || t("rat-race.on-paper")]), key: teller };
}

function fateStage(view, ending) {
  const { game, details, table } = view;
  const { name, security, outcome } = game.players.find(({ seat }) => seat === ending.seat);
  const fate = card("fate", "fate", t("rat-race.card-fate", ending.fate), ending.fate.said);
  if (untold(view)) {
    return {
      cue: { title: t("rat-race.headline-judged", { name }), text: t("rat-race.advice-judged", { security }) },
      faceDown: table.beat.name === "face-down",
      cards: table.beat.name === "face-down" ? [] : [fate],
      verdicts: [],
    };
  }
  const shown = details.endings.filter(({ teller }) => teller && teller === details.last_shown);
  return {
    cards: [{ ...fate, averted: outcome !== "fate", approved: outcome === "fate" }, ...shown.map((each) => suggestionCard(game, each))],
    verdicts: [{ key: ending.seat, outcome, title: ending.title, text: ending.verdict }],
  };
}

/** The cards that lie on the table now. While a Fate is being turned over, `cue` says so. */
export function stage(view) {
  const { details } = view;
  const ending = latestEnding(details);
  if (ending) return fateStage(view, ending);
  const { job, schema } = details.review?.scene ?? {};
  const cards = [
    job && card("job", "worker", t("rat-race.card-job"), job.said),
    schema && card("schema", "alien", t("rat-race.card-schema"), schema.said),
    details.leafed_to && card("schema", "alien", t("rat-race.card-leafed"), details.leafed_to.said),
  ];
  return { cards: cards.filter(Boolean), verdicts: [] };
}

export function cast(view) {
  const { game, details } = view;
  const { review, liaison } = details;
  const told = untold(view) ? details.endings.slice(0, -1) : details.endings;
  return details.order.map((seat) => {
    const { name, tokens, security, outcome } = game.players.find((each) => each.seat === seat);
    const role = seat === liaison ? "liaison" : ["worker", "alien", "audience"].find((each) => review?.[each] === seat);
    const result = told.find((each) => each.seat === seat)?.title;
    return {
      key: seat,
      seat,
      name,
      security,
      outcome: result && outcome,
      role: role && t(`rat-race.role-${role}`),
      result,
      current: seat === (latestEnding(details)?.seat ?? review?.worker),
      tally: t("rat-race.tokens", { count: tokens }),
      pips: Array.from({ length: seat === liaison ? LIAISON_TOKENS : LARGEST_PILE }, (_, at) => ({ full: at < tokens })),
    };
  });
}

/** The real job of whoever is under review, or is hearing their ending. `editor` is whether this screen offers to name it. */
export function realJob({ game, details }, screen, editor) {
  const seat = game.worker ?? latestEnding(details)?.seat;
  const job = details.real_jobs[seat];
  const edit = editor && game.worker && !screen.replay && (() => askForJob(screen, seat, job));
  return (job || edit) && { template: "rat-race-job", job, edit, action: t(job ? "rat-race.real-job-change" : "rat-race.real-job-ask") };
}

function askForJob(screen, seat, job) {
  screen.openDialog(t("rat-race.real-job"), ({ close }) => ({
    template: "rat-race-job-form",
    job,
    submit: async ({ target }) => (await screen.move({ do: "name-job", seat, text: target.elements.job.value })) && close(),
  }));
}

/** The latest guest's applause, for screens that were open when it came. */
export function cheers({ details, table }, screen) {
  const before = screen.memory.cheersBefore ?? (screen.memory.cheersBefore = details.cheers);
  const name = table.seats.find(({ seat }) => seat === details.cheered_by)?.name;
  return name && details.cheers > before ? [{ key: details.cheers, seat: details.cheered_by, name }] : [];
}

export async function chooseSchema(screen, seat) {
  const { schemas } = (await screen.read("/cards")) ?? {};
  const move = seat === screen.view.you?.seat ? screen.move : screen.moveForTable;
  const choice = ({ id, said: [name, text] }) => ({ label: name || text, hint: name && text, run: () => move({ do: "choose", seat, card: id }) });
  if (schemas) screen.choose(t("rat-race.choose-a-schema"), schemas.map(choice));
}
