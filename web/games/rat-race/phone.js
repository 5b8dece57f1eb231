// A player's own part: what to do now, and the means to do it. A guest follows the story, and applauds.

import { attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { draft } from "./drafts.js";
import { card, cast, cheers, chooseSchema, latestEnding, nameOf, pressable, progress, realJob, skip, stage, suggestionCard, untold } from "./table.js";

const HAS_ITS_OWN_CONTROL = ["suggest", "invent", "choose", "show"];

function actions({ details, you, moves }, screen) {
  const listed = moves.filter((move) => !HAS_ITS_OWN_CONTROL.includes(move.do));
  const buttons = listed.map((move) => ({
    key: JSON.stringify(move),
    label: details.buttons.find((each) => JSON.stringify(each.move) === JSON.stringify(move))?.label,
    style: move.do === "applaud" ? null : "primary",
    // A laugh still counts if the scene moved on while it was being sent.
    run: () => (move.do === "applaud" ? attempt(screen.api.move(move)) : screen.move(move)),
  }));
  if (moves.some((move) => move.do === "choose")) {
    buttons.push({ key: "choose", label: t("rat-race.choose-from-deck"), run: () => chooseSchema(screen, you.seat) });
  }
  return buttons.filter(({ label }) => label);
}

/** A form for a move that takes text. `spoken` is the move to make without any. */
function writing(screen, move, spoken, kept) {
  const send = async (made) => (await screen.move(made)) && kept.forget();
  const wording = (part) => t(`rat-parts.${move.do}-${part}`, { longest: screen.view.you.longest });
  return {
    template: "rat-race-writing",
    question: wording("question"),
    example: wording("example"),
    send: wording("send"),
    without: wording("without"),
    style: move.do === "suggest" && "primary",
    typed: kept.get() ?? screen.view.you.unsealed,
    type: (event) => kept.set(event.target.value),
    submit: (event) => send({ ...move, text: event.target.elements.words.value }),
    async skip(event) {
      const blank = !event.target.form.elements.words.value.trim();
      if (blank || (await screen.confirmed(t("rat-parts.drop-question"), wording("dropping"), t("rat-parts.drop-yes")))) await send(spoken);
    },
  };
}

/** The author's copy. If a button sealed it as paper while a draft was open, the draft stands in. */
function ownSuggestion({ game, details, you, moves }, screen, kept) {
  const show = moves.find((move) => move.do === "show");
  const ending = details.endings.find(({ teller }) => teller === you.seat);
  const text = you.suggestion || kept.get() || (ending === latestEnding(details) && t("rat-parts.own-on-paper"));
  if (!show || !text) return null;
  return {
    template: "rat-race-own",
    ...card("suggestion", "alien", t("rat-parts.own-label", { name: nameOf(game, ending.seat) }), ["", text]),
    hint: t(you.suggestion ? "rat-parts.own-typed-note" : "rat-parts.own-paper-note"),
    show: you.suggestion && (() => screen.move(show)),
  };
}

function playing(view, screen) {
  const { table, details, you, moves } = view;
  const suggestion = draft(screen, "suggestion", table.game_id);
  const schema = draft(screen, "schema", `${table.game_id} ${details.review?.number} ${details.review?.scene_number}`);
  if (you.suggestion) suggestion.forget();
  const [suggest, invent] = ["suggest", "invent"].map((name) => moves.find((move) => move.do === name));
  return {
    badge: you.role && { art: you.role, title: t(`rat-parts.you-are-${you.role}`), about: you.about },
    newRole: details.review?.scene_number === 0 && (you.role !== "liaison" || details.review.number === 1),
    cue: you.part,
    actions: untold(view) ? [] : actions(view, screen),
    suggesting: suggest && writing(screen, suggest, { do: "suggest-on-paper", seat: you.seat }, suggestion),
    inventing: invent && writing(screen, invent, invent, schema),
    own: !untold(view) && ownSuggestion(view, screen, suggestion),
  };
}

function following({ details, you }, screen) {
  return {
    cue: { title: details.headline, text: details.advice },
    // Whoever has since taken a player's seat is only waiting for the next game.
    cheer: !details.order.includes(you.seat) && (() => attempt(screen.api.move({ do: "cheer", guest: you.seat }))),
  };
}

export default function phone(view, screen) {
  const { game, details, table, you } = view;
  const phoneless = (seat) => !table.seats.find((each) => each.seat === seat)?.phone;
  const earlier = details.endings.filter(({ teller, suggestion }) => suggestion && teller !== details.last_shown);
  const standIn = ({ seat, label, move }) => ({
    key: JSON.stringify(move),
    label: t("rat-race.for-player", { name: nameOf(game, seat), label }),
    run: () => screen.moveForTable(move),
  });
  return {
    ...(you.part ? playing(view, screen) : following(view, screen)),
    ...stage(view),
    progress: progress(details),
    realJob: realJob(view, screen, you.role === "worker"),
    cheers: cheers(view, screen),
    cast: cast(view),
    applause: details.review?.applause_text,
    earlier: earlier.map((ending) => suggestionCard(game, ending)),
    skip: skip(view, screen),
    standIns: untold(view) ? [] : details.buttons.filter((button) => phoneless(button.seat) && pressable(button)).map(standIn),
  };
}
