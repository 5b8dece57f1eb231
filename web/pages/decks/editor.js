// An open deck: its cards, the one being edited, and where a scan leads.

import { attempt, confirmed, say } from "../../lib/ui.js";
import { t, worded } from "../../lib/words.js";
import { deckLink, deckPath } from "./deck.js";
import { Draft } from "./draft.js";
import { download, print } from "./files.js";
import { askName } from "./questions.js";

/** Where storage is blocked, the entry also holds the table code. */
const entryState = () => ({ ...history.state, catchesBack: false });

export class Editor {
  draft = null;
  news = [];
  /** A new tag with no blank card to go to, which waits for its card to be tapped. */
  #loose = null;

  constructor(deck, render) {
    Object.assign(this, { deck, render });
  }

  /** Follows the address, so that the browser's Back leaves a card. What was entered for it waits there. */
  goTo(id) {
    if (this.draft?.touched) this.deck.unsaved.set(this.draft.id, this.draft);
    const was = this.deck.piles && this.deck.find(id);
    this.draft = this.deck.unsaved.get(id) ?? (was ? new Draft(this, { was, adding: this.#loose ? [this.#loose] : [] }) : null);
    this.deck.unsaved.delete(id);
    this.#loose = null;
  }

  get hasUnsaved() {
    return Boolean(this.draft?.touched || this.deck.unsaved.size);
  }

  open(options, ...news) {
    const fresh = new Draft(this, options);
    // The draft of a card that is not in the deck yet has no place in the list, so adding a card leads back to it.
    const left = [...this.deck.unsaved.values()].find(({ id, was, pile }) => (fresh.was ? id === fresh.id : !was && pile === fresh.pile));
    this.show((!fresh.touched && left) || fresh, news);
  }

  show(draft, news) {
    const step = this.draft ? "replaceState" : "pushState";
    this.draft = draft;
    this.deck.unsaved.delete(draft.id);
    history[step](entryState(), "", deckLink(this.deck.name, this.draft.id));
    this.arrive(news);
  }

  close(...news) {
    this.draft = null;
    history.replaceState(entryState(), "", deckLink(this.deck.name));
    this.arrive(news);
  }

  arrive(news) {
    this.tell(...news);
    scrollTo(0, 0);
  }

  tell(...news) {
    this.news = news;
    this.render();
  }

  /** A `doubtful` scan may be a reader's chatter, so it counts only if the deck knows it. */
  async hear({ tag, doubtful }) {
    const scan = { tag, card: await this.deck.scanned(tag) };
    if (doubtful && !scan.card) return;
    if (this.draft) this.draft.hear(scan);
    else this.openScanned(scan);
  }

  openScanned({ tag, card }, ...news) {
    const { deck, draft } = this;
    const known = deck.find(card);
    const left = deck.unsaved.get(card);
    const spare = deck.spare(draft?.pile, draft?.id) ?? deck.spare();
    this.#loose = left || known || spare ? null : tag;
    if (left) this.show(left, [...news, t("editor.tag-is-on", { card })]);
    else if (known) this.open({ was: known, scanned: true }, ...news, t("editor.tag-is-on", { card }));
    else if (spare) this.open({ was: spare, adding: [tag] }, ...news);
    else this.close(...news);
  }

  async discard({ shipped }) {
    const { name, api } = this.deck;
    const verb = shipped ? "reset" : "delete";
    if (!(await confirmed(t(`editor.${verb}-title`, { name }), t(`editor.${verb}-text`), t(`editor.${verb}`)))) return;
    if (!(await attempt(api.delete(deckPath(name))))) return;
    this.deck.unsaved.clear();
    location.hash = "";
    say(t(`editor.${verb}-done`, { name }));
  }

  piles() {
    const { deck } = this;
    return Object.entries(deck.piles).map(([key, { title, add, glance, nameOf = (card) => card.name }]) => ({
      key,
      title,
      addLabel: add,
      add: () => {
        this.open({ pile: key, adding: this.#loose ? [this.#loose] : [] });
        this.#loose = null;
      },
      cards: deck.cards
        .filter(({ pile }) => pile === key)
        .map((entry) => ({
          key: entry.card.id,
          name: !deck.isBlank(entry) && nameOf(entry.card),
          unsaved: this.deck.unsaved.has(entry.card.id),
          href: deckLink(deck.name, entry.card.id),
          tagged: entry.tags.length,
          blank: deck.isBlank(entry),
          glance: !deck.isBlank(entry) && glance(entry.card),
        })),
    }));
  }

  present() {
    const { deck, library } = this;
    const blanks = deck.piles ? deck.cards.filter(deck.isBlank) : [];
    const shared = {
      deckName: deck.name,
      home: deckLink(deck.name),
      news: this.news,
      all: deck.cards.length,
      described: deck.cards.length - blanks.length,
      tagCount: deck.cards.filter(({ tags }) => tags.length).length,
    };
    if (this.draft) return { ...shared, ...this.draft.present() };
    const listing = library.decks.find(({ name }) => name === deck.name);
    const copy = (name) => deck.api.post("/decks", { name, source: deck.name });
    return {
      ...shared,
      template: "deck",
      key: deck.name,
      game: library.games[deck.game].title,
      summary: deck.summary,
      piles: deck.piles && this.piles(),
      next: blanks.length > 0 && (() => this.open({ was: deck.spare() ?? blanks[0] })),
      loose: this.#loose,
      forget: () => {
        this.#loose = null;
        this.render();
      },
      exportSheet: () => download(deck, "sheet.csv"),
      print: () => print(deck, library.label_sheets),
      copy: async () => askName(t("editor.copy-title"), await worded(t("editor.copy-name", { name: deck.name })), copy),
      discard: (listing?.stored || deck.edited) && (() => this.discard(listing)),
      discardLabel: t(listing?.shipped ? "editor.reset" : "editor.delete"),
    };
  }
}
