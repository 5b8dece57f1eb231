// Calls to the table, and the credentials that this browser keeps.

import { t } from "./words.js";

export const PATIENCE_MS = 8000;
const MOVE_TRIES = 4;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A refusal from the table or, with status 0, no answer at all. */
export class ApiError extends Error {
  constructor(status, error) {
    super(error.message);
    Object.assign(this, { said: error.message }, error, { status });
  }
}

export const unanswered = () => new ApiError(0, { code: "offline", said: t("common.no-answer") });

/** Opens another of the table's pages. */
export let visit = (address, replacing) => location[replacing ? "replace" : "assign"](address);

/** Where storage is blocked, the tab's history holds things, as no other site can read that. */
function historyStorage() {
  const kept = { ...history.state?.kept };
  const { pathname } = location;
  const save = () => history.replaceState({ ...history.state, kept }, "");
  let last, waiting;
  function setItem(key, value) {
    kept[key] = value;
    clearTimeout(waiting);
    // Safari limits how often, and typing would go past that.
    if (key === last && value !== null) waiting = setTimeout(save, 400);
    else save();
    last = key;
  }
  // An entry that is reloaded keeps its state, and one that a link makes has none.
  visit = (address, replacing) => {
    history[replacing ? "replaceState" : "pushState"]({ kept }, "", address);
    location.reload();
  };
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link?.getAttribute("href").startsWith("/") || link.pathname === pathname) return;
    event.preventDefault();
    visit(link.href);
  });
  addEventListener("popstate", () => {
    save();
    if (location.pathname !== pathname) location.reload();
  });
  return { getItem: (key) => kept[key] ?? null, setItem, removeItem: (key) => setItem(key, null) };
}

export const storage = (() => {
  try {
    return window.localStorage ?? historyStorage();
  } catch {
    return historyStorage();
  }
})();

export function stored(name) {
  const key = `companion.${name}`;
  return {
    get: () => storage.getItem(key),
    set: (value) => storage.setItem(key, value),
    forget: () => storage.removeItem(key),
  };
}

export const tableCode = stored("code");
export const playerName = stored("name");
/** A browser can hold several seats, each under its own name. A real phone's is "phone". */
export const seatToken = (holder) => stored(`seat.${holder}`);

// A code left in the address would come back on reload, after the table had renewed it.
const address = new URL(location);
if (address.searchParams.has("code")) {
  tableCode.set(address.searchParams.get("code").replace(/[^!-~]/g, ""));
  address.searchParams.delete("code");
  history.replaceState(history.state, "", address);
}

/** Plain http has no crypto.randomUUID. */
export const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** A string or a Blob is sent as it is, and anything else as JSON. Gives JSON, or a Blob for a file. */
export async function request(headers, method, url, content, signal) {
  const body = typeof content === "string" || content instanceof Blob ? content : JSON.stringify(content);
  let response, answer;
  try {
    response = await fetch(url, { method, headers, body, signal });
    answer = await (response.headers.has("Content-Disposition") ? response.blob() : response.json());
  } catch {
    throw unanswered();
  }
  if (!response.ok) throw new ApiError(response.status, answer.error);
  return answer;
}

export function client(secret) {
  const headers = { Authorization: `Bearer ${secret}` };

  function call(method, path, content, signed = headers) {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), PATIENCE_MS);
    return request(signed, method, `/api${path}`, content, waiting.signal).finally(() => clearTimeout(timer));
  }

  /** The id makes it safe to send a move again when the answer was lost. */
  async function deliver(posted, signed) {
    for (let tries = 1; ; tries++) {
      try {
        return await (api.live ? api.live(posted) : call("POST", "/moves", posted, signed));
      } catch (error) {
        if (error.status !== 0 || tries === MOVE_TRIES) throw error;
        await pause(400 * tries);
      }
    }
  }

  let answered = Promise.resolve();

  /** Each waits for the answer to the last, or it could overtake one that has to be sent again. */
  function move(move, prompt) {
    // A shared phone forgets the PIN when it locks, which may be before the move has arrived.
    const signed = { ...headers };
    const answer = answered.then(() => deliver({ move, prompt, id: randomHex(12) }, signed));
    answered = answer.catch(() => {});
    return answer;
  }

  const verb = (method) => (path, content) => call(method, path, content);
  // While `follow` has a socket open, `live` sends a move over it.
  const api = { headers, move, live: null, get: verb("GET"), post: verb("POST"), put: verb("PUT"), delete: verb("DELETE") };
  return api;
}
