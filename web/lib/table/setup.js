// Choosing a game and its settings.

import { loadPart } from "../screen.js";
import { SEATS, attempt, seatColour } from "../ui.js";
import { t } from "../words.js";

/** With no `colour` to go by, a name is needed. */
function askName(screen, title, colour, seat) {
  const { backdrop } = screen.openDialog(title, ({ close }) => ({
    template: "seat-player",
    colour,
    submit: async (event) => (await attempt(seat(event.target.elements.player.value))) && close(),
  }));
  backdrop.querySelector("input")?.focus();
}

export function seatPlayer(screen, seat) {
  const colour = seatColour(seat);
  askName(screen, t("setup.who-sits", { colour }), colour, (name) => screen.api.post("/seats", { seat, name, phone: false }));
}

export function takeOver(screen, { seat, name }) {
  askName(screen, t("setup.who-takes-over", { name }), null, (name) => screen.api.put(`/seats/${seat}/bot`, { on: false, name }));
}

/** The option that the values agree with, or else the first. A field that is `asked` has none until that setting is given. */
function chosenOption({ options, asked }, values) {
  if (asked && !values[asked]) return null;
  const agrees = ({ set }) => Object.entries(set).every(([name, value]) => !(name in values) || values[name] === value);
  return options.find(agrees) ?? options[0];
}

const ARROWS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/** Until a question has been answered, arrows only go through its options. Space answers it. */
function moveFocus(event) {
  const step = ARROWS[event.key];
  if (!step) return;
  event.preventDefault();
  const radios = [...event.target.closest("fieldset").elements];
  radios[(radios.indexOf(event.target) + step + radios.length) % radios.length].focus();
}

function gameField(games, chosen) {
  const options = games.map(({ name, title }) => ({ label: title, set: { game: name } }));
  return { legend: t("setup.game"), options, compact: true, note: chosen.blurb };
}

function deckField(decks) {
  const options = decks.map(({ name, summary }) => ({ label: name, hint: summary, set: { deck: name } }));
  return { legend: t("setup.deck"), asked: "deck", options };
}

function obstacle({ title, players: [fewest, most], bots }, seats) {
  if (seats.length < fewest) return t("setup.too-few", { title, fewest, count: seats.length });
  if (seats.length > most) return t("setup.too-many", { title, most });
  return !bots && seats.some((each) => each.bot) ? t("setup.no-bots", { title }) : null;
}

async function addBots({ api, view }, wanted) {
  const { seats } = view.table;
  const free = SEATS.filter((seat) => !seats.some((each) => each.seat === seat));
  for (const seat of free.slice(0, wanted - seats.length)) await attempt(api.post("/seats", { seat, bot: true }));
}

async function removeBots({ api, view }) {
  for (const { seat } of view.table.seats.filter(({ bot }) => bot)) await attempt(api.delete(`/seats/${seat}`));
}

/** What one tap can do about the seating. */
function remedy(screen, { players: [fewest], bots }) {
  const { seats } = screen.view.table;
  if (bots) return seats.length < fewest && { label: t("setup.add-bots"), run: () => addBots(screen, fewest) };
  return seats.some(({ bot }) => bot) && { label: t("setup.remove-bots"), run: () => removeBots(screen) };
}

export async function setUp(screen) {
  let lobby = await screen.read("/lobby");
  if (!lobby) return;
  const seating = () => screen.view.table.seats.map((each) => each.seat).join();
  const opened = seating();
  const changes = {};
  let game = lobby.last;

  screen.openDialog(t("page.set-up"), (dialog) => {
    const { table } = screen.view;
    if (table.playing) queueMicrotask(dialog.close);
    // What is on offer depends on who is seated.
    if (seating() !== opened) lobby = screen.fetched("lobby", () => screen.api.get("/lobby"), `${opened} ${seating()}`) ?? lobby;
    const offer = lobby.games.find((each) => each.name === game);
    const values = { ...offer.settings, ...changes[game], game };
    const settings = screen.fetched(`${game}/settings`, async () => (await loadPart(game, "settings")) ?? (() => []));
    const decks = lobby.decks.filter((each) => each.game === game);
    const change = (set) => choose({ set });
    const fields = [
      gameField(lobby.games, offer),
      ...(settings?.({ values, table, options: offer.options, deck: deckField(decks), saved: offer.saved, change }) ?? []),
    ]
      // A field with a template of its own has one option, which is whatever has been typed into it.
      .map((field) => (field.template ? { own: field, rare: field.rare, options: [{ set: field.set ?? {} }] } : field))
      .filter((field) => field.options.length);
    const request = Object.assign({ ...values }, ...fields.map((field) => chosenOption(field, values)?.set));

    const choose = ({ set, also, remembered }) => {
      if (remembered) attempt(screen.api.put(`/lobby/${game}`, { ...set, ...also }));
      if (set.game) game = set.game;
      else changes[game] = { ...changes[game], ...set, ...also };
      dialog.render();
    };
    const shown = fields
      .filter((field) => field.own || field.options.length > 1 || !chosenOption(field, values))
      .map((field) => ({
        ...field,
        keyed: chosenOption(field, values) ? null : moveFocus,
        key: JSON.stringify(field.legend ?? [field.own.template, field.own.key]),
        options: field.options.map((option) => ({
          ...option,
          chosen: option === chosenOption(field, values),
          choose({ target }) {
            choose(option);
            // The fields that a first answer brings would otherwise be out of sight.
            if (!chosenOption(field, values)) target.closest("fieldset").scrollIntoView();
          },
        })),
      }));
    const inTheWay = obstacle(offer, table.seats);
    return {
      template: "setup",
      title: offer.title,
      fields: shown.filter((field) => !field.rare),
      rare: shown.filter((field) => field.rare),
      rules: screen.opener("lib/table/menu", "showRules", game),
      obstacle: inTheWay,
      blocked: Boolean(inTheWay) || !settings || fields.some((field) => !chosenOption(field, values)),
      remedy: remedy(screen, offer),
      start: () => attempt(screen.api.post("/games", request)),
    };
  });
}
