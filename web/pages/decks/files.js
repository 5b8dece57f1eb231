// Sheets and PDFs to download.

import { ApiError } from "../../lib/api.js";
import { attempt, openDialog } from "../../lib/ui.js";
import { language, t } from "../../lib/words.js";
import { deckPath } from "./deck.js";

const KEEP_FILE_MS = 60_000;

/** The client gives up after a few seconds, and a Pi may need a minute for these. */
export async function patiently(api, path, options) {
  try {
    const response = await fetch(`/api${path}`, { ...options, headers: api.headers });
    if (!response.ok) throw new ApiError(response.status, (await response.json()).error);
    return await response.blob();
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0, { said: t("common.no-answer") });
  }
}

export async function download({ api, name }, file, query = {}) {
  const got = await attempt(patiently(api, `${deckPath(name)}/${file}?${new URLSearchParams({ ...query, lang: language })}`));
  if (!got) return;
  const href = URL.createObjectURL(got);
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
    set({ busy: true, note: t("editor.making-pdf") });
    const got = await download(deck, file, query);
    set({ busy: false, note: got ? t("editor.downloaded") : "" });
  };
  const dialog = openDialog(t("editor.print"), () => {
    const { paper, stock } = chosen;
    const labels = stocks(paper).map(([name, { width, height }]) => ({ label: t("editor.stock", { name }), hint: t("editor.stock-size", { width: Math.round(width), height: Math.round(height) }) }));
    const plain = stock === labels.length;
    return {
      template: "print",
      ...chosen,
      papers: ["a4", "letter"].map((key) => ({ label: t(`editor.paper-${key}`), on: key === paper, choose: () => set({ paper: key }) })),
      stocks: [...labels, { label: t("editor.plain-paper"), hint: t("editor.plain-hint") }].map((each, at) => ({ ...each, on: at === stock, choose: () => set({ stock: at }) })),
      labels: () => make("labels.pdf", plain ? { paper, outlines: "" } : { sheet: stocks(paper)[stock][0] }),
      cards: () => make("cards.pdf", { paper }),
    };
  });
}
