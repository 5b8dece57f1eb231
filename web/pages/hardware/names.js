// What people call the buttons, their inputs and the runs of LEDs.

import { t } from "../../lib/words.js";

const SLOT = /^[A-E]$/;
// Every table has the first three.
const ORDER = ["process", "probe", "free", "next", "doubler"];

export const keyName = ({ key }) => (SLOT.test(key) ? key : t(`buttons.key-${key}`));

export function buttonName(button) {
  const key = keyName(button);
  if (button.seat) return t("hardware.seat-button", { seat: button.seat, key });
  return SLOT.test(button.key) ? t("hardware.slot", { key }) : key;
}

export function askFor(button) {
  const key = keyName(button);
  if (button.seat) return t("hardware.press-seat-button", { seat: button.seat, key });
  return t(SLOT.test(button.key) ? "hardware.press-slot" : "hardware.press-button", { key });
}

export const isPin = (input) => input.pin !== undefined;
export const sameInput = (one, other) => one.pin === other.pin && one.usb === other.usb && one.key === other.key;
export const inputName = (input) => (isPin(input) ? `GPIO${input.pin}` : t("hardware.usb-key", input));

/** As much as fits on a tile. */
export function shortName(inputs) {
  if (inputs.length !== 1) return inputs.length ? t("hardware.inputs", { count: inputs.length }) : t("hardware.no-input");
  return isPin(inputs[0]) ? `GPIO${inputs[0].pin}` : inputs[0].usb;
}

export function segmentName(name) {
  if (name.startsWith("slot-")) return t("hardware.slot", { key: name.slice(-1).toUpperCase() });
  const [, kind, seat] = /^(vp|mad|fates|seat)(\d?)$/.exec(name) ?? [];
  if (!kind) return name;
  return seat ? t(`hardware.lane-${kind}`, { seat }) : t(`hardware.segment-${kind}`);
}

/** Seat by seat, and then the belt. */
export function inOrder(buttons) {
  const place = ({ seat, key }) => (seat ? seat * ORDER.length + ORDER.indexOf(key) : Infinity);
  return [...buttons].sort((one, other) => (place(one) === place(other) ? 0 : place(one) - place(other)));
}

/** Each seat's buttons and then the belt's, as the `pods` template wants them. */
export function pods(buttons, present) {
  const seats = [...new Set(buttons.map(({ seat }) => seat))];
  return seats.map((seat) => ({
    key: seat ?? "belt",
    seat,
    title: seat ? t("hardware.lane-seat", { seat }) : t("hardware.belt"),
    keys: buttons
      .filter((button) => button.seat === seat)
      .map((button) => ({ key: button.name, label: keyName(button), down: button.down, choose: null, ...present(button) })),
  }));
}
