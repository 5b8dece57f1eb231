// Rat Race's part of the setup form.

import { t } from "../../lib/words.js";

export const areas = ["rat-rules"];

/** Every way to choose `count` of these, in order. */
const groups = (items, count) =>
  count ? items.flatMap((item, at) => groups(items.slice(at + 1), count - 1).map((rest) => [item, ...rest])) : [[]];

export default function settings({ values, table, deck }) {
  const others = table.seats.filter(({ seat }) => seat !== values.liaison);
  const seatsOf = (cast) => cast.map(({ seat }) => seat);
  const isPlaying = (cast) => cast.every(({ seat }) => values.order?.includes(seat));
  const trios = groups(others, 3);
  const playing = trios.find(isPlaying) ?? trios[0] ?? [];
  const rotations = playing.map((_, first) => [...playing.slice(first), ...playing.slice(0, first)]);
  // The form compares settings by identity.
  const guests = (cast) => ({
    label: others.filter((each) => !cast.includes(each)).map(({ name }) => name),
    set: { order: isPlaying(cast) ? values.order : seatsOf(cast) },
  });
  const order = (cast) => {
    const [worker, alien, audience] = cast.map(({ name }) => name);
    const same = String(seatsOf(cast)) === String(values.order);
    return { label: t("rat-rules.setup-cast", { worker, alien, audience }), set: { order: same ? values.order : seatsOf(cast) } };
  };
  const schemas = (source) => ({ label: t(`rat-rules.setup-${source}`), hint: t(`rat-rules.setup-${source}-hint`), set: { schemas: source } });
  return [
    {
      legend: t("rat-rules.setup-liaison"),
      compact: true,
      options: table.seats.map(({ seat, name }) => ({ label: name, icon: `seat${seat}`, set: { liaison: seat } })),
    },
    { legend: t("rat-rules.setup-guests"), compact: true, options: trios.map(guests) },
    { legend: t("rat-rules.setup-schemas"), options: ["dealt", "audience"].map(schemas) },
    deck,
    { legend: t("rat-rules.setup-order"), rare: true, options: [...rotations, ...rotations.map(([a, b, c]) => [a, c, b])].map(order) },
  ];
}
