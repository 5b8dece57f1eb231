// The shared screen: the scene, the cast, and what each lit button does.

import { t, words } from "../../lib/words.js";
import "./fitted.js";
import { cast, cheers, chooseSchema, nameOf, pressable, progress, realJob, skip, stage, untold } from "./table.js";

const LONGEST_FULL_SIZE_HEADLINE = 28;

/** What fills the stage while no card does. */
function placard({ game, details: { review, liaison } }) {
  if (!review) {
    const rated = (art, how) => ({ art, title: t(`rat-race.rated-${how}`), text: t(`rat-race.rated-${how}-means`) });
    return [rated("fate", "above"), rated("worker", "equal"), rated("audience", "below")];
  }
  const seats = { worker: review.worker, alien: review.alien, liaison, audience: review.audience };
  return Object.entries(seats).map(([art, seat]) => ({ art, title: nameOf(game, seat), text: t(`rat-race.placard-${art}`) }));
}

export default function display(view, screen) {
  const { game, details } = view;
  const shown = stage(view);
  const cue = shown.cue ?? { title: details.headline, text: details.advice };
  const button = (meaning) => {
    const { seat, key, label, hold, move } = meaning;
    const keyName = t(`rat-race.key-${key}`);
    return {
      key: JSON.stringify([seat, key, label]),
      seat,
      name: nameOf(game, seat),
      fate: key,
      how: screen.hasButtons && (hold ? t("rat-race.hold", { key: keyName }) : keyName),
      label,
      optional: seat !== details.turn,
      run: move ? pressable(meaning) && (() => screen.move(move)) : () => chooseSchema(screen, seat),
    };
  };
  return {
    ...shown,
    cue,
    progress: progress(details),
    wordy: words(cue.title).length > LONGEST_FULL_SIZE_HEADLINE,
    placard: shown.cards.length || shown.faceDown ? [] : placard(view),
    applause: details.review?.applause_text,
    realJob: realJob(view, screen, true),
    cheers: cheers(view, screen),
    cast: cast(view),
    skip: skip(view, screen),
    buttons: screen.replay || untold(view) ? [] : details.buttons.map(button),
  };
}
