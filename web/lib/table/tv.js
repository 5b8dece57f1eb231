// Lets a TV in, by the four digits that it shows.

import { attempt, say } from "../ui.js";
import { t } from "../words.js";

export async function connectTv({ api, openDialog }) {
  const about = await attempt(api.get("/table"));
  if (!about) return;
  async function submit(event) {
    if (!(await attempt(api.post("/tv", { digits: event.target.elements.digits.value })))) return;
    dialog.close();
    say(t("tv.connected"));
  }
  const dialog = openDialog(t("tv.connect"), () => ({ template: "connect-tv", site: `${new URL(about.link).host}/tv`, submit }));
}
