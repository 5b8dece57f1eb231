// The simulator's one-click games.

import { t } from "../../lib/words.js";
import { DEALT, REAL_LOTS } from "./settings.js";

const demo = (name, settings, more) => ({
  label: t(`cards-simulator.${name}`),
  hint: t(`cards-simulator.${name}-hint`),
  bots: 3,
  settings: { rules: "full", deck: "starter", ...settings },
  ...more,
});

export default () => [
  demo("bots", { ...DEALT, rules: "intro" }),
  demo("hardware", { ...REAL_LOTS, box: "printed" }, { hardware: true }),
  demo("watch", DEALT, { bots: 4, watch: true }),
];
