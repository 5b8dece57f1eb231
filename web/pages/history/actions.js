// What can be done with a past game.

import { seatToken, visit } from "../../lib/api.js";
import { patiently, saveFile } from "../../lib/files.js";
import { attempt, confirmed, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

export const tableLink = () => (seatToken("phone").get() || !matchMedia("(min-width: 700px)").matches ? "/" : "/display");

/** Resumes or starts a game, and goes to it. One that is in the way is put away, if the user agrees. */
async function bringToTable(api, path, yes) {
  const makeRoom = async (error) => {
    if (error.code !== "in-progress") throw error;
    return (await confirmed(t("history.room-question"), t("history.room-warning"), yes)) && api.post(path, { abandon: true });
  };
  if (await attempt(api.post(path).catch(makeRoom))) visit(tableLink());
}

export const rematch = (api, { id }) => bringToTable(api, `/games/${id}/rematch`, t("history.room-rematch"));

export async function resume(api, { id }) {
  const { names } = (await attempt(api.get(`/games/${id}/displaced`))) ?? {};
  if (!names) return;
  const warning = t("history.displace-warning", { names, count: names.length });
  if (names.length && !(await confirmed(t("history.displace-question"), warning, t("history.displace-yes")))) return;
  await bringToTable(api, `/games/${id}/resume`, t("history.room-resume"));
}

/** Gives a true value if it was deleted. */
export async function remove(api, { id, title, when }) {
  if (!(await confirmed(t("history.delete-question"), t("history.delete-warning", { title, when }), t("history.delete-yes")))) return false;
  const deleted = await attempt(api.delete(`/games/${id}`));
  if (deleted) say(t("history.deleted"));
  return deleted;
}

/** The record of the game that is still on the table could be undone until now. */
export async function downloadRecord(api, { id }) {
  const view = await attempt(api.get("/view"));
  if (!view) return;
  const undoable = view.table.game_id === id && view.table.can_undo;
  if (undoable && !(await confirmed(t("history.final-question"), t("history.final-warning"), t("history.download-record")))) return;
  await saveFile(patiently(api, "GET", `/api/games/${id}/record`), `game-${id}.jsonl`);
}
