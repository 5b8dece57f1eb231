// Sheets and PDFs to download.

import { patiently, saveFile, usualPaper } from "../../lib/files.js";
import { openDialog } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { deckPath } from "./deck.js";

export const download = ({ api, name }, file, query = {}) =>
  saveFile(patiently(api, "GET", `/api${deckPath(name)}/${file}?${new URLSearchParams(query)}`), `${name}-${file}`);

export function print(deck, labelSheets) {
  const stocks = (paper) => labelSheets.filter(([, grid]) => grid.paper === paper);
  const chosen = { paper: usualPaper, stock: 0, busy: false, note: "" };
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
