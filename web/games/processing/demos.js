// The simulator's one-click games.

import { t } from "../../lib/words.js";
import { DEALT, REAL_LOTS } from "./settings.js";

const demo = (name, bots, settings, watch = false) => ({
  label: t(`cards-simulator.${name}`),
  hint: t(`cards-simulator.${name}-hint`),
  bots,
  watch,
  settings: { rules: "full", deck: "starter", ...settings },
});

export default () => [demo("bots", 3, DEALT), demo("hardware", 3, { ...REAL_LOTS, box: "printed" }), demo("watch", 4, DEALT, true)];
