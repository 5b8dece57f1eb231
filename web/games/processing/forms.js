// Forms for a lot and an agenda, made to be tapped. Load them with `load("/web/games/processing/forms")`.
//
// Each takes `{card, save, redraw, label, cancel, bare}` and returns a function that gives the data for a
// `<template show>`, whose `card` is the card so far in its record form. `save` is called with that, and
// `redraw` after each tap. A `bare` form has no button to submit it.

import { t } from "../../lib/words.js";
import { FATES, ONE, pair as pairWords } from "./face.js";
import { PAIRS, points } from "./narrowing.js";

const MOST_TAPPED_POINTS = 3;
let made = 0;

function form(template, values, { save, redraw, label = t("cards-picker.file-it"), cancel, bare = false }, present) {
  const key = ++made;
  let typing = false;
  const change = (changes) => {
    Object.assign(values, changes);
    redraw();
  };
  return () => {
    const { card, ...shown } = present(change);
    return {
      template,
      key,
      ...shown,
      bare,
      card: { ...card, name: values.name },
      name: values.name,
      rename: (event) => (values.name = event.target.value),
      typing,
      type() {
        typing = true;
        redraw();
      },
      label,
      cancel,
      submit: () => save?.({ ...card, name: values.name }),
    };
  };
}

export function lotForm(options) {
  const { id, name = "", hipsters = 0, cows = 0, spaces = 0, printed = [] } = options.card;
  const lot = { id, name, hipsters, cows, spaces, printed };
  return form("processing-lot-form", lot, options, (change) => {
    const dial = (field, icon, numbers) => ({
      group: field,
      legend: t(`cards-picker.${field}`),
      icon,
      value: lot[field],
      enter: (event) => change({ [field]: Number(event.target.value) }),
      numbers: [...new Set([...numbers, lot[field] || numbers[0]])].map((number) => ({
        key: number,
        number,
        chosen: lot[field] === number,
        choose: () => change({ [field]: number }),
      })),
    });
    return {
      card: lot,
      dials: [dial("hipsters", "hipster", [0, 1, 2, 3, 4, 5]), dial("cows", "cow", [0, 1, 2, 3, 4, 5]), dial("spaces", null, [2, 3, 4, 5, 6, 7])],
      printed: FATES.map((fate) => ({
        fate,
        word: t(`real-cards.fate-${fate}`),
        number: lot.printed.filter((each) => each === fate).length,
        add: () => change({ printed: [...lot.printed, fate] }),
      })),
      clear: lot.printed.length > 0 && (() => change({ printed: [] })),
    };
  });
}

export function agendaForm(options) {
  const { id, name = "", mark = null, scores = [] } = options.card;
  const pairs = PAIRS.map((pair) => ({ ...pair, vp: points({ scores }, pair, "vp"), mad: points({ scores }, pair, "mad") }));
  const agenda = { name, mark };
  return form("processing-agenda-form", agenda, options, (change) => {
    const counter = (pair, unit) => {
      const set = (number) => {
        pair[unit] = number;
        change({});
      };
      return {
        unit,
        word: t(`cards-picker.unit-${unit}`),
        points: pair[unit],
        some: pair[unit] > 0,
        tap: () => set(pair[unit] < MOST_TAPPED_POINTS ? pair[unit] + 1 : 0),
        enter: (event) => set(Number(event.target.value)),
      };
    };
    return {
      card: { id, mark: agenda.mark, scores: pairs.filter((pair) => pair.vp || pair.mad) },
      pairs: pairs.map((pair) => ({
        fate: pair.fate,
        one: ONE[pair.kind],
        words: pairWords(pair),
        counters: [counter(pair, "vp"), counter(pair, "mad")],
      })),
      numbers: [null, 5, 6].map((number) => ({
        number: number ?? t("cards-picker.no-mark"),
        chosen: agenda.mark === number,
        choose: () => change({ mark: number }),
      })),
      group: "mark",
      legend: t("cards-picker.mark"),
    };
  });
}
