// The setup form: pick a title that the table knows, or set a new one's rules.

import { t, words } from "../../lib/words.js";
import { MOST } from "./sums.js";

const USUAL = {
  title: "", shape: "total", wins: "highest", start: 0, target: null, rounds: null, step: 1,
  second: null, categories: [], secret: false, teams: [], deals: "nobody", ties: "shared",
};

const same = (one, other) => one.toLowerCase().replace(/\s/g, "") === other.toLowerCase().replace(/\s/g, "");

/** The rules as they were before a known title was typed, as "Golf" may be only the start of "Golf Mania". */
let typedOver = null;

function titleField({ values, options, saved, change }) {
  const shipped = Object.entries(options.titles)
    .map(([name, rules]) => ({ ...rules, title: words(t(`pad-setup.game-${name}`)) }))
    .filter(({ title }) => !saved.some((each) => same(each.title, title)));
  const known = [...saved, ...shipped];
  return {
    template: "scoreboard-title",
    title: values.title,
    // Every rule is sent as the form shows it, or the table would fill in the title's own.
    set: values,
    type({ target: { value: title } }) {
      const rules = known.find((each) => same(each.title, title));
      const before = typedOver ?? Object.fromEntries(Object.keys(USUAL).map((name) => [name, values[name]]));
      typedOver = rules && before;
      change({ ...(rules ? { ...USUAL, ...rules } : before), title });
    },
    begin: () => (typedOver = null),
    known: known.map((rules) => {
      const chosen = same(rules.title, values.title);
      return { key: rules.title, chosen, pick: () => change(chosen ? USUAL : { ...USUAL, ...rules }) };
    }),
  };
}

function numbersField(key, { values, change }, limits) {
  const numbers = Object.entries(limits).map(([name, [least, most]]) => ({
    key: name,
    label: t(`pad-setup.number-${name}`),
    value: values[name],
    least,
    most,
    type: ({ target }) => change({ [name]: target.value === "" ? USUAL[name] : target.valueAsNumber }),
  }));
  return { key, template: "scoreboard-numbers", numbers };
}

function categoriesField({ values, change }) {
  return {
    template: "scoreboard-categories",
    text: values.categories.join("\n"),
    type: ({ target }) => change({ categories: target.value.split("\n") }),
    set: { categories: values.categories.map((name) => name.replace(/\s+/g, " ").trim()).filter(Boolean), target: null, rounds: null },
  };
}

function teamsField({ values, table, change }) {
  const teamOf = (seat) => values.teams.findIndex((team) => team.includes(seat));
  const seats = table.seats.map(({ seat }) => seat);
  const teams = Array.from({ length: Math.floor(seats.length / 2) }, (_, team) => team);
  const join = (seat, joined) => () => change({ teams: teams.map((team) => seats.filter((each) => (each === seat ? joined : teamOf(each)) === team)) });
  const choice = (seat, team) => ({
    label: team < 0 ? t("pad-setup.alone") : t("pad-setup.team", { number: team + 1 }),
    chosen: teamOf(seat) === team,
    choose: join(seat, team),
  });
  return {
    template: "scoreboard-teams",
    rare: true,
    players: table.seats.map(({ seat, name }) => ({ key: seat, seat, name, choices: [-1, ...teams].map((team) => choice(seat, team)) })),
    set: { teams: values.teams.map((team) => team.filter((seat) => seats.includes(seat))).filter((team) => team.length > 1) },
  };
}

/** A choice among the values of one setting. */
const oneOf = (name, choices, more) => ({
  key: name,
  legend: t(`pad-setup.legend-${name}`),
  compact: true,
  options: choices.map((value) => ({ label: t(`pad-setup.option-${name}-${value}`), set: { [name]: value } })),
  ...more,
});

export default function settings(given) {
  const form = { ...given, values: { ...USUAL, ...given.values } };
  const { values, table, change } = form;
  const inTeams = table.seats.length > 2;
  // Teams may have been chosen before somebody left.
  if (!inTeams) values.teams = [];
  const inCategories = values.shape === "categories";
  const dealers = table.seats.map(({ seat, name }) => ({ label: name, icon: `seat${seat}`, set: { dealer: seat } }));
  return [
    titleField(form),
    oneOf("shape", ["total", "rounds", "categories"]),
    inCategories && categoriesField(form),
    inCategories && oneOf("secret", [false, true]),
    oneOf("wins", ["highest", "lowest"]),
    !inCategories && numbersField("ending", form, { target: [-MOST, MOST], rounds: [1, 999] }),
    inTeams && teamsField(form),
    !inCategories && oneOf("deals", ["nobody", "left", "winner", "loser"], { rare: true }),
    !inCategories && values.deals !== "nobody" && { key: "dealer", legend: t("pad-setup.first-dealer"), compact: true, rare: true, options: dealers },
    oneOf("ties", ["shared", "broken"], { rare: true }),
    { ...numbersField("counting", form, { step: [1, MOST], start: [-MOST, MOST] }), rare: true },
    {
      template: "scoreboard-second",
      rare: true,
      name: values.second,
      type: ({ target }) => change({ second: target.value }),
      set: { second: values.second?.trim() || null },
    },
  ].filter(Boolean);
}
