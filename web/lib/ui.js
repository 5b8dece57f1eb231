// What every page shares: seats, notices, dialogs and the way in.

import { client, pause, seatToken, stored, tableCode, visit } from "./api.js";
import { mountBoard, say } from "./board.js";
import { failedLoads, load, loadIcons, loadStyles, loadTemplates } from "./dom.js";
import { holdTap } from "./taps.js";
import { language, loadArea, loadAreasIn, t } from "./words.js";

export { hushToasts, say } from "./board.js";
export { choose, confirmed, dialogs, openDialog } from "./dialogs.js";

export const SEATS = [1, 2, 3, 4, 5, 6];
export const seatColour = (seat) => t(`common.seat-${seat}`);
/** After a token that has a PIN, it opens what is public. */
export const WATCHING = "-watching";

const RETRY_MS = 1000;
const chosenLanguage = stored("language");

/** Loads the page again in this language, which is then kept for every page. */
export function speak(code) {
  chosenLanguage.set(code);
  const address = new URL(location);
  address.searchParams.set("lang", code);
  visit(address, true);
}

if (![null, language].includes(chosenLanguage.get()) && !new URL(location).searchParams.has("lang")) speak(chosenLanguage.get());

/** It keeps trying, as without these the page cannot even say that something is missing. */
const loadBasics = () =>
  Promise.all([
    loadIcons(),
    loadStyles("/web/lib/ui.css"),
    loadTemplates("/web/lib/ui.html"),
    loadArea("common"),
    loadArea("page"),
    language !== "en" && loadArea("stored"),
    loadAreasIn(document.body.innerHTML),
  ]).catch(() => pause(RETRY_MS).then(loadBasics));

export const ready = loadBasics().then(mountBoard);

/** Waits for a call, and shows its refusal if there is one. Gives its answer, or else undefined. */
export function attempt(call) {
  const answer = Promise.resolve(call).catch((error) => {
    if (error.status === undefined) throw error;
    say(error.said, "refusal");
  });
  holdTap(answer);
  return answer;
}

// Otherwise a tap whose file did not come would seem to have been ignored.
addEventListener("unhandledrejection", ({ reason }) => failedLoads.has(reason) && say(t("page.part-missing"), "refusal"));

/** A seat outlasts a table code, and can ask for the new one. */
async function codeFromSeat() {
  const token = seatToken("phone").get();
  for (const secret of token ? [token, token + WATCHING] : []) {
    const about = await client(secret).get("/table").catch(() => null);
    if (about) return about.code;
  }
}

/** A client with the table code, which is asked for if this browser has none that works. */
export async function enter() {
  let refusal;
  for (let code; (code = tableCode.get()); ) {
    const api = client(code);
    refusal = await api.get("/view").then(() => null, (error) => error);
    if (![401, 429].includes(refusal?.status)) return ready.then(() => api);
    // It may have been renewed from this browser in the meantime.
    if (tableCode.get() === code) tableCode.forget();
  }
  const code = await codeFromSeat();
  if (code) {
    tableCode.set(code);
    return ready.then(() => client(code));
  }
  const [form] = await Promise.all([load("/web/lib/table/sign-in"), ready]);
  return form.askForCode(refusal);
}
