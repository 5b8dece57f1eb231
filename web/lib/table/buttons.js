// What a shared screen says about the players' keys: a buzzer's colours, and this machine's own keyboard.

import { once } from "../dom.js";
import { t } from "../words.js";
import { keysAreButtons, takeKeys } from "./keys.js";

// As they come on a buzzer, from the top.
const BUZZER = ["next", "probe", "process", "free", "doubler"];
const KEYBOARD = ["1 2 3 4 5", "6 7 8 9 0", "Q W E R T", "Y U I O P", "Z X C V B", "N M , . /"];

const keys = BUZZER.map((key) => ({ key, label: t(`buttons.key-${key}`), colour: t(`buttons.colour-${key}`), use: t(`buttons.use-${key}`) }));
let current;
const take = once(() => takeKeys(() => current.api));

function toggleKeyboard(screen) {
  if (keysAreButtons.get()) {
    keysAreButtons.forget();
  } else {
    keysAreButtons.set("on");
    const rows = KEYBOARD.map((row, at) => ({ seat: at + 1, name: t(`common.seat-${at + 1}`), caps: row.split(" ") }));
    const roles = ["next", "process", "probe", "free", "doubler"].map((key) => t(`buttons.key-${key}`));
    screen.openDialog(t("buttons.keyboard-title"), () => ({ template: "keyboard-keys", rows, roles }));
  }
  screen.render();
}

export function present({ table }, screen) {
  current = screen;
  const local = screen.fetched("keys", take);
  return {
    template: "buttons",
    buzzers: table.buzzers.length > 0 && (table.playing || !table.game) && keys,
    explain: () => void screen.openDialog(t("buttons.buzzer-title"), () => ({ template: "buzzer-keys", keys })),
    keyboard: local && !table.game && !table.buzzers.length,
    on: Boolean(keysAreButtons.get()),
    toggle: () => toggleKeyboard(screen),
  };
}
