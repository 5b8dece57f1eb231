// The phone: find a seat, then play from it.

import { claimSeat, client, playerName, seatToken, stored, tableCode } from "../../lib/api.js";
import { load } from "../../lib/dom.js";
import { Screen, loadPart } from "../../lib/screen.js";
import { SEATS, SEAT_NAMES, attempt, confirmed, enter, say } from "../../lib/ui.js";

const page = document.getElementById("page");
const holder = new URLSearchParams(location.search).get("as") ?? "phone";
const token = seatToken(holder);
const guestTokens = stored(`guests.${holder}`);
const lastGame = stored("game");

/** Fetches a game's files while something else is awaited. A failure is reported when they are needed. */
const warm = (game) => game && loadPart(game, "phone").catch(() => {});

async function sit(screen, seat) {
  if (screen.memory.sitting) return;
  screen.memory.sitting = true;
  const wait = () => screen.remember({ waiting: seat });
  const secret = await attempt(claimSeat(screen.api, { seat, name: playerName.get() }, wait, () => screen.memory.waiting));
  screen.remember({ sitting: false, waiting: false });
  if (secret) {
    token.set(secret);
    screen.stop();
  }
}

function joining({ table }, screen) {
  warm(table.game);
  const place = (seat) => {
    const sitter = table.seats.find((each) => each.seat === seat);
    const move = "It already has a phone. The table will be asked whether it may move to this one.";
    return {
      seat,
      colour: SEAT_NAMES[seat],
      taken: Boolean(sitter),
      status: sitter ? sitter.name : table.playing ? "Free, next game" : "Free",
      async sit() {
        if (!sitter?.phone || (await confirmed(`Is ${sitter.name}’s seat yours?`, move, "Ask the table"))) sit(screen, seat);
      },
    };
  };
  return {
    claims: [],
    instruction: null,
    places: SEATS.map(place),
    typed: playerName.get(),
    type: (event) => playerName.set(event.target.value),
    waiting: screen.memory.waiting,
    lastResort: () => attempt(screen.api.post(`/seats/${screen.memory.waiting}/claim`)),
    giveUp: () => screen.remember({ waiting: false }),
  };
}

function seated({ table, you }, screen) {
  const { seat, name, bot } = table.seats.find((each) => each.seat === you.seat);
  if (table.game && table.game !== lastGame.get()) lastGame.set(table.game);
  return {
    ...screen.lobby(),
    seat,
    name,
    handBack: bot && (() => attempt(screen.api.put(`/seats/${seat}/bot`, { on: false }))),
    between: !table.playing,
    part: screen.part("phone"),
  };
}

/** Ends when the phone is signed out of its seat. */
async function play(api) {
  const screen = Object.assign(new Screen(api), { lend: () => screen.opener("lending", "lend")() });
  const shared = guestTokens.get();
  const asked = shared ? {} : await screen.run(page, "seated", seated);
  if (asked) await (await load("/web/lib/table/lending")).share({ page, api, seated, guestTokens }, screen.view, asked);
}

for (let first = true; ; first = false) {
  const secret = token.get();
  if (secret) {
    warm(lastGame.get());
    await play(client(secret));
    // Another tab may have taken a new seat meanwhile.
    if (token.get() === secret) token.forget();
    say("This phone is signed out of its seat.");
  } else {
    // The stream will say if the code is wrong, which saves an arriving phone one trip.
    const api = first && tableCode.get() ? client(tableCode.get()) : await enter();
    await new Screen(api).run(page, "joining", joining);
  }
}
