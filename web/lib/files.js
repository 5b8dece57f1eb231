// Calls that a Pi may need a minute for, and saving the files that they give.

import { request } from "./api.js";
import { attempt } from "./ui.js";
import { language } from "./words.js";

const KEEP_FILE_MS = 60_000;

export const usualPaper = /-(US|CA)$/.test(navigator.language) ? "letter" : "a4";

/** Like a call of the client `api`, but with no time limit. Any file that comes is in the page's language. */
export const patiently = (api, method, url, content, signal) => request({ ...api.headers, "Accept-Language": language }, method, url, content, signal);

/** Saves what the call gives, or shows its refusal. Gives true if it saved. A plain link could not carry a credential. */
export async function saveFile(call, name) {
  const file = await attempt(call);
  if (!file) return false;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  return true;
}
