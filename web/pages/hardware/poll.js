// Asks the table again and again, for what is too brief or too private to be in every view.

import { pause } from "../../lib/api.js";

const QUICK_MS = 150;
const SLOW_MS = 1500;

/** Calls `ask` for as long as the page is on show. It gives true while it wants to be called quickly. */
export async function poll(ask, onOffline) {
  for (;;) {
    let quick = document.hidden;
    try {
      quick ||= await ask();
    } catch (error) {
      if (error.status === undefined) throw error;
      // The code was renewed, and the page asks for the new one as it loads.
      if (error.status === 401) return location.reload();
      onOffline();
    }
    await pause(quick ? QUICK_MS : SLOW_MS);
  }
}
