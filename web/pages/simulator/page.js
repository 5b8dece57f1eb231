// The simulator: the table's devices, the display and this page's own phones, side by side.

import { randomHex } from "../../lib/api.js";
import { Screen, loadPart } from "../../lib/screen.js";
import { attempt, enter } from "../../lib/ui.js";
import { loadArea, t } from "../../lib/words.js";
import { board } from "./board.js";
import { phones, screensOnly, welcome } from "./players.js";

const TELEVISION_WIDTH = 1280;

const page = document.getElementById("page");
const madeUp = [];

async function liveDeck(api, game) {
  const { deck } = (await api.get("/lobby")).games.find((each) => each.name === game).settings;
  return deck ? (await api.get(`/decks/${encodeURIComponent(deck)}`)).deck : {};
}

/** For a game that does not say which cards matter now. */
const wholeDeck = (_view, deck) => ({
  piles: [
    {
      name: t("simulator.cards"),
      cards: Object.values(deck).filter(Array.isArray).flat().map((card) => ({ tag: card.id, label: card.name || card.id })),
    },
  ],
});

function cards(view, screen) {
  const { game, game_id: id } = view.table;
  if (!game) return { hint: t("simulator.sit-hint"), piles: [] };
  const both = screen.fetched("deck", () => Promise.all([loadPart(game, "simulator"), liveDeck(screen.api, game)]), id);
  if (!both) return { piles: [] };
  const [present = wholeDeck, deck] = both;
  return present(view, deck, screen);
}

function reader(view, screen) {
  const scan = (tag) => attempt(screen.api.post("/simulator/reader", `${tag}\r`));
  const { hint, piles } = cards(view, screen);
  const strangers = { name: t("simulator.made-up"), cards: madeUp.map((tag) => ({ tag, label: tag })) };
  return {
    hint,
    piles: [...piles, strangers]
      .filter((pile) => pile.cards.length)
      .map(({ name, cards }) => ({
        key: name.say ?? name,
        name,
        cards: cards.map((card) => ({ hint: "", ...card, key: card.tag, scan: () => scan(card.tag) })),
      })),
    scanUnknown() {
      madeUp.push(randomHex(4).toUpperCase());
      scan(madeUp[madeUp.length - 1]);
      screen.render();
    },
  };
}

const fitTelevision = new ResizeObserver(([{ target, contentRect }]) =>
  target.style.setProperty("--scale", contentRect.width / TELEVISION_WIDTH),
);

async function run() {
  const [api] = await Promise.all([enter(), Promise.allSettled(["buttons", "hardware"].map(loadArea))]);
  const screen = new Screen(api, { quiet: true });
  const devices = board(screen);
  let arrived = false;

  function present(view) {
    const { seats, playing } = view.table;
    const hardware = !screensOnly.get();
    if (!arrived) queueMicrotask(arrive);
    return {
      ...devices.present(view),
      ...reader(view, screen),
      ...phones(view, screen),
      hardware,
      toggleHardware() {
        if (hardware) screensOnly.set("on");
        else screensOnly.forget();
        screen.render();
      },
      welcome: () => welcome(screen),
      hurry: playing && seats.some((each) => each.bot) && (() => attempt(screen.api.post("/bots/hurry"))),
      hurryLabel: t(seats.every((each) => each.bot) ? "simulator.skip" : "simulator.hurry"),
    };
  }

  function arrive() {
    if (arrived) return;
    arrived = true;
    fitTelevision.observe(page.querySelector(".television"));
    if (!screen.view.table.playing) welcome(screen);
  }

  await screen.run(page, "simulator", present);
  devices.stop();
  run();
}

run();
