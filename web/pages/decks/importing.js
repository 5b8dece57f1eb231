// Importing a sheet. One whose encoding is a guess shows its names first.

import { ApiError } from "../../lib/api.js";
import { patiently } from "../../lib/files.js";
import { confirmed, openDialog, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { deckLink, deckPath } from "./deck.js";

const MOST_SHOWN = 1000;
const MEGABYTES = 2;
const ENCODINGS = "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp936 cp949 cp950 macroman".split(" ");
const encodings = ["", ...ENCODINGS].map((code) => ({ code, label: t(`editor.encoding-${code || "auto"}`) }));

export function importSheet(api) {
  const state = { busy: false, fault: null, problems: [], names: [], encodings: null };
  let chosen = 0;
  const set = (changes) => {
    Object.assign(state, changes);
    dialog.render();
  };

  async function put({ deck, sheet, encoding }, flag) {
    const [body] = sheet.files;
    if (body.size > MEGABYTES * 1e6) throw new ApiError(413, { said: t("sheets.too-big", { megabytes: MEGABYTES }) });
    const query = new URLSearchParams({ ...flag, encoding: encoding?.value ?? "" });
    return patiently(api, "PUT", `/api${deckPath(deck.value.trim())}?${query}`, body);
  }

  /** Gives true if there are names for the owner to look at. */
  async function showNames(fields) {
    const asked = ++chosen;
    const { names = [] } = await put(fields, { check: "" });
    const readAs = t(fields.encoding?.value ? "editor.read-as" : "editor.guessed");
    if (asked === chosen && names.length) set({ names, readAs, encodings });
    return names.length > 0;
  }

  async function store(fields) {
    const name = fields.deck.value.trim();
    const stored = await put(fields, { new: "" }).catch(async (error) => {
      if (error.code !== "name-taken") throw error;
      return (await confirmed(t("editor.replace-title", { name }), t("editor.replace-text"), t("editor.replace"))) && put(fields);
    });
    if (!stored) return;
    dialog.close();
    location.hash = deckLink(name.normalize());
    say(t("editor.imported", { name }));
  }

  async function explaining(work) {
    set({ busy: true, fault: null, problems: [] });
    try {
      await work();
    } catch (error) {
      if (error.status === undefined) throw error;
      const { said, problems = [] } = error;
      const fault = problems.length ? t("editor.has-problems", { count: problems.length }) : said;
      set({ fault, problems: problems.slice(0, MOST_SHOWN), names: [], encodings });
    }
    set({ busy: false });
  }

  const handlers = {
    submit: ({ target: { elements } }) => explaining(async () => (state.names.length || !(await showNames(elements))) && store(elements)),
    chooseEncoding({ target: { form } }) {
      set({ names: [] });
      if (form.reportValidity()) explaining(() => showNames(form.elements));
    },
    chooseFile({ target }) {
      const { deck } = target.form.elements;
      deck.value ||= target.files[0]?.name.replace(/\.[^.]*$/, "").slice(0, 60) ?? "";
      set({ names: [] });
    },
    // A browser will not read a file that has changed since it was chosen, nor notice the same one chosen again.
    forgetFile: ({ target }) => (target.value = ""),
  };
  const dialog = openDialog(t("editor.import-sheet"), () => ({
    template: "import",
    ...state,
    ...handlers,
    importLabel: t(state.names.length ? "editor.names-right" : "editor.import"),
  }));
}
