// Dialogs that ask for one line of text.

import { attempt, openDialog } from "../../lib/ui.js";
import { deckLink } from "./deck.js";

/** The dialog stays open until `take(text)` gives a true value. */
export function askText(title, { label, yes, most, text = "" }, take) {
  let busy = false;
  const dialog = openDialog(title, () => ({
    template: "question",
    label,
    yes,
    most,
    text,
    async submit(event) {
      if (busy) return;
      busy = true;
      if (await take(event.target.elements.answer.value.trim())) dialog.close();
      busy = false;
    },
  }));
  document.querySelector("dialog [name=answer]").focus();
}

/** Asks what to call a deck, has `make(name)` make it, and opens it. */
export function askName(title, text, make) {
  askText(title, { label: "The deck’s name", yes: "Make it", most: 60, text }, async (name) => {
    const made = await attempt(make(name));
    if (made) location.hash = deckLink(name);
    return made;
  });
}
