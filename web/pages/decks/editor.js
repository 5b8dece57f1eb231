// An open deck: its cards, the one being edited, and where a scan leads.

import { attempt, confirmed, say } from "../../lib/ui.js";
import { deckLink, deckPath } from "./deck.js";
import { Draft } from "./draft.js";
import { download, print } from "./files.js";
import { askName } from "./questions.js";

export class Editor {
  draft = null;
  news = "";
  /** A new tag with no blank card to go to, which waits for its card to be tapped. */
  #loose = null;

  constructor(deck, shelf, render) {
    Object.assign(this, { deck, shelf, render });
  }

  /** Follows the address, so that the browser's Back leaves a card. */
  goTo(id) {
    const was = this.deck.piles && this.deck.find(id);
    this.draft = was ? new Draft(this, { was, adding: this.#loose ? [this.#loose] : [] }) : null;
    this.#loose = null;
  }

  open(options, news = "") {
    const step = this.draft ? "replaceState" : "pushState";
    this.draft = new Draft(this, options);
    history[step](null, "", deckLink(this.deck.name, this.draft.id));
    this.#arrive(news);
  }

  close(news = "") {
    this.draft = null;
    history.replaceState(null, "", deckLink(this.deck.name));
    this.#arrive(news);
  }

  #arrive(news) {
    this.tell(news);
    scrollTo(0, 0);
  }

  tell(news) {
    this.news = news;
    this.render();
  }

  async hear(tag) {
    // Another phone may have used the tag since.
    await this.deck.refresh();
    if (this.draft) this.draft.hear(tag);
    else this.openScanned(tag);
  }

  openScanned(tag, news = "") {
    const { deck, draft } = this;
    const known = deck.find(deck.codes.get(tag));
    const spare = deck.spare(draft?.pile, draft?.id) ?? deck.spare();
    this.#loose = known || spare ? null : tag;
    if (known) this.open({ was: known, scanned: true }, `${news} That tag is on ${known.card.id}.`);
    else if (spare) this.open({ was: spare, adding: [tag] }, news);
    else this.close(news);
  }

  async #discard({ shipped }) {
    const { name, api } = this.deck;
    const [verb, loss] = shipped
      ? ["Reset", "It goes back to how it came, and every card and tag entered in it is lost."]
      : ["Delete", "Its cards and tags are lost."];
    if (!(await confirmed(`${verb} ${name}?`, `${loss} Export it first if you may want it back. Past games keep their cards.`, verb))) return;
    if (!(await attempt(api.delete(deckPath(name))))) return;
    location.hash = "";
    say(`${name} is ${shipped ? "reset" : "deleted"}.`);
  }

  #piles() {
    const { deck } = this;
    return Object.entries(deck.piles).map(([key, { title, one, glance }]) => ({
      key,
      title,
      one,
      add: () => {
        this.open({ pile: key, adding: this.#loose ? [this.#loose] : [] });
        this.#loose = null;
      },
      cards: deck.cards
        .filter(({ pile }) => pile === key)
        .map((entry) => ({
          key: entry.card.id,
          name: entry.card.name,
          href: deckLink(deck.name, entry.card.id),
          tagged: entry.tags.length,
          blank: deck.isBlank(entry),
          glance: !deck.isBlank(entry) && glance(entry.card),
        })),
    }));
  }

  present() {
    const { deck, shelf } = this;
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
    const listing = shelf.decks.find(({ name }) => name === deck.name);
    const copy = (name) => deck.api.post("/decks", { name, source: deck.name });
    return {
      ...shared,
      template: "deck",
      key: deck.name,
      game: shelf.games[deck.game].title,
      summary: deck.summary,
      piles: deck.piles && this.#piles(),
      next: blanks.length > 0 && (() => this.open({ was: deck.spare() ?? blanks[0] })),
      loose: this.#loose,
      forget: () => {
        this.#loose = null;
        this.render();
      },
      exportSheet: () => download(deck, "sheet.csv"),
      print: () => print(deck, shelf.label_sheets),
      copy: () => askName("Copy the deck", `${deck.name} copy`, copy),
      discard: (listing?.stored || deck.edited) && (() => this.#discard(listing)),
      discardLabel: listing?.shipped ? "Reset" : "Delete",
    };
  }
}
