// A TV shows four digits until someone at the table types them, and then becomes the display.

import { client, pause, tableCode, visit } from "../../lib/api.js";
import { loadIcons, mount } from "../../lib/dom.js";

const POLL_MS = 1500;

/** Gives null if the table has forgotten what is asked about. */
async function post(path, content) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(content) });
  return response.ok ? response.json() : null;
}

async function waitForCode() {
  await loadIcons();
  const fill = mount(document.getElementById("page"), "tv");
  for (let offer; ; await pause(POLL_MS)) {
    try {
      const answer = offer && (await post("/tv/code", { ticket: offer.ticket }));
      if (answer?.code) return answer.code;
      if (!answer) offer = await post("/tv/digits");
      fill({ digits: offer?.digits });
    } catch {
      fill({ offline: true });
    }
  }
}

async function run() {
  const known = tableCode.get() && (await client(tableCode.get()).get("/view").catch(() => null));
  if (!known) tableCode.set(await waitForCode());
  visit(`/display${location.search}`, true);
}

run();
