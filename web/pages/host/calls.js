// Calls with the host key. They have no time limit, as a Pi may need a minute to scan, print or check a backup.

import { ApiError, stored, unanswered } from "../../lib/api.js";

const KEEP_FILE_MS = 60000;

export const hostKey = stored("host-key");

/** Takes the key out of the link that holds it. */
export function keepKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  hostKey.set(key.replace(/[^!-~]/g, ""));
  history.replaceState(history.state, "", location.pathname + location.search);
}

/** Gives JSON, or a Blob for a file. */
export async function call(method, path, content, signal) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const headers = { Authorization: `Bearer ${hostKey.get()}`, "Accept-Language": document.documentElement.lang };
  let response, answer;
  try {
    response = await fetch(`/api/host${path}`, { method, headers, body, signal });
    answer = await (response.headers.has("Content-Disposition") ? response.blob() : response.json());
  } catch {
    throw unanswered();
  }
  if (!response.ok) throw new ApiError(response.status, answer.error);
  return answer;
}

export function saveFile(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
