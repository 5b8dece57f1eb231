// Passes this machine's keyboard, scanner and game controllers on to a table that runs on it.

import { stored } from "../api.js";

// A scanner types faster than this, and nobody presses and lets go of a key so quickly.
const BURST_MS = 60;
const SHORTEST_UNENDED = 3;
const PAD_MS = 16;
const PAD_KEYS = 20;
const BUZZ = /054c.*(0002|1000)|buzz/i;
const ENDS = ["KEY_ENTER", "KEY_KPENTER", "KEY_TAB"];
const MODIFIER = /SHIFT|CTRL|ALT|CAPS/;
// These go on working the page.
const PAGE_KEYS = ["KEY_ENTER", "KEY_TAB", "KEY_SPACE"];
const SAME_NAME = /^(F1[3-9]|F2[0-4]|Minus|Equal|Semicolon|Backslash|Comma|Slash|Space|Enter|Tab|Backspace|CapsLock|Home|End|PageUp|PageDown|Insert|Delete)$/;
const NAMES = {
  Backquote: "GRAVE",
  BracketLeft: "LEFTBRACE",
  BracketRight: "RIGHTBRACE",
  Quote: "APOSTROPHE",
  Period: "DOT",
  IntlBackslash: "102ND",
  ShiftLeft: "LEFTSHIFT",
  ShiftRight: "RIGHTSHIFT",
  ControlLeft: "LEFTCTRL",
  ControlRight: "RIGHTCTRL",
  AltLeft: "LEFTALT",
  AltRight: "RIGHTALT",
  NumpadAdd: "KPPLUS",
  NumpadSubtract: "KPMINUS",
  NumpadMultiply: "KPASTERISK",
  NumpadDivide: "KPSLASH",
  NumpadDecimal: "KPDOT",
  NumpadEnter: "KPENTER",
};

/** Whether the owner has asked for keys to be buttons. A scan needs no asking. */
export const keysAreButtons = stored("keys");

function linuxName(code) {
  const [, kind, rest] = /^(Key|Digit|Arrow|Numpad(?=\d))(.+)$/.exec(code) ?? [];
  const name = NAMES[code] ?? (kind === "Numpad" ? `KP${rest}` : (rest ?? SAME_NAME.exec(code)?.[0]));
  return name && `KEY_${name.toUpperCase()}`;
}

function watchPads(send, announce) {
  const held = new Set();
  let told = "{}";
  let timer;
  function look() {
    const pads = keysAreButtons.get() ? Array.from(navigator.getGamepads()).filter(Boolean) : [];
    const kinds = Object.fromEntries(pads.map(({ index, id }) => [index, BUZZ.test(id) ? "buzz" : "pad"]));
    if (JSON.stringify(kinds) !== told) announce(kinds);
    told = JSON.stringify(kinds);
    for (const pad of pads) {
      pad.buttons.slice(0, PAD_KEYS).forEach(({ pressed }, at) => {
        const id = `${pad.index} ${at}`;
        if (pressed === held.has(id)) return;
        held[pressed ? "add" : "delete"](id);
        // The table forgets the pads when it restarts, or when another page closes.
        if (pressed) announce(kinds);
        // The table takes the first twenty of these for a Buzz! set's.
        send({ pad: pad.index, key: `BTN_TRIGGER_HAPPY${at + 1 + (kinds[pad.index] === "buzz" ? 0 : PAD_KEYS)}`, down: pressed });
      });
    }
  }
  addEventListener("gamepadconnected", () => (timer ??= setInterval(look, PAD_MS)));
  addEventListener("pagehide", () => {
    if (told !== "{}") announce({}, true);
    told = "{}";
  });
}

/** `api()` gives the page's client. Gives whether the table takes keys from here. */
export async function takeKeys(api) {
  if (!(await api().get("/hardware/keys")).allowed) return false;
  const held = new Set();
  let burst = [];
  let ended = false;
  let timer;
  let sending = Promise.resolve();
  let used = false;

  // A table that cannot be reached is already shown as offline.
  const inTurn = (call) => (sending = sending.then(call).catch(() => {}));
  const typed = () => burst.filter(([key, down]) => !down && !MODIFIER.test(key)).length;

  function send(event) {
    if (!keysAreButtons.get()) return;
    used = true;
    inTurn(() => api().put("/hardware/keys", event));
  }

  function press(key, down) {
    if (down === held.has(key) || MODIFIER.test(key) || PAGE_KEYS.includes(key)) return;
    held[down ? "add" : "delete"](key);
    send({ key, down });
  }

  function settle(isScan) {
    const keys = burst;
    burst = [];
    ended = false;
    clearTimeout(timer);
    if (isScan) inTurn(() => api().post("/hardware/keys/scan", { keys }));
    else for (const [key, down] of keys) press(key, down);
  }

  function hear(event) {
    const [key, down] = [linuxName(event.code), event.type === "keydown"];
    if (!key) return;
    if (!down && !burst.some(([other]) => other === key)) return press(key, false);
    if (down && (event.metaKey || event.target.closest?.("input, textarea, select"))) return;
    const shortcut = event.ctrlKey || event.altKey;
    if (typed() || (keysAreButtons.get() && !shortcut && !PAGE_KEYS.includes(key))) event.preventDefault();
    if (event.repeat) return;
    burst.push([key, down]);
    // The scan goes on until the keys stop, as a QR code may have line ends inside it.
    if (down && ENDS.includes(key) && typed()) ended = true;
    clearTimeout(timer);
    timer = setTimeout(() => settle(ended || typed() >= SHORTEST_UNENDED), BURST_MS);
  }

  /** Outlives the page. */
  const atOnce = (method, path, content) => fetch(`/api${path}`, { method, headers: api().headers, body: JSON.stringify(content), keepalive: true }).catch(() => {});

  function announce(pads, leaving) {
    if (leaving) atOnce("PUT", "/hardware/keys/pads", { pads });
    else inTurn(() => api().put("/hardware/keys/pads", { pads }));
  }

  /** A key that is let go in another window is never heard of. */
  function letGo() {
    held.clear();
    if (used) atOnce("DELETE", "/hardware/keys");
    used = false;
  }

  for (const type of ["keydown", "keyup"]) addEventListener(type, hear, true);
  for (const type of ["blur", "pagehide"]) addEventListener(type, letGo);
  watchPads(send, announce);
  return true;
}
