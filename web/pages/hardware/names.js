// What people call the buttons and the runs of LEDs.

import { capital } from "../../lib/ui.js";

const MIDDLE = { doubler: "×2", undo: "Undo" };
const SEGMENTS = { vp: "VP track", mad: "Mad CAO track", fates: "Fate lights", seat: "Seat" };

export const keyName = ({ key }) => MIDDLE[key] ?? capital(key);

export const buttonName = (button) =>
  button.seat ? `seat ${button.seat}’s ${keyName(button)}` : (MIDDLE[button.key] ?? `slot ${button.key}`);

export function segmentName(name) {
  if (name.startsWith("slot-")) return `Slot ${name.at(-1).toUpperCase()}`;
  const [, kind, seat] = /^(\D+)(\d?)$/.exec(name);
  return seat && kind !== "seat" ? `Seat ${seat}’s ${SEGMENTS[kind]}` : `${SEGMENTS[kind]} ${seat}`.trim();
}

/** Each seat's buttons and then the belt's, as the `pods` template wants them. */
export function pods(buttons, present) {
  const seats = [...new Set(buttons.map(({ seat }) => seat))];
  return seats.map((seat) => ({
    key: seat ?? "belt",
    seat,
    title: seat ? `Seat ${seat}` : "The belt",
    keys: buttons
      .filter((button) => button.seat === seat)
      .map((button) => ({ key: button.name, label: keyName(button), down: button.down, ...present(button) })),
  }));
}
