// Says what an undo would take back, and then does that and no more.

import { closing } from "../dialogs.js";
import { loadPart } from "../screen.js";
import { attempt } from "../ui.js";
import { t } from "../words.js";

export async function askToUndo(screen) {
  const [preview, rechoose] = await Promise.all([screen.read("/undo"), loadPart(screen.view.table.game, "rechoose")]);
  if (!preview) return;
  const [step, ...costs] = preview.said;
  screen.openDialog(t("undo.title"), (dialog) => ({
    template: "undo",
    step,
    costs,
    close: dialog.close,
    change: preview.own_choice && closing(dialog, { run: () => rechoose?.(screen.view, screen) }),
    undo: () => attempt(screen.api.move({ do: "undo", confirm: true }, preview.prompt)).finally(dialog.close),
  }));
}
