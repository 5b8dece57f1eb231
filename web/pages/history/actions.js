// What can be done with a past game.

import { seatToken } from "../../lib/api.js";
import { attempt, confirmed, say } from "../../lib/ui.js";

export const tableLink = () => (seatToken("phone").get() || !matchMedia("(min-width: 700px)").matches ? "/" : "/display");

let busy = false;

/** Resumes or starts a game, and goes to it. One that is in the way is put away, if the user agrees. */
async function bringToTable(api, path, yes) {
  if (busy) return;
  busy = true;
  const makeRoom = async (error) => {
    if (error.code !== "in-progress") throw error;
    const warning = "Another game is being played. It will be saved, and can be resumed from here.";
    if (!(await confirmed("Put the current game away?", warning, yes))) return false;
    await api.delete("/games/live");
    return api.post(path);
  };
  if (await attempt(api.post(path).catch(makeRoom))) location.assign(tableLink());
  busy = false;
}

export const resume = (api, { id }) => bringToTable(api, `/games/${id}/resume`, "Put it away and resume");
export const rematch = (api, { id }) => bringToTable(api, `/games/${id}/rematch`, "Put it away and start");

/** Gives a true value if it was deleted. */
export async function remove(api, { id, title, when }) {
  const warning = `The game of ${title} from ${when} is erased, and leaves the league. This cannot be undone.`;
  if (!(await confirmed("Delete this game for good?", warning, "Delete for good"))) return false;
  const deleted = await attempt(api.delete(`/games/${id}`));
  if (deleted) say("Shredded. It never happened.");
  return deleted;
}

/** The record of the game that is still on the table could be undone until now. */
export async function downloadRecord(api, { id }) {
  const view = await attempt(api.get("/view"));
  if (!view) return;
  const warning = "The record shows every hand, so once it is downloaded this game can no longer be undone.";
  const undoable = view.table.game_id === id && view.table.can_undo;
  if (undoable && !(await confirmed("Make this game final?", warning, "Download the record"))) return;
  await save(api, `/games/${id}/record`, `game-${id}.jsonl`);
}

/** A plain link could not carry the table code. */
export async function save(api, path, download) {
  const response = await fetch(`/api${path}`, { headers: api.headers }).catch(() => null);
  if (!response) return say("The table did not answer. Check the Wi-Fi, and try again.", "refusal");
  if (!response.ok) return say((await response.json()).error.message, "refusal");
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
}
