// The story of a finished game: the scores by round, and each lot's fate.

import { t } from "../../lib/words.js";
import { chart } from "../../pages/history/chart.js";
import { FATES, ONE, title } from "./face.js";
import { sum } from "./review.js";

const card = (lot) => ({
  name: title(lot),
  icons: Object.keys(ONE)
    .filter((kind) => lot[kind])
    .map((kind) => ({ icon: ONE[kind], number: lot[kind], words: t(`cards.${kind}`, { count: lot[kind] }) })),
});

export default function recap({ rounds, finals, mad, adjustments, on_belt, tied }, players) {
  const nameOf = (seat) => players.find((each) => each.seat === seat).name;
  const stages = rounds.map(({ reveal: { round: number } }) => ({
    short: t("processing-recap.round-short", { number }),
    long: t("processing-recap.round", { number }),
  }));

  function line(seat, track, final) {
    let total = 0;
    const running = rounds.map(({ reveal }) => (total += reveal.gains.find((each) => each.seat === seat)[track]));
    return { seat, name: nameOf(seat), scores: [...running, final] };
  }

  /** The last stage adds the bonuses and corrections, so a track that had none does without it. */
  function track(heading, lines) {
    if (lines.some(({ scores }) => scores[rounds.length] !== scores[rounds.length - 1])) {
      return chart(heading, [...stages, { short: t("processing-recap.end-short"), long: t("processing-recap.final") }], lines);
    }
    return chart(heading, stages, lines.map((each) => ({ ...each, scores: each.scores.slice(0, -1) })));
  }

  const leftOver = [
    { label: t("processing-recap.on-belt"), lots: on_belt.map(card) },
    { label: t("processing-recap.tied"), lots: tied.map(card) },
  ];
  const remark = (final) => t("processing-recap.remark", { parts: sum(final), mad: mad[final.seat] });
  return {
    remarks: Object.fromEntries(finals.map((each) => [each.seat, { remark: remark(each) }])),
    charts: [
      track(t("processing-recap.vp-chart"), finals.map(({ seat, vp }) => line(seat, "vp", vp))),
      track(t("processing-recap.mad-chart"), finals.map(({ seat }) => line(seat, "mad", mad[seat]))),
    ],
    rounds: rounds.map(({ reveal, lots }) => ({
      number: reveal.round,
      gains: reveal.gains.map((gain) => ({ ...gain, name: nameOf(gain.seat) })),
      piles: FATES.map((fate) => ({
        fate,
        label: t(`belt.done-${fate}`),
        lots: lots.filter(([, met]) => met === fate).map(([lot]) => card(lot)),
      })),
    })),
    leftOver: leftOver.filter(({ lots }) => lots.length),
    adjustments,
  };
}
