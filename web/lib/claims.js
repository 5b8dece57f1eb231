// Asking for a seat, and waiting for the table to agree.

import { pause } from "./api.js";

const POLL_MS = 700;

/**
 * Gives the seat's token. While the table is being asked, it calls `waiting({claim, seconds})`, and gives up
 * once that answers false. A `request` with the `claim` of an earlier one carries it on.
 */
export async function claimSeat(api, request, waiting) {
  let answer = await api.post("/seats", request);
  while (answer.claim) {
    if (!(await waiting(answer))) return void (await api.delete(`/seats/${request.seat}/claim`));
    const last = answer;
    answer = await api.post("/seats", { ...request, claim: last.claim }).catch((error) => {
      if (error.status !== 0) throw error;
      return last;
    });
    if (answer.claim) await pause(POLL_MS);
  }
  return answer.token;
}
