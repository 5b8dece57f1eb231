// The simulator's own phones and bots. It reaches no seat that it did not open.

import { client, seatToken, stored } from "../../lib/api.js";
import { loadPart } from "../../lib/screen.js";
import { SEATS, attempt, confirmed, openDialog } from "../../lib/ui.js";
import { t, wordsOf } from "../../lib/words.js";

const HOLDERS = SEATS.map((number) => `simulator${number}`);

/** Set while the buttons, lights and reader are put away, to leave the display their room. */
export const screensOnly = stored("simulator.screens-only");

let shown = HOLDERS[0];

/** The seat that each holder's token is for, if it still has one. */
async function ownSeats() {
  const seats = new Map();
  for (const holder of HOLDERS) {
    const token = seatToken(holder).get();
    if (!token) continue;
    try {
      seats.set(holder, (await client(token).get("/view")).you.seat);
    } catch (error) {
      if (error.status !== 401) throw error;
      seatToken(holder).forget();
    }
  }
  return seats;
}

export function phones({ table }, screen) {
  const tokens = HOLDERS.map((holder) => seatToken(holder).get()).join();
  const own = screen.fetched("phones", ownSeats, `${tokens} ${table.seats.filter((each) => each.phone).length}`) ?? new Map();
  const spare = shown && !own.has(shown) ? shown : HOLDERS.find((holder) => !own.has(holder));
  // A phone in the frame has just sat down, or been signed out.
  onstorage = screen.render;
  return {
    phones: HOLDERS.filter((holder) => own.has(holder) || holder === spare).map((holder) => ({
      seat: null,
      ...table.seats.find((each) => each.seat === own.get(holder)),
      key: holder,
      shown: holder === shown,
      show() {
        shown = holder;
        screen.render();
      },
    })),
    // One phone at a time, as each holds one of the browser's six connections.
    handset: shown && { template: "handset", key: shown },
  };
}

async function startDemo(screen, { game, bots = 0, people = 0, watch, hardware, settings }) {
  const { api } = screen;
  if (hardware) screensOnly.forget();
  else screensOnly.set("on");
  const own = await ownSeats();
  shown = null;
  for (const holder of own.keys()) seatToken(holder).forget();
  screen.render();
  try {
    await api.delete("/games/live");
    const ours = [...own.values()];
    const { seats } = (await api.get("/view")).table;
    const staying = seats.filter((each) => each.phone && !ours.includes(each.seat));
    for (const each of seats) if (!staying.includes(each)) await api.delete(`/seats/${each.seat}`);
    const free = SEATS.filter((seat) => !staying.some((each) => each.seat === seat));
    if (!watch && free.length) seatToken(HOLDERS[0]).set((await api.post("/seats", { seat: free.shift() })).token);
    for (const seat of free.splice(0, bots)) await api.post("/seats", { seat, bot: true });
    for (const seat of free.splice(0, people)) await api.post("/seats", { seat, phone: false });
    await api.post("/games", { game, ...settings });
  } finally {
    shown = HOLDERS[0];
    screen.render();
  }
}

export async function welcome(screen) {
  const lobby = await attempt(screen.api.get("/lobby"));
  if (!lobby) return;
  const demosOf = async ({ name }) => ((await loadPart(name, "demos"))?.() ?? []).map((demo) => ({ ...demo, game: name }));
  const demos = (await Promise.all(lobby.games.map(demosOf))).flat();
  await wordsOf(demos);
  openDialog(t("simulator.welcome"), ({ close }) => ({
    template: "welcome",
    lookAround() {
      close();
      screensOnly.forget();
      screen.render();
      // A finished game would hide the waiting room.
      const { game, playing } = screen.view.table;
      if (game && !playing) attempt(screen.api.delete("/games/live"));
    },
    demos: demos.map((demo, place) => ({
      ...demo,
      style: place === 0 && "primary",
      async start() {
        close();
        if (screen.view.table.playing && !(await confirmed(t("simulator.afresh-title"), t("simulator.afresh-text"), t("simulator.afresh")))) return;
        attempt(startDemo(screen, demo));
      },
    })),
  }));
}
