// Dialogs, and the Back button. They are not opened as modal, which iOS 15 cannot do, and which would silence the board.

import { board } from "./board.js";
import { mount, refocus } from "./dom.js";
import { shieldLastTap } from "./taps.js";
import { t, worded } from "./words.js";

/** Those that are open, the top one last. */
export const dialogs = new Set();
const topDialog = () => [...dialogs].pop();

function coverTheRest() {
  const dialog = topDialog();
  for (const part of document.body.children) {
    const covered = Boolean(dialog) && part !== dialog.backdrop && part !== board && !part.matches(".shield, svg, template, script");
    part.toggleAttribute("inert", covered);
  }
  document.documentElement.classList.toggle("covered", Boolean(dialog));
}

/** `present(dialog)` gives `{template, ...data}`, and is asked again on each `dialog.render()`. */
export function openDialog(title, present) {
  const opener = document.activeElement;
  const backdrop = Object.assign(document.createElement("div"), { className: "backdrop" });
  const element = backdrop.appendChild(document.createElement("dialog"));
  const fill = mount(element, "dialog");
  let ended, typed;
  const dialog = {
    backdrop,
    render: () => dialogs.has(dialog) && fill({ title, close: dialog.close, body: present(dialog) }),
    close() {
      if (!dialogs.delete(dialog)) return;
      backdrop.remove();
      coverTheRest();
      if (opener.isConnected) opener.focus({ preventScroll: true });
      refocus(topDialog()?.backdrop);
      ended();
    },
    closed: new Promise((resolve) => (ended = resolve)),
    hasTyping: () => typed?.isConnected && typed.value,
    /** For Back or a tap outside, either of which may be a slip. */
    async dismiss() {
      if (!dialog.hasTyping() || (await confirmed(t("page.discard-title"), t("page.discard-text"), t("page.discard")))) dialog.close();
    },
  };
  element.setAttribute("open", "");
  element.setAttribute("role", "dialog");
  worded(title).then((text) => element.setAttribute("aria-label", text));
  element.addEventListener("input", ({ target, inputType }) => inputType && (typed = target));
  backdrop.addEventListener("click", ({ target }) => target === backdrop && dialog.dismiss());
  board.before(backdrop);
  dialogs.add(dialog);
  dialog.render();
  coverTheRest();
  element.querySelector("[data-refocus]").focus();
  shieldLastTap();
  catchBack();
  return dialog;
}

addEventListener("keydown", ({ key }) => key === "Escape" && topDialog()?.close());
// For browsers that do not know `inert`.
addEventListener("focusin", ({ target }) => target.closest?.("[inert]") && topDialog()?.backdrop.querySelector("[data-refocus]").focus());

/** Asks before something that is hard to take back. */
export async function confirmed(title, text, yes, open = openDialog) {
  let agreed = false;
  await open(title, ({ close }) => ({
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

/** The choice as a template needs it, where picking it also closes the dialog. */
export const closing = ({ close }, choice) => ({
  ...choice,
  pick() {
    close();
    choice.run();
  },
});

/** A dialog of buttons. Each choice has `label` and `run`, and may have `hint` and `icon`. */
export function choose(title, choices, text, open = openDialog) {
  return open(title, (dialog) => ({ template: "choices", text, choices: choices.map((choice) => closing(dialog, choice)) }));
}

// Back lands on a second history entry for the same address. It is left there, as going back by script
// would race with whatever a dialog's button opens next.

const catcher = () => (history.state?.catchesBack ? location.href : null);
let catching = catcher();
let onBack = null;

function catchBack() {
  // A frame shares its history with the page around it.
  if (!catcher() && window === top) history.pushState({ ...history.state, catchesBack: true }, "");
  catching = catcher();
}

/** Has Back call `handler` instead of leaving the page, until that is null again. */
export function takeBack(handler) {
  if (handler && !onBack) catchBack();
  onBack = handler;
}

addEventListener("popstate", () => {
  const caught = catching === location.href && !catcher();
  catching = catcher();
  if (!caught) return;
  if (!dialogs.size && !onBack) return history.back();
  catchBack();
  (topDialog()?.dismiss ?? onBack)();
});
