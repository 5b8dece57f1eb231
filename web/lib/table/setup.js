// Choosing a game and its settings.

import { loadPart } from "../screen.js";
import { SEATS, SEAT_NAMES, attempt, openDialog } from "../ui.js";

export function seatPlayer(screen, seat) {
  openDialog(`Who sits at ${SEAT_NAMES[seat]}?`, ({ close }) => ({
    template: "seat-player",
    colour: SEAT_NAMES[seat],
    async submit(event) {
      const name = event.target.elements.player.value;
      if (await attempt(screen.api.post("/seats", { seat, name, phone: false }))) close();
    },
  }));
}

/** The option that the values agree with, or else the first. A field that is `asked` has none until that setting is given. */
function chosenOption({ options, asked }, values) {
  if (asked && !values[asked]) return null;
  const agrees = ({ set }) => Object.entries(set).every(([name, value]) => !(name in values) || values[name] === value);
  return options.find(agrees) ?? options[0];
}

function gameField(games, chosen) {
  const options = games.map(({ name, title }) => ({ label: title, set: { game: name } }));
  return { legend: "Game", options, compact: true, note: chosen.blurb };
}

function deckField(decks) {
  const options = decks.map(({ name, summary }) => ({ label: name, hint: summary, set: { deck: name } }));
  return { legend: "Deck", asked: "deck", options };
}

function obstacle({ title, players: [fewest, most], bots }, seats) {
  if (seats.length < fewest) return `${title} takes at least ${fewest}, with ${seats.length} seated so far.`;
  if (seats.length > most) return `${title} takes at most ${most}. Someone must stand up.`;
  return !bots && seats.some((each) => each.bot) ? `${title} has no bots. Remove them first.` : null;
}

async function addBots({ api, view }, wanted) {
  const { seats } = view.table;
  const free = SEATS.filter((seat) => !seats.some((each) => each.seat === seat));
  for (const seat of free.slice(0, wanted - seats.length)) await attempt(api.post("/seats", { seat, bot: true }));
}

export async function setUp(screen) {
  let lobby = await attempt(screen.api.get("/lobby"));
  if (!lobby) return;
  const seating = () => screen.view.table.seats.map((each) => each.seat).join();
  const opened = seating();
  const changes = {};
  let game = lobby.last;
  let starting = false;

  openDialog("Set up a game", (dialog) => {
    const { table } = screen.view;
    if (table.playing) queueMicrotask(dialog.close);
    // What is on offer depends on who is seated.
    if (seating() !== opened) lobby = screen.fetched("lobby", () => screen.api.get("/lobby"), `${opened} ${seating()}`) ?? lobby;
    const offer = lobby.games.find((each) => each.name === game);
    const values = { ...offer.settings, ...changes[game], game };
    const settings = screen.fetched(`${game}/settings`, async () => (await loadPart(game, "settings")) ?? (() => []));
    const decks = lobby.decks.filter((each) => each.game === game);
    const fields = [
      gameField(lobby.games, offer),
      ...(settings?.({ values, table, options: offer.options, deck: deckField(decks) }) ?? []),
    ].filter((field) => field.options.length);
    const request = Object.assign({ ...values }, ...fields.map((field) => chosenOption(field, values)?.set));

    const choose = ({ set, also, remembered }) => {
      if (remembered) attempt(screen.api.put(`/lobby/${game}`, { ...set, ...also }));
      if (set.game) game = set.game;
      else changes[game] = { ...changes[game], ...set, ...also };
      dialog.render();
    };
    const shown = fields
      .filter((field) => field.options.length > 1 || !chosenOption(field, values))
      .map((field) => ({
        ...field,
        key: field.legend,
        options: field.options.map((option) => ({
          ...option,
          chosen: option === chosenOption(field, values),
          choose: () => choose(option),
        })),
      }));
    const inTheWay = obstacle(offer, table.seats);
    return {
      template: "setup",
      title: offer.title,
      fields: shown.filter((field) => !field.rare),
      rare: shown.filter((field) => field.rare),
      rules: screen.opener("menu", "showRules", game),
      obstacle: inTheWay,
      blocked: Boolean(inTheWay) || !settings || fields.some((field) => !chosenOption(field, values)),
      addBots: offer.bots && table.seats.length < offer.players[0] && (() => addBots(screen, offer.players[0])),
      async start() {
        if (starting) return;
        starting = true;
        await attempt(screen.api.post("/games", request));
        starting = false;
      },
    };
  });
}
