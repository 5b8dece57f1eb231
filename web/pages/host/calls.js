// Calls with the host key. They have no time limit, as a Pi may need a minute to scan, print or check a backup.

import { client, stored } from "../../lib/api.js";
import { patiently } from "../../lib/files.js";

export const hostKey = stored("host-key");

/** Takes the key out of the link that holds it. */
export function keepKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  hostKey.set(key.replace(/[^!-~]/g, ""));
  history.replaceState(history.state, "", location.pathname + location.search);
}

export const call = (method, path, content, signal) => patiently(client(hostKey.get()), method, `/api/host${path}`, content, signal);
