// The phone: find a seat, then play from it.

import { client, playerName, seatToken, stored } from "../../lib/api.js";
import { load } from "../../lib/dom.js";
import { Screen, loadPart } from "../../lib/screen.js";
import { SEATS, attempt, enter, say, seatColour } from "../../lib/ui.js";
import { t, words } from "../../lib/words.js";

const CLAIMS = "/web/lib/claims.js";

const page = document.getElementById("page");
const holder = new URLSearchParams(location.search).get("as") ?? "phone";
const token = seatToken(holder);
const loans = stored(`guests.${holder}`);
/** The request that the table is being asked about, so that a reload carries it on. */
const asking = stored(`claim.${holder}`);
const lastGame = stored("game");

/** Fetches a game's files while something else is awaited. A failure is reported when they are needed. */
const warm = (game) => game && loadPart(game, "phone").catch(() => {});

/** `ask()` gives a seat's token. One at a time, or a second tap on a slow link would take a second seat. */
async function takeSeat(screen, ask) {
  if (screen.taking) return;
  screen.taking = true;
  const secret = await ask().finally(() => (screen.taking = false));
  if (!secret) return screen.render();
  token.set(secret);
  screen.stop();
}

async function askForSeat(screen, request) {
  let wanted = true;
  const giveUp = () => new Promise(() => (wanted = false)); // It stays pending until its button goes.
  function waiting({ claim, seconds }) {
    asking.set(JSON.stringify({ ...request, claim }));
    screen.asking = { seat: request.seat, giveUp, countdown: seconds && t("seating.countdown", { count: seconds }) };
    screen.render();
    return wanted;
  }
  const { claimSeat } = await load(CLAIMS);
  const secret = await attempt(claimSeat(screen.api, request, waiting));
  asking.forget();
  screen.asking = null;
  return secret;
}

const sit = (screen, request) => takeSeat(screen, () => askForSeat(screen, request));
const practise = (screen) => takeSeat(screen, async () => (await attempt(screen.api.post("/practice", { name: playerName.get() })))?.token);

function joining({ table }, screen) {
  warm(table.game);
  const place = (seat) => {
    const sitter = table.seats.find((each) => each.seat === seat);
    const name = sitter?.name;
    const who = name && (words(name) === words(seatColour(seat)) ? t("seating.taken") : name);
    const phoneless = sitter && !sitter.phone && !sitter.bot;
    return {
      seat,
      colour: seatColour(seat),
      taken: Boolean(sitter) && !phoneless,
      status: who ?? t(table.playing ? "seating.free-next-game" : "seating.free"),
      phoneless,
      async sit() {
        const sure = !sitter?.phone || (await screen.confirmed(t("seating.is-it-yours", { name }), t("seating.has-a-phone"), t("seating.ask")));
        if (sure) await sit(screen, { seat, name: playerName.get() });
      },
    };
  };
  return {
    ...(screen.asking && { claims: [] }),
    instruction: null,
    practise: !table.playing && !table.beat && table.seats.length <= 3 && (() => practise(screen)),
    places: SEATS.map(place),
    typed: playerName.get(),
    type: (event) => playerName.set(event.target.value),
    asking: screen.asking,
  };
}

async function findSeat() {
  load(CLAIMS);
  const screen = new Screen(await enter());
  const running = screen.run(page, "joining", joining);
  if (asking.get()) sit(screen, JSON.parse(asking.get()));
  await running;
}

function seated({ table, you }, screen) {
  const { seat, name, bot } = table.seats.find((each) => each.seat === you.seat);
  if (table.game && table.game !== lastGame.get()) lastGame.set(table.game);
  const between = !table.playing && !table.beat && !table.practice;
  return {
    ...screen.lobby(),
    seat,
    name,
    handBack: bot && (() => attempt(screen.api.put(`/seats/${seat}/bot`, { on: false }))),
    between,
    hasButtons: between && (screen.fetched("about", () => screen.api.get("/table"))?.buttons || table.buzzers.length > 0),
    part: screen.part("phone"),
  };
}

const share = async (...loan) => (await load("/web/lib/table/lending")).share({ page, seated, token, loans }, ...loan);

/** Ends when the phone is signed out of its seat, or after a loan. */
async function play(secret) {
  warm(lastGame.get());
  const api = client(secret);
  const screen = Object.assign(new Screen(api), { lend: () => screen.opener("lib/table/lending", "lend")() });
  const wish = await screen.run(page, "seated", seated);
  if (wish) return share(api, wish);
  // Another tab may have taken a new seat meanwhile, or put this one behind a PIN.
  if (token.get() !== secret || loans.get()) return;
  token.forget();
  say(t("seating.signed-out"));
}

(async () => {
  for (;;) await (!token.get() ? findSeat() : loans.get() ? share() : play(token.get()));
})();
