// The USB devices that have keys: what each is used for, and giving one a use.

import { attempt, confirmed } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

function status({ name, kind, use, seats }) {
  if (!name) return t("hardware.usb-missing");
  if (use === "scanner") return t("hardware.usb-scanner");
  if (use) return seats.length ? t("hardware.usb-seats", { seats, count: seats.length }) : t("hardware.usb-middle");
  return t(kind === "keyboard" ? "hardware.usb-left-alone" : "hardware.usb-unlearnt");
}

async function forget(api, { port, model }) {
  const sure = await confirmed(t("hardware.forget-title"), t("hardware.forget-text", { port }), t("hardware.forget"));
  if (sure) await attempt(api.delete(`/hardware/usb/${encodeURIComponent(port)}?model=${encodeURIComponent(model)}`));
}

export function usbDevices({ usb, owner }, api) {
  return usb.map((device) => {
    const { port, model, name, kind, use } = device;
    const spareKeyboard = kind === "keyboard" && !use;
    return {
      key: `${port} ${model}`,
      port,
      name: name ?? t("hardware.usb-unknown"),
      status: status(device),
      learn: name && use !== "scanner" && (!spareKeyboard || owner) && `#wiring${spareKeyboard ? `=${port}` : ""}`,
      learnLabel: t(use ? "hardware.usb-relearn" : "hardware.usb-learn"),
      scan: spareKeyboard && owner && (() => attempt(api.put("/hardware/scanner", { usb: port }))),
      locked: spareKeyboard && !owner,
      forget: use && (() => forget(api, device)),
    };
  });
}
