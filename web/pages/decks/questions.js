// Dialogs that ask for one line of text.

import { attempt, openDialog } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { deckLink } from "./deck.js";

/** The dialog stays open until `take(text)` gives a true value. */
export function askText(title, { label, yes, most, text = "" }, take) {
  const dialog = openDialog(title, () => ({
    template: "question",
    label,
    yes,
    most,
    text,
    async submit(event) {
      if (await take(event.target.elements.answer.value.trim())) dialog.close();
    },
  }));
  document.querySelector("[name=answer]").focus();
}

/** Asks what to call a deck, has `make(name)` make it, and opens it. */
export function askName(title, text, make) {
  askText(title, { label: t("editor.deck-name"), yes: t("editor.make-it"), most: 60, text }, async (name) => {
    const made = await attempt(make(name));
    if (made) location.hash = deckLink(name);
    return made;
  });
}
