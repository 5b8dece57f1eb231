// The table log: what the table has been told during this game.

import { attempt } from "../ui.js";
import { language, t } from "../words.js";

const clock = new Intl.DateTimeFormat(language, { hour: "numeric", minute: "2-digit" });

export async function showLog(screen) {
  const read = () => screen.api.get("/log");
  let log = await attempt(read());
  if (!log) return;
  const opened = String(screen.view.table.log);
  const dialog = screen.openDialog(t("log.title"), () => {
    const now = String(screen.view.table.log);
    if (now !== opened) log = screen.fetched("log", read, `${screen.view.table.game_id} ${now}`) ?? log;
    screen.readWarnings();
    const entries = log.entries.map((entry, key) => ({ ...entry, key, shown: clock.format(new Date(entry.time)) }));
    return { template: "log", faults: [screen.view.trouble_said, ...screen.view.table.faults].filter(Boolean), entries: entries.reverse() };
  });
  screen.render();
  return dialog;
}
