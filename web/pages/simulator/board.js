// The far ends of the buttons and the strip.

import { pause } from "../../lib/api.js";
import { SEATS, attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { segmentName } from "../hardware/names.js";

const KEYS = ["process", "probe", "free"];
const SLOTS = ["A", "B", "C", "D", "E"];
const BUZZ_PORT = "1-1.2";
// A buzzer's keys from the top, each with its place in the kernel's order.
const BUZZER = { next: [1, "#e8202a"], probe: [5, "#2f7df6"], process: [4, "#ff8a1e"], free: [3, "#2fbf4f"], doubler: [2, "#ffe21f"] };
const FRAME_MS = 70;
const RETRY_MS = 1000;
// Longer than the table's debouncing, so that even the quickest click is a press.
const DOWN_MS = 25;
const UP_MS = 45;
// An LED at 30% is bright, and the same numbers on a screen are nearly black.
const USUAL_PEAK = 76;
const GAMMA = 0.6;

function pixel(colour, peak) {
  const channels = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  const top = Math.max(...channels);
  const gain = top && (255 * (top / peak) ** GAMMA) / top;
  return { colour, lit: top > 0, glow: `rgb(${channels.map((each) => Math.round(each * gain)).join(" ")})` };
}

function segmentsOf({ pixels, segments, reversed }) {
  const peak = Math.max(USUAL_PEAK, ...pixels.flatMap((colour) => colour.match(/\w\w/g).map((hex) => parseInt(hex, 16))));
  return Object.fromEntries(
    Object.entries(segments).map(([name, [first, count]]) => {
      const run = pixels.slice(first, first + count).map((colour) => pixel(colour, peak));
      return [name, reversed.includes(name) ? run.reverse() : run];
    }),
  );
}

/** An id is a wired button's name, or "buzzer", its number and its key. */
function edge(id, down) {
  const [, buzzer, key] = /^buzzer(\d)-(\w+)$/.exec(id) ?? [];
  if (!buzzer) return [`/simulator/buttons/${id}`, { down }];
  return [`/simulator/usb/${BUZZ_PORT}`, { key: `BTN_TRIGGER_HAPPY${5 * (buzzer - 1) + BUZZER[key][0]}`, down }];
}

export function board(screen) {
  const { api } = screen;
  const down = new Set();
  const latched = new Set();
  let edges = Promise.resolve();
  let segments = {};
  let lamps = [];
  let running = true;

  function drive(id, pressed) {
    if (down.has(id) === pressed) return;
    down[pressed ? "add" : "delete"](id);
    if (!pressed) latched.delete(id);
    edges = edges.then(() => attempt(api.put(...edge(id, pressed)))).then(() => pause(pressed ? DOWN_MS : UP_MS));
    screen.render();
  }

  function key(id, label, face) {
    const onKey = (pressed) => (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      drive(id, pressed);
    };
    return {
      id,
      label,
      ...face,
      down: down.has(id),
      grab(event) {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        drive(id, true);
      },
      release: () => latched.has(id) || drive(id, false),
      keyDown: onKey(true),
      keyUp: onKey(false),
      // A screen reader clicks with neither a pointer nor a key.
      click: (event) => event.detail === 0 && [true, false].forEach((pressed) => drive(id, pressed)),
      ignore: (event) => event.preventDefault(),
    };
  }

  const lights = (segment, from, to) => ({ segment, pixels: segments[segment]?.slice(from, to) ?? [] });

  function pod(seat, { seats }) {
    const segment = `seat${seat}`;
    const held = `${segment}-probe`;
    const colour = t(`common.seat-${seat}`);
    return {
      seat,
      colour,
      name: seats.find((each) => each.seat === seat)?.name ?? t("simulator.empty"),
      ...lights(segment, 0, 1),
      keys: KEYS.map((name, place) => ({
        ...key(`${segment}-${name}`, t(`simulator.key-${name}`, { colour }), { icon: name }),
        ...lights(segment, 1 + 3 * place, 4 + 3 * place),
      })),
      latched: latched.has(held),
      latch() {
        const holding = !latched.has(held);
        if (holding) latched.add(held);
        drive(held, holding);
      },
    };
  }

  const buzzer = (seat) => ({
    seat,
    lit: lamps.includes(seat),
    keys: Object.entries(BUZZER).map(([name, [, colour]]) => ({
      ...key(`buzzer${seat}-${name}`, t("simulator.buzzer-key", { seat, key: t(`buttons.key-${name}`) }), { icon: name !== "next" && name }),
      colour,
    })),
  });

  // Letting go of a key is enough to plug a simulated device in.
  const plug = (plugged) => attempt(plugged ? api.delete(`/simulator/usb/${BUZZ_PORT}`) : api.put(...edge("buzzer1-next", false)));

  async function watchLamps() {
    while (running) {
      const usb = !document.hidden && screen.view?.table.buzzers.length && (await api.get("/simulator/usb").catch(() => null));
      const now = usb?.[BUZZ_PORT]?.lamps ?? [];
      if (now.join() !== lamps.join()) {
        lamps = now;
        screen.render();
      }
      await pause(FRAME_MS);
    }
  }

  async function watchStrip() {
    let last;
    while (running) {
      const strip = document.hidden ? null : await api.get("/simulator/leds").catch((error) => error);
      if (strip?.status === 404) return;
      if (strip?.pixels && strip.pixels.join() !== last) {
        last = strip.pixels.join();
        segments = segmentsOf(strip);
        screen.render();
      }
      await pause(strip?.pixels ? FRAME_MS : RETRY_MS);
    }
  }

  // Or the pin would stay down after this page had gone.
  addEventListener("pagehide", () => {
    for (const [path, body] of [...down].map((id) => edge(id, false))) {
      fetch(`/api${path}`, { method: "PUT", headers: api.headers, body: JSON.stringify(body), keepalive: true });
    }
  });
  watchStrip();
  watchLamps();

  return {
    stop: () => (running = false),
    present: ({ table }) => ({
      strips: Object.keys(segments)
        .filter((name) => !/^(seat|slot|fates)/.test(name))
        .map((name) => ({ label: segmentName(name), ...lights(name) })),
      slots: SLOTS.map((letter) => {
        const id = `slot-${letter.toLowerCase()}`;
        return { ...key(id, t("hardware.slot", { key: letter }), { letter }), ...lights(id) };
      }),
      extras: [key("doubler", t("buttons.key-doubler"), { icon: "doubler" }), key("undo", t("simulator.undo"), { icon: "undo" })],
      fateLights: [lights("fates")],
      plugged: table.buzzers.includes(1),
      plug: () => plug(table.buzzers.includes(1)),
      buzzers: table.buzzers.filter((seat) => seat <= 4).map(buzzer),
      pods: SEATS.map((seat) => pod(seat, table)),
    }),
  };
}
