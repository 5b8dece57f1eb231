// The deck editor. The address says what is open: nothing, #deck=NAME, or #deck=NAME&card=ID.

import { Deck, deckLink, loadEditor } from "./deck.js";
import { Editor } from "./editor.js";
import { importSheet } from "./files.js";
import { askName } from "./questions.js";
import { poll } from "../hardware/poll.js";
import { mount } from "../../lib/dom.js";
import { attempt, dialogs, enter } from "../../lib/ui.js";

const api = await enter();
const fill = mount(document.getElementById("page"), "decks");
let shelf, editor, reader;
let listening = true;
let visits = 0;

async function visit() {
  const mine = ++visits;
  const address = new URLSearchParams(location.hash.slice(1));
  const name = address.get("deck");
  const listed = (await attempt(api.get("/decks"))) ?? shelf;
  const deck = listed && name && (await attempt(Deck.open(api, name, listed.games)));
  if (mine !== visits) return;
  shelf = listed;
  if (!deck) editor = reader = null;
  else if (editor?.deck.name === name) Object.assign(editor, { deck, shelf, news: "" });
  else editor = new Editor(deck, shelf, render);
  editor?.goTo(address.get("card"));
  for (const dialog of dialogs) dialog.close();
  render();
  scrollTo(0, 0);
}

async function makeBlank(game, name) {
  return api.post("/decks", { name, source: (await loadEditor(game)).blankDeck, as_shipped: true });
}

function presentShelf() {
  const stamp = ({ stored, shipped }) => (!shipped ? "Yours" : stored ? "Edited" : "Shipped");
  return {
    template: "shelf",
    games: Object.entries(shelf.games).map(([game, { title, editor }]) => ({
      title,
      decks: shelf.decks
        .filter((each) => each.game === game)
        .map((each) => ({ ...each, key: each.name, href: deckLink(each.name), stamp: stamp(each) })),
      create: editor && (() => askName("A new blank deck", "", (name) => makeBlank(game, name))),
    })),
    importSheet: () => importSheet(api),
  };
}

function presentReader() {
  const works = reader?.fitted && !reader.playing && !reader.problem;
  const excuse = reader?.playing ? "A game has the reader" : "The reader is not working";
  return {
    works,
    listening: works && listening,
    excuse: reader?.fitted && !works ? `${excuse}, but cards can be entered without it.` : "",
    listen({ target }) {
      listening = target.checked;
      render();
    },
  };
}

function render() {
  fill({ body: editor ? { ...editor.present(), ...presentReader() } : shelf && presentShelf() });
}

/** Only a scan made while this page is on show, and asking nothing else, is offered for a card. */
async function askReader() {
  if (!editor?.deck.piles) return true;
  const [before, now] = [reader, await api.get("/hardware/scan")];
  reader = now;
  if (JSON.stringify(before) !== JSON.stringify(now)) render();
  if (before && now.number > before.number && now.tag && listening && !dialogs.size) await editor?.hear(now.tag);
  return now.fitted && !now.playing;
}

document.addEventListener("visibilitychange", () => (reader = null));
addEventListener("hashchange", visit);
await visit();
poll(askReader, () => {
  reader = null;
  render();
});
