// Processing's part of the deck editor. docs/adding-a-game.md says what each export is for.

import { t } from "../../lib/words.js";
import { ONE, lotFace, pair } from "./face.js";
import { agendaForm, lotForm } from "./forms.js";

export const blankDeck = "my-box";

export const piles = {
  lots: {
    title: t("editor.lots"),
    add: t("editor.add-lot"),
    instead: t("editor.is-lot"),
    heading: (id) => t("editor.lot", { id }),
    letter: "L",
    form: lotForm,
    isBlank: (lot) => !lot.spaces,
    glance: (lot) => ({
      template: "processing-lot-glance",
      words: lotFace({ ...lot, name: lot.id }).contents,
      riders: Object.keys(ONE).filter((kind) => lot[kind]).map((kind) => ({ one: ONE[kind], number: lot[kind] })),
      spaces: t("cards.spaces", { count: lot.spaces }),
      printed: lot.printed,
    }),
  },
  agendas: {
    title: t("editor.agendas"),
    add: t("editor.add-agenda"),
    instead: t("editor.is-agenda"),
    heading: (id) => t("editor.agenda", { id }),
    letter: "A",
    form: agendaForm,
    isBlank: (agenda) => !agenda.scores.length,
    glance: ({ mark, scores }) => ({
      template: "processing-agenda-glance",
      mark,
      scores: scores.map(({ kind, fate, vp, mad }) => ({ fate, one: ONE[kind], words: pair({ fate, kind }), vp, mad })),
    }),
  },
};
