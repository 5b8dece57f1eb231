// The rules, with the coach's switch while a game is on.

import { attempt } from "../../lib/ui.js";

export default function rules({ table }, screen) {
  const toggle = (event) => attempt(screen.api.put("/coach", { on: event.target.checked }));
  return { coach: table.playing && table.game === "processing" && { on: table.coach, toggle } };
}
