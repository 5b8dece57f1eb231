// The card being edited. Nothing about it is kept, a scanned tag included, until it is saved.

import { attempt, capital, choose, confirmed, say } from "../../lib/ui.js";
import { cardName } from "./deck.js";
import { askText } from "./questions.js";

export class Draft {
  /** `was` is the saved card, or undefined for a new one. `like` is a card to start from, and `adding` holds new tags. */
  constructor(editor, { was, pile = was.pile, like, adding = [], scanned = false }) {
    const { deck } = editor;
    Object.assign(this, { editor, deck, was, pile, scanned });
    this.id = was?.card.id ?? deck.freshId(pile);
    this.blank = !was || deck.isBlank(was);
    this.tags = [...(was?.tags ?? []), ...adding];
    this.touched = Boolean(like || adding.length);
    this.form = deck.piles[pile].form({
      card: { ...(like ?? was?.card), id: this.id },
      label: was && this.#next() ? "Save and next" : "Save",
      save: (card) => (this.#instead ? this.#instead(card) : this.#save(card)),
      redraw: () => this.#change(),
    });
  }

  #instead = null;

  get #added() {
    return this.tags.filter((tag) => !this.was?.tags.includes(tag));
  }

  #change(tags = this.tags) {
    this.tags = [...new Set(tags)];
    this.touched = true;
    this.editor.render();
  }

  hear(tag) {
    const { deck, editor } = this;
    const owner = deck.find(deck.codes.get(tag));
    if (this.tags.includes(tag) || (owner?.card.id === this.id && !this.was?.tags.includes(tag))) {
      this.scanned = true;
      return editor.tell(`That is this card, ${this.id}.`);
    }
    if (owner && owner.card.id !== this.id) {
      if (!this.touched && (this.blank || this.scanned)) return editor.openScanned(tag);
      const vacant = this.blank && deck.isBlank(owner) && owner.pile === this.pile;
      return this.#ask(`That tag is on ${cardName(owner)}`, "A tag can be on only one card. To move it here, take it off that card first.", [
        vacant && { label: `Save this as ${owner.card.id}`, run: () => this.#saveAs(owner) },
        this.touched && { label: `Save this, and open ${owner.card.id}`, run: () => this.#saveAndGoTo(tag) },
        { label: `Open ${owner.card.id}${this.touched ? " without saving" : ""}`, run: () => editor.openScanned(tag) },
      ]);
    }
    if (!this.touched && this.scanned && !this.blank) return editor.openScanned(tag);
    if (!this.tags.length) return this.#change([tag]);
    this.#ask("Another tag was read", `${this.id} has a tag already. What is ${tag}?`, [
      { label: "The next card", hint: `Saves ${this.id} first.`, run: () => this.#saveAndGoTo(tag) },
      { label: "This card’s new tag", hint: "In place of what it has.", run: () => this.#change([tag]) },
      { label: "One more tag for this card", run: () => this.#change([...this.tags, tag]) },
    ]);
  }

  #ask(title, text, choices) {
    choose(title, choices.filter(Boolean), text);
  }

  /** The form gives up its card only by being submitted. */
  async #submit(instead) {
    this.#instead = instead;
    await this.form().submit();
    this.#instead = null;
  }

  #saveAndGoTo(tag) {
    this.#submit(async (card) => (await this.#edit(card)) && this.editor.openScanned(tag, `${this.id} is saved.`));
  }

  #saveAs(was) {
    this.#submit((card) => this.#moveTo(was, card));
  }

  #moveTo(was, like) {
    this.editor.open({ was, pile: this.pile, like, adding: this.#added });
    this.editor.draft.form().submit();
  }

  async #save(card) {
    const { editor } = this;
    // A double tap would otherwise pass over the next card.
    if (this.blank && !this.touched) return say("Tap what the card shows first.", "refusal");
    if (!(await this.#edit(card))) return;
    const news = `${this.id} is saved.`;
    const next = this.was && this.#next();
    if (next) editor.open({ was: next }, news);
    else editor.close(news);
  }

  /** The next card that needs what this one needed: describing, or else a tag. */
  #next() {
    const { deck, id } = this;
    if (this.blank) return deck.spare(null, id) ?? deck.after(id, deck.isBlank);
    return !this.was.tags.length && deck.after(id, ({ tags }) => !tags.length);
  }

  /** With no card, it removes this one. */
  async #edit(card) {
    try {
      await this.deck.edit(this.was ?? null, card && { pile: this.pile, card, tags: this.tags });
      return true;
    } catch (error) {
      if (error.status === undefined) throw error;
      if (error.code === "changed") await this.#outrun(card);
      else say(error.message, "refusal");
    }
  }

  async #outrun(mine) {
    const { deck, editor, pile } = this;
    await attempt(deck.refresh());
    const theirs = deck.find(this.id);
    const elsewhere = () => this.#moveTo(deck.spare(pile, this.id), mine);
    this.#ask(`${this.id} has changed meanwhile`, "Another phone or a game got there first, so yours was not saved.", [
      mine && (this.blank || !theirs) && { label: "Save mine as another card", run: elsewhere },
      theirs ? { label: `See ${this.id} as it is now`, run: () => editor.open({ was: theirs }) } : { label: "Back to the deck", run: () => editor.close() },
    ]);
  }

  async #remove() {
    const sure = await confirmed(`Remove ${cardName(this.was)}?`, "It leaves the deck, with its tags. Games already begun keep it.", "Remove");
    if (sure && (await this.#edit(null))) this.editor.close(`${this.id} is removed.`);
  }

  present() {
    const { deck, editor, pile, was } = this;
    const others = Object.keys(deck.piles).filter((each) => each !== pile);
    return {
      template: "card",
      key: this.id,
      title: `${capital(deck.piles[pile].one.split(" ").at(-1))} ${this.id}`,
      form: this.form(),
      touch: () => (this.touched = true),
      tags: this.tags.map((tag) => ({
        key: tag,
        tag,
        drop: () => this.#change(this.tags.filter((each) => each !== tag)),
      })),
      fresh: this.#added.length > 0,
      scanned: this.scanned,
      typeTag: () =>
        askText("Type a tag", { label: "What the reader sends for this card", yes: "Add it", most: 256 }, (tag) => {
          this.#change([...this.tags, tag]);
          return true;
        }),
      others: (this.blank && !this.scanned && !was?.tags.length ? others : []).map((other) => ({
        label: `It’s ${deck.piles[other].one}`,
        run: () => editor.open({ was: deck.spare(other), pile: other, adding: this.#added }),
      })),
      copy: !this.blank && (() => editor.open({ was: deck.spare(pile, this.id), pile, like: was.card }, `A copy of ${this.id}, not saved yet.`)),
      remove: was && (() => this.#remove()),
    };
  }
}
