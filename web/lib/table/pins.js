// The keypad on which a PIN is chosen or given. It shows nobody's secrets.

import { Screen } from "../screen.js";
import { t } from "../words.js";

const LENGTH = 4;

/**
 * Takes over the page until `take(pin, pad)` gives a true value, which it returns, or until its user goes back.
 * `take` may set `pad.fault`, `pad.waiting` and `pad.offers`, and learns from `pad.closed` that nobody is waiting.
 */
export async function askForPin({ page, api }, { seat, name, choosing, advice, take }) {
  const screen = new Screen(api, { onBack: () => screen.stop() });
  const pad = { digits: "", first: null, offers: [], render: screen.render, confirmed: screen.confirmed, stop: (result) => screen.stop(result) };

  function submit() {
    const { first, digits } = pad;
    if (!choosing) return take(digits, pad);
    pad.first = first ? null : digits;
    if (first === digits) return take(digits, pad);
    if (first) pad.fault = t("lending.different");
  }

  async function press(key) {
    if (pad.digits.length === LENGTH) return;
    pad.digits = key === "Backspace" ? pad.digits.slice(0, -1) : pad.digits + key;
    pad.fault = null;
    screen.render();
    if (pad.digits.length < LENGTH) return;
    const result = await submit();
    if (result) return screen.stop(result);
    Object.assign(pad, { digits: "", waiting: null });
    screen.render();
  }

  const onKey = ({ key }) => /^(\d|Backspace)$/.test(key) && press(key);
  addEventListener("keydown", onKey);
  const result = await screen.run(page, "lending-pad", () => ({
    ...pad,
    seat,
    advice,
    claims: [],
    title: t(pad.first ? "lending.once-more" : choosing ? "lending.choose-pin" : "lending.your-pin", { name }),
    dots: Array.from({ length: LENGTH }, (_, place) => ({ full: place < pad.digits.length })),
    typed: t("lending.digits", { count: pad.digits.length, length: LENGTH }),
    keys: [..."1234567890"].map((digit) => ({ digit, run: () => void press(digit) })),
    erase: () => void press("Backspace"),
    back: () => screen.stop(),
  }));
  removeEventListener("keydown", onKey);
  pad.closed = true;
  return result;
}
