// What every page shares: seats, toasts, dialogs and the way in.

import { client, tableCode } from "./api.js";
import { load, loadIcons, loadTemplates, mount, refocus } from "./dom.js";
import { loadArea, loadAreasIn, worded } from "./words.js";

export const SEAT_NAMES = { 1: "Red", 2: "Blue", 3: "Yellow", 4: "Green", 5: "Pink", 6: "White" };
export const SEATS = [1, 2, 3, 4, 5, 6];

export const ready = Promise.all([loadIcons(), loadTemplates("/web/lib/ui.html"), loadArea("common"), loadAreasIn(document.body.innerHTML)]);

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

const toasts = document.body.appendChild(Object.assign(document.createElement("div"), { className: "toasts" }));
toasts.setAttribute("aria-live", "polite");

export const hushToasts = () => toasts.replaceChildren();

/** Shows a sentence for a moment. `kind` is "news" or "refusal". */
export async function say(message, kind = "news") {
  const text = await worded(message);
  const toast = Object.assign(document.createElement("p"), { className: `toast ${kind}`, textContent: text });
  // Behind a dialog it would be neither seen nor spoken.
  [...document.querySelectorAll(".toasts")].at(-1).replaceChildren(toast);
  setTimeout(() => toast.remove(), 3500 + 40 * text.length);
}

/** Waits for a call, and shows its refusal if there is one. Gives its answer, or else undefined. */
export async function attempt(call) {
  try {
    return await call;
  } catch (error) {
    if (error.status === undefined) throw error;
    // A second tap finds that the first has moved the table on, which is no news.
    if (error.code !== "stale") say(error.said, "refusal");
  }
}

export const dialogs = new Set();

/** A modal dialog. `present(dialog)` gives `{template, ...data}`, and is asked again on each `dialog.render()`. */
export function openDialog(title, present) {
  const element = document.body.appendChild(document.createElement("dialog"));
  const fill = mount(element, "dialog");
  const dialog = {
    render: () => fill({ title, close: dialog.close, body: present(dialog) }),
    close() {
      dialogs.delete(dialog);
      element.close();
      element.remove();
      refocus();
    },
    closed: new Promise((resolve) => element.addEventListener("close", resolve)),
  };
  worded(title).then((text) => element.setAttribute("aria-label", text));
  element.addEventListener("close", dialog.close);
  element.addEventListener("click", (event) => event.target === element && dialog.close());
  dialogs.add(dialog);
  dialog.render();
  element.showModal();
  return dialog;
}

/** Asks before something that is hard to take back. */
export async function confirmed(title, text, yes) {
  let agreed = false;
  await openDialog(title, ({ close }) => ({
    template: "confirm",
    text,
    yes,
    close,
    agree() {
      agreed = true;
      close();
    },
  })).closed;
  return agreed;
}

/** A dialog of buttons. Each choice has `label` and `run`, and may have `hint` and `icon`. */
export function choose(title, choices, text) {
  return openDialog(title, ({ close }) => ({
    template: "choices",
    text,
    choices: choices.map((choice) => ({
      ...choice,
      pick() {
        close();
        choice.run();
      },
    })),
  }));
}

/** A client with the table code, which is asked for if this browser has none that works. */
export async function enter() {
  for (let code; (code = tableCode.get()); ) {
    const api = client(code);
    const error = await api.get("/view").then(() => null, (error) => error);
    if (error?.status !== 401) return ready.then(() => api);
    // It may have been renewed from this browser in the meantime.
    if (tableCode.get() === code) tableCode.forget();
  }
  const [door] = await Promise.all([load("/web/lib/table/door"), ready]);
  return door.askForCode();
}
