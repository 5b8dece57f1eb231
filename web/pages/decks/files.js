// Sheets in, and sheets and PDFs out.

import { ApiError } from "../../lib/api.js";
import { attempt, confirmed, count, openDialog, say } from "../../lib/ui.js";
import { deckLink, deckPath } from "./deck.js";

const MOST_SHOWN = 1000;
const MOST_BYTES = 2_000_000;
const KEEP_FILE_MS = 60_000;

/** The client gives up after a few seconds, and a Pi may need a minute for these. */
async function patiently(api, path, options) {
  try {
    const response = await fetch(`/api${path}`, { ...options, headers: api.headers });
    if (!response.ok) throw new ApiError(response.status, (await response.json()).error);
    return { content: await response.blob(), warning: response.headers.get("Companion-Warning") };
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0, { message: "The table did not answer. Check the Wi-Fi, and try again." });
  }
}

export async function download({ api, name }, file, query = {}) {
  const got = await attempt(patiently(api, `${deckPath(name)}/${file}?${new URLSearchParams(query)}`));
  if (!got) return;
  const href = URL.createObjectURL(got.content);
  Object.assign(document.createElement("a"), { href, download: `${name}-${file}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  return got;
}

export function print(deck, labelSheets) {
  const stocks = (paper) => labelSheets.filter(([, grid]) => grid.paper === paper);
  const chosen = { paper: /-(US|CA)$/.test(navigator.language) ? "letter" : "a4", stock: 0, busy: false, note: "" };
  const set = (changes) => {
    Object.assign(chosen, changes);
    dialog.render();
  };
  const make = async (file, query) => {
    if (chosen.busy) return;
    set({ busy: true, note: "Making the PDF. On a Pi that can take half a minute." });
    const got = await download(deck, file, query);
    set({ busy: false, note: got ? `Downloaded. Print it at actual size, on one side. ${decodeURIComponent(got.warning ?? "")}` : "" });
  };
  const dialog = openDialog("Print", () => {
    const { paper, stock } = chosen;
    const labels = stocks(paper).map(([name, { width, height }]) => ({ label: `Avery ${name}`, hint: `${Math.round(width)} × ${Math.round(height)} mm` }));
    const plain = stock === labels.length;
    return {
      template: "print",
      ...chosen,
      papers: Object.entries({ a4: "A4", letter: "Letter" }).map(([key, label]) => ({ label, on: key === paper, choose: () => set({ paper: key }) })),
      stocks: [...labels, { label: "Plain paper", hint: "With outlines to cut along" }].map((each, at) => ({ ...each, on: at === stock, choose: () => set({ stock: at }) })),
      labels: () => make("labels.pdf", plain ? { paper, outlines: "" } : { sheet: stocks(paper)[stock][0] }),
      cards: () => make("cards.pdf", { paper }),
    };
  });
}

export function importSheet(api) {
  const state = { busy: false, fault: "", problems: [] };
  const set = (changes) => {
    Object.assign(state, changes);
    dialog.render();
  };

  async function send(name, body) {
    if (body.size > MOST_BYTES) throw new ApiError(413, { message: "A sheet may be at most 2 MB. Save only the cards, as CSV." });
    const put = (query) => patiently(api, deckPath(name) + query, { method: "PUT", body });
    return put("?new").catch(async (error) => {
      if (error.code !== "name-taken") throw error;
      return (await confirmed(`Replace ${name}?`, "Its cards and tags give way to the sheet’s.", "Replace")) && put("");
    });
  }

  async function submit({ target: { elements } }) {
    if (state.busy) return;
    const name = elements.deck.value.trim();
    set({ busy: true, fault: "", problems: [] });
    try {
      if (await send(name, elements.sheet.files[0])) {
        dialog.close();
        location.hash = deckLink(name);
        say(`${name} is imported.`);
      }
    } catch ({ message, problems = [] }) {
      const shown = problems.length > MOST_SHOWN ? ` Here are the first ${MOST_SHOWN}.` : "";
      const fault = problems.length ? `The sheet has ${count(problems.length, "problem")}.${shown} Mend it, and choose it again.` : message;
      set({ fault: `Nothing was imported. ${fault}`, problems: problems.slice(0, MOST_SHOWN) });
      // A browser will not read a file that has changed since it was chosen.
      if (problems.length) elements.sheet.value = "";
    }
    set({ busy: false });
  }

  const chooseFile = ({ target }) => {
    const stem = target.files[0]?.name.replace(/\.[^.]*$/, "") ?? "";
    if (!target.form.elements.deck.value) target.form.elements.deck.value = stem.slice(0, 60);
  };
  const dialog = openDialog("Import a sheet", () => ({ template: "import", ...state, submit, chooseFile }));
}
