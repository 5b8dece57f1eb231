// Rat Race's part of the pages.

import { t } from "../../lib/words.js";
import { nameOf, pressable } from "./table.js";

export const phone = "phone";
export const display = "display";
export const sound = "sound.js";
export const settings = "settings.js";
export const rules = "rules.html";
export const awaited = ({ details }) => [details.turn];
export const simulator = ({ details }) => ({ hint: t("rat-rules.simulator", details), piles: [] });
export const demos = () => [{ label: t("rat-rules.demo"), hint: t("rat-rules.demo-hint"), people: 3 }];

/** Any screen can press for a player who cannot. */
export function menu({ game, details, you }, screen) {
  return details.buttons
    .filter((button) => button.seat !== you?.seat && pressable(button))
    .map(({ seat, label, move }) => ({ label: t("rat-race.for-player", { name: nameOf(game, seat), label }), run: () => screen.moveForTable(move) }));
}
