// The story of a finished game: the scores by round, and each lot's fate.

import { load } from "../../lib/dom.js";
import { count } from "../../lib/ui.js";

const { chart } = await load("/web/pages/history/chart");

const FATES = { process: "Processed", probe: "Probed", free: "Freed" };

const card = ({ name, hipsters, cows }) => ({
  name,
  icons: Object.entries({ hipster: hipsters, cow: cows })
    .filter(([, number]) => number)
    .map(([icon, number]) => ({ icon, number, words: count(number, icon) })),
});

function sum({ scored, doubler, passive }, mad) {
  const parts = [`${scored} scored`, doubler && `${doubler} doubler`, passive && `${passive} Passive Aggressive`];
  return `${parts.filter(Boolean).join(" + ")} · ${mad}\u00a0Mad\u00a0CAO`;
}

export default function recap({ rounds, finals, mad, adjustments, on_belt, tied }, players) {
  const nameOf = (seat) => players.find((each) => each.seat === seat).name;
  const stages = rounds.map(({ reveal }) => ({ short: `R${reveal.round}`, long: `Round ${reveal.round}` }));

  function line(seat, track, final) {
    let total = 0;
    const running = rounds.map(({ reveal }) => (total += reveal.gains.find((each) => each.seat === seat)[track]));
    return { seat, name: nameOf(seat), scores: [...running, final] };
  }

  /** The last stage adds the bonuses and corrections, so a track that had none does without it. */
  function track(heading, lines) {
    if (lines.some(({ scores }) => scores.at(-1) !== scores.at(-2))) {
      return chart(heading, [...stages, { short: "End", long: "Final" }], lines);
    }
    return chart(heading, stages, lines.map((each) => ({ ...each, scores: each.scores.slice(0, -1) })));
  }

  const leftOver = [
    { label: "Still on the belt", lots: on_belt.map(card) },
    { label: "Tied, and under the deck", lots: tied.map(card) },
  ];
  return {
    remarks: Object.fromEntries(finals.map((each) => [each.seat, { remark: sum(each, mad[each.seat]) }])),
    charts: [
      track("VP by round", finals.map(({ seat, vp }) => line(seat, "vp", vp))),
      track("Mad CAO by round", finals.map(({ seat }) => line(seat, "mad", mad[seat]))),
    ],
    rounds: rounds.map(({ reveal, lots }) => ({
      number: reveal.round,
      gains: reveal.gains.map((gain) => ({ ...gain, name: nameOf(gain.seat) })),
      piles: Object.entries(FATES).map(([fate, label]) => ({
        fate,
        label,
        lots: lots.filter(([, met]) => met === fate).map(([lot]) => card(lot)),
      })),
    })),
    leftOver: leftOver.filter(({ lots }) => lots.length),
    adjustments,
  };
}
