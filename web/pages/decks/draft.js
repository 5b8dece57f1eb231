// The card being edited. Nothing about it is kept, a scanned tag included, until it is saved.

import { attempt, choose, confirmed, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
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
      label: was && this.next() ? t("editor.save-next") : t("editor.save"),
      save: (card) => (this.instead ? this.instead(card) : this.save(card)),
      redraw: () => this.change(),
    });
  }

  get added() {
    return this.tags.filter((tag) => !this.was?.tags.includes(tag));
  }

  change(tags = this.tags) {
    this.tags = [...new Set(tags)];
    this.touched = true;
    this.editor.render();
  }

  hear(scan) {
    const { tag } = scan;
    const { deck, editor } = this;
    const left = deck.unsaved.has(scan.card);
    const owner = deck.find(scan.card) ?? (left ? { card: { id: scan.card } } : null);
    if (this.tags.includes(tag) || (owner?.card.id === this.id && !this.was?.tags.includes(tag))) {
      this.scanned = true;
      return editor.tell(t("editor.this-card", { card: this.id }));
    }
    if (owner && owner.card.id !== this.id) {
      if (!this.touched && (this.blank || this.scanned)) return editor.openScanned(scan);
      const card = owner.card.id;
      const vacant = this.blank && !left && deck.isBlank(owner) && owner.pile === this.pile;
      return this.ask(t("editor.taken-title", { card: cardName(owner) }), t("editor.taken-text"), [
        vacant && { label: t("editor.save-as", { card }), run: () => this.saveAs(owner) },
        this.touched && { label: t("editor.save-open", { card }), run: () => this.saveAndGoTo(scan) },
        { label: t(this.touched ? "editor.open-unsaved" : "editor.open", { card }), run: () => editor.openScanned(scan) },
      ]);
    }
    if (!this.touched && this.scanned && !this.blank) return editor.openScanned(scan);
    if (!this.tags.length) return this.change([tag]);
    this.ask(t("editor.another-title"), t("editor.another-text", { card: this.id, tag }), [
      { label: t("editor.next-card"), hint: t("editor.next-card-hint", { card: this.id }), run: () => this.saveAndGoTo(scan) },
      { label: t("editor.new-tag"), hint: t("editor.new-tag-hint"), run: () => this.change([tag]) },
      { label: t("editor.one-more-tag"), run: () => this.change([...this.tags, tag]) },
    ]);
  }

  ask(title, text, choices) {
    choose(title, choices.filter(Boolean), text);
  }

  /** The form gives up its card only by being submitted. */
  async submit(instead) {
    this.instead = instead;
    await this.form().submit();
    this.instead = null;
  }

  saveAndGoTo(scan) {
    this.submit(async (card) => (await this.edit(card)) && this.editor.openScanned(scan, t("editor.saved", { card: this.id })));
  }

  saveAs(was) {
    this.submit((card) => this.moveTo(was, card));
  }

  moveTo(was, like) {
    this.editor.open({ was, pile: this.pile, like, adding: this.added });
    this.editor.draft.form().submit();
  }

  async save(card) {
    const { editor } = this;
    if (this.blank && !this.touched) return say(t("editor.tap-first"), "refusal");
    if (!(await this.edit(card))) return;
    const news = t("editor.saved", { card: this.id });
    const next = this.was && this.next();
    if (next) editor.open({ was: next }, news);
    else editor.close(news);
  }

  /** The next card that needs what this one needed: describing, or else a tag. */
  next() {
    const { deck, id } = this;
    if (this.blank) return deck.spare(null, id) ?? deck.after(id, deck.isBlank);
    return !this.was.tags.length && deck.after(id, ({ tags }) => !tags.length);
  }

  /** With no card, it removes this one. */
  async edit(card) {
    try {
      await this.deck.edit(this.was ?? null, card && { pile: this.pile, card, tags: this.tags });
      this.touched = false;
      return true;
    } catch (error) {
      if (error.status === undefined) throw error;
      if (error.code === "changed") await this.resolveConflict(card);
      else say(error.said, "refusal");
    }
  }

  async resolveConflict(mine) {
    const { deck, editor, pile } = this;
    await attempt(deck.refresh());
    const theirs = deck.find(this.id);
    const elsewhere = () => this.moveTo(deck.spare(pile, this.id), mine);
    this.ask(t("editor.changed-title", { card: this.id }), t("editor.changed-text"), [
      mine && (this.blank || !theirs) && { label: t("editor.save-elsewhere"), run: elsewhere },
      theirs ? { label: t("editor.see-now", { card: this.id }), run: () => editor.open({ was: theirs }) } : { label: t("editor.back-to-deck"), run: () => editor.close() },
    ]);
  }

  async remove() {
    const sure = await confirmed(t("editor.remove-title", { card: cardName(this.was) }), t("editor.remove-text"), t("editor.remove"));
    if (sure && (await this.edit(null))) this.editor.close(t("editor.removed", { card: this.id }));
  }

  present() {
    const { deck, editor, pile, was } = this;
    const others = Object.keys(deck.piles).filter((each) => each !== pile);
    return {
      template: "card",
      key: this.id,
      title: deck.piles[pile].heading(this.id),
      form: this.form(),
      touch: () => (this.touched = true),
      tags: this.tags.map((tag) => ({
        key: tag,
        tag,
        drop: () => this.change(this.tags.filter((each) => each !== tag)),
      })),
      fresh: this.added.length > 0,
      scanned: this.scanned,
      typeTag: () =>
        askText(t("editor.type-tag"), { label: t("editor.tag-label"), yes: t("editor.add-it"), most: 256 }, (tag) => {
          this.change([...this.tags, tag]);
          return true;
        }),
      others: (this.blank && !this.scanned && !was?.tags.length ? others : []).map((other) => ({
        label: deck.piles[other].instead,
        run: () => editor.open({ was: deck.spare(other), pile: other, adding: this.added }),
      })),
      copy: !this.blank && (() => editor.open({ was: deck.spare(pile, this.id), pile, like: was.card }, t("editor.a-copy", { card: this.id }))),
      remove: was && (() => this.remove()),
    };
  }
}
