// The ways to start a game.

import { t } from "../../lib/words.js";

export const areas = ["cards-setup"];

const REAL = { lots: "scanned", agendas: "scanned" };
export const DEALT = { lots: "dealt", agendas: "dealt", voting: "refereed" };
export const REAL_LOTS = { lots: "scanned", agendas: "dealt" };

const option = (name, set, also) => ({ label: t(`cards-setup.${name}`), hint: t(`cards-setup.${name}-hint`), set, also });
const plain = (name, set) => ({ label: t(`cards-setup.${name}`), set });

/** The first game's question. Its answer sets the deck and the dealing, which can still be changed below it. */
function boxField({ box }) {
  // A table that has never had any cards has probably never played.
  const newcomers = box ? {} : { rules: "intro", mini_races: null };
  return {
    legend: t("cards-setup.box"),
    asked: "box",
    options: [
      option("own", { box: "own" }, { deck: "my-box", ...REAL }),
      option("printed", { box: "printed" }, { deck: "starter", ...REAL }),
      option("none", { box: "none" }, { deck: "starter", ...DEALT, ...newcomers }),
    ].map((answer) => ({ ...answer, remembered: true })),
  };
}

export default function settings({ values, options, table, deck }) {
  if (!values.box) return [boxField(values)];
  return [
    boxField(values),
    values.lots !== "dealt" && {
      legend: t("cards-setup.voting"),
      options: [option("refereed", { voting: "refereed" }), option("tokens", { voting: "tokens" })],
    },
    {
      legend: t("cards-setup.rules"),
      options: [
        option("full", { rules: "full", mini_races: null }),
        option("intro", { rules: "intro", mini_races: null }),
        ...options.mini_races.map((name) => option(name, { rules: "full", mini_races: name })),
      ],
    },
    {
      legend: t("cards-setup.overseer"),
      compact: true,
      options: table.seats.map(({ seat, name }) => ({ label: name, icon: `seat${seat}`, set: { overseer: seat } })),
    },
    {
      legend: t("cards-setup.dealing"),
      rare: true,
      options: [
        option("real", REAL),
        option("dealt", DEALT),
        plain("real-lots", REAL_LOTS),
        plain("real-agendas", { ...DEALT, agendas: "scanned" }),
      ],
    },
    { ...deck, rare: values.deck !== null && deck.options.length < 3 },
    {
      legend: t("cards-setup.empty-deck"),
      rare: true,
      options: [plain("reshuffle", { empty_deck: "reshuffle" }), plain("play-on", { empty_deck: "play-on" })],
    },
    {
      legend: t("cards-setup.mad-tie"),
      rare: true,
      options: [plain("all-processed", { mad_tie: "all" }), plain("fewest-vp", { mad_tie: "lowest-vp" })],
    },
  ].filter(Boolean);
}
