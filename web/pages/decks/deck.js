// One deck as this phone last saw it, with its game's part of the editor if there is one.

import { load } from "../../lib/dom.js";
import { t } from "../../lib/words.js";

export const deckPath = (name) => `/decks/${encodeURIComponent(name)}`;
export const deckLink = (deck, card) => `#${new URLSearchParams(card ? { deck, card } : { deck })}`;

export async function loadEditor(game) {
  const part = await load(`/web/games/${game}/editor`);
  await part.ready;
  return part;
}

export class Deck {
  /** Cards that were left half edited, by id. */
  unsaved = new Map();

  constructor(api, name) {
    Object.assign(this, { api, name });
  }

  async open(games) {
    await this.refresh();
    this.piles = games[this.game].editor ? (await loadEditor(this.game)).piles : null;
    return this;
  }

  async refresh() {
    this.take(await this.api.get(deckPath(this.name)));
  }

  /** The id of the card that a scan stands for. It asks the table, as another phone may have used the tag since. */
  async scanned(scan) {
    const answer = await this.api.get(`${deckPath(this.name)}?${new URLSearchParams({ scan })}`);
    this.take(answer);
    return answer.scanned ?? [...this.unsaved.values()].find(({ tags }) => tags.includes(scan))?.id;
  }

  /** Saves one card. `was` is how it stood when its editing began. */
  async edit(was, now) {
    this.take(await this.api.post(`${deckPath(this.name)}/edits`, { was, now }));
    this.edited = true;
  }

  take({ game, said: summary, cards, codes }) {
    Object.assign(this, { game, summary, cards, codes: new Map(Object.entries(codes)) });
  }

  find = (id) => this.cards.find(({ card }) => card.id === id);
  isBlank = ({ pile, card }) => this.piles[pile].isBlank(card);

  /** The first card that is wanted, going round the deck from the one after this id. */
  after(id, wanted) {
    const at = this.cards.findIndex(({ card }) => card.id === id);
    return [...this.cards.slice(at + 1), ...this.cards.slice(0, Math.max(at, 0))].find(wanted);
  }

  /** A blank card with a tag or a draft is already some piece of cardboard, so it is no place for another. */
  spare = (pile, after) => this.after(after, (each) => (!pile || each.pile === pile) && this.isBlank(each) && !each.tags.length && !this.unsaved.has(each.card.id));

  freshId(pile) {
    for (let number = this.cards.filter((each) => each.pile === pile).length + 1; ; number++) {
      const id = this.piles[pile].letter + String(number).padStart(2, "0");
      if (!this.codes.has(id) && !this.unsaved.has(id)) return id;
    }
  }
}

export const cardName = ({ card }) => (card.name ? t("editor.named-card", { card: card.id, name: card.name }) : card.id);
