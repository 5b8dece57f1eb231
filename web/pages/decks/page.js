// The deck editor. The address says what is open: nothing, #deck=NAME, or #deck=NAME&card=ID.

import { Deck, deckLink, loadEditor } from "./deck.js";
import { Editor } from "./editor.js";
import { importSheet } from "./importing.js";
import { askName } from "./questions.js";
import { poll } from "../hardware/poll.js";
import { mount } from "../../lib/dom.js";
import { attempt, dialogs, enter } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const fill = mount(document.getElementById("page"), "decks");
/** Each deck's editor is kept, with any cards that are not saved yet. */
const editors = new Map();
let api, library, editor, reader;
let listening = true;
let visits = 0;

async function visit() {
  const mine = ++visits;
  const address = new URLSearchParams(location.hash.slice(1));
  const name = address.get("deck");
  const listed = (await attempt(api.get("/decks"))) ?? library;
  const deck = listed && name && (await attempt((editors.get(name)?.deck ?? new Deck(api, name)).open(listed.games)));
  if (mine !== visits) return;
  library = listed;
  if (deck && !editors.has(name)) editors.set(name, new Editor(deck, render));
  editor = deck ? Object.assign(editors.get(name), { library, news: [] }) : null;
  if (!deck) reader = null;
  editor?.goTo(address.get("card"));
  for (const dialog of dialogs) dialog.close();
  render();
  scrollTo(0, 0);
}

async function makeBlank(game, name) {
  return api.post("/decks", { name, source: (await loadEditor(game)).blankDeck, as_shipped: true });
}

function presentLibrary() {
  const stamp = ({ stored, shipped }) => (!shipped ? t("editor.yours") : stored ? t("editor.edited") : t("editor.shipped"));
  return {
    template: "library",
    games: Object.entries(library.games).map(([game, { title, editor }]) => ({
      title,
      decks: library.decks
        .filter((each) => each.game === game)
        .map((each) => ({ ...each, summary: each.said, key: each.name, href: deckLink(each.name), stamp: stamp(each) })),
      create: editor && (() => askName(t("editor.new-title"), "", (name) => makeBlank(game, name))),
    })),
    importSheet: () => importSheet(api),
  };
}

function presentReader() {
  const works = reader?.fitted && !reader.playing && !reader.problem;
  const excuse = t(reader?.playing ? "editor.reader-in-game" : "editor.reader-broken");
  return {
    works,
    listening: works && listening,
    excuse: reader?.fitted && !works ? excuse : "",
    listen({ target }) {
      listening = target.checked;
      render();
    },
  };
}

function render() {
  fill({ body: editor ? { ...editor.present(), ...presentReader() } : library && presentLibrary() });
}

/** Only a scan made while this page is on show, and asking nothing else, is offered for a card. */
async function askReader() {
  if (!editor?.deck.piles) return true;
  const [before, now] = [reader, await api.get("/hardware/scan")];
  reader = now;
  if (JSON.stringify(before) !== JSON.stringify(now)) render();
  if (before && listening && !dialogs.size) {
    if (now.number > before.number && now.tag) await editor?.hear(now);
    else if (now.doubt?.number > before.doubt?.number && now.doubt.tag) await editor?.hear({ ...now.doubt, doubtful: true });
  }
  return now.fitted && !now.playing;
}

document.addEventListener("visibilitychange", () => (reader = null));
addEventListener("beforeunload", (event) => [...editors.values()].some((each) => each.hasUnsaved) && event.preventDefault());

enter().then(async (client) => {
  api = client;
  addEventListener("hashchange", visit);
  await visit();
  poll(askReader, () => {
    reader = null;
    render();
  });
});
