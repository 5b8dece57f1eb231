// The far ends of the buttons and the strip.

import { pause } from "../../lib/api.js";
import { SEATS, SEAT_NAMES, attempt, capital } from "../../lib/ui.js";

const KEYS = ["process", "probe", "free"];
const SLOTS = ["A", "B", "C", "D", "E"];
const TRACKS = { vp: "VP", mad: "Mad CAO" };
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

export function board(screen) {
  const { api } = screen;
  const down = new Set();
  const latched = new Set();
  let edges = Promise.resolve();
  let segments = {};
  let running = true;

  function drive(id, pressed) {
    if (down.has(id) === pressed) return;
    down[pressed ? "add" : "delete"](id);
    if (!pressed) latched.delete(id);
    edges = edges.then(() => attempt(api.put(`/simulator/buttons/${id}`, { down: pressed }))).then(() => pause(pressed ? DOWN_MS : UP_MS));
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
    return {
      seat,
      colour: SEAT_NAMES[seat],
      name: seats.find((each) => each.seat === seat)?.name ?? "Empty",
      ...lights(segment, 0, 1),
      keys: KEYS.map((name, place) => ({
        ...key(`${segment}-${name}`, `${SEAT_NAMES[seat]} ${name}`, { icon: name }),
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
    const request = { method: "PUT", headers: api.headers, body: '{"down": false}', keepalive: true };
    for (const id of down) fetch(`/api/simulator/buttons/${id}`, request);
  });
  watchStrip();

  return {
    stop: () => (running = false),
    present: ({ table }) => ({
      strips: Object.keys(segments)
        .filter((name) => !/^(seat|slot|fates)/.test(name))
        .map((name) => ({ label: TRACKS[name] ?? capital(name), ...lights(name) })),
      slots: SLOTS.map((letter) => {
        const id = `slot-${letter.toLowerCase()}`;
        return { ...key(id, `Slot ${letter}`, { letter }), ...lights(id) };
      }),
      extras: [key("doubler", "×2", { icon: "doubler" }), key("undo", "Undo button", { icon: "undo" })],
      fateLights: [lights("fates")],
      pods: SEATS.map((seat) => pod(seat, table)),
    }),
  };
}
