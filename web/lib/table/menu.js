// The menu, and what it opens.

import { tableCode } from "../api.js";
import { closing } from "../dialogs.js";
import { loadPart } from "../screen.js";
import { attempt, speak } from "../ui.js";
import { t } from "../words.js";

const PAGES = { "/": "phone", "/display": "display", "/decks": "decks", "/history": "history", "/hardware": "hardware", "/host": "host" };

export async function showRules(screen, game) {
  const present = await loadPart(game, "rules");
  screen.openDialog(t("menu.how-to-play"), () => ({ template: `${game}-rules`, ...present?.(screen.view, screen) }));
}

export async function invite(screen) {
  const about = await screen.read("/table");
  if (about) screen.openDialog(t("page.invite"), () => ({ template: "invite", site: new URL(about.link).host, ...about }));
}

/** In mid-game the seat stays, and may go to a bot. */
async function leave(screen, { seat, name }) {
  const { api, view } = screen;
  const go = (bot) => attempt(api.post(`/seats/${seat}/leave`, { bot }));
  const title = seat === view.you?.seat ? t("menu.leave-title") : t("menu.leave-for-title", { name });
  if (!view.table.playing) return (await screen.confirmed(title, t("menu.leave-text"), t("menu.leave"))) && go(false);
  const choices = [
    view.table.takes_bots && { icon: "bot", label: t("menu.leave-to-bot"), run: () => go(true) },
    { icon: `seat${seat}`, label: t("menu.leave-open"), run: () => go(false) },
  ];
  screen.choose(title, choices.filter(Boolean), t("menu.leave-in-game"));
}

/** Who plays each seat: its person, a bot, or someone who comes late. */
function changeStaff(screen) {
  const { api, view } = screen;
  const choices = view.table.seats.flatMap((sitter) => {
    const { seat, name, bot, phone, vacant } = sitter;
    const choice = (label, run) => ({ icon: `seat${seat}`, label, run });
    const standIn = () => attempt(api.put(`/seats/${seat}/bot`, { on: !bot }));
    return [
      !bot && view.table.takes_bots && choice(t("menu.bot-in", { name }), standIn),
      bot && !vacant && choice(t("menu.bot-out", { name }), standIn),
      vacant && choice(t("menu.take-over", { name }), screen.opener("lib/table/setup", "takeOver", sitter)),
      !vacant && !phone && choice(t("menu.leave-for", { name }), () => leave(screen, sitter)),
    ];
  });
  screen.choose(t("menu.staff-title"), choices.filter(Boolean), t("menu.staff-text"));
}

async function renewCode(screen) {
  const about = await screen.api.post("/table/code");
  tableCode.set(about.code);
}

/** An item that asks first. */
const askingFirst = (screen, label, title, warning, call) => ({
  label,
  run: async () => (await screen.confirmed(title, warning, label)) && attempt(call()),
});

function gameItems(screen, own) {
  const { table } = screen.view;
  const kept = t(table.playing ? "menu.put-away-unfinished" : "menu.put-away-finished");
  const staffed = table.playing && (table.takes_bots || table.seats.some((each) => !each.phone));
  return [
    { label: t("menu.how-to-play"), run: () => showRules(screen, table.game) },
    ...(own?.(screen.view, screen) ?? []),
    staffed && { label: t("menu.staff"), run: () => changeStaff(screen) },
    askingFirst(screen, t("menu.put-away"), t("menu.put-away-title"), kept, () => screen.api.delete("/games/live")),
  ];
}

function chooseLanguage(screen, languages) {
  const choices = Object.entries(languages).map(([code, label]) => ({ label, run: () => speak(code) }));
  screen.choose(t("menu.language"), choices);
}

function tableItems(screen, about, languages) {
  const { api, view } = screen;
  const me = view.table.seats.find((each) => each.seat === view.you?.seat);
  return [
    { label: t("page.invite"), run: () => invite(screen) },
    { label: t("menu.connect-tv"), run: screen.opener("lib/table/tv", "connectTv") },
    Object.keys(languages).length > 1 && { label: t("menu.language"), run: () => chooseLanguage(screen, languages) },
    screen.lend && { label: t("menu.lend"), run: screen.lend },
    me && { label: t("menu.leave"), run: () => leave(screen, me) },
    askingFirst(screen, t("menu.renew"), t("menu.renew-title"), t("menu.renew-text"), () => renewCode(screen)),
    about?.shuts_down && askingFirst(screen, t("menu.shut-down"), t("menu.shut-down-title"), t("menu.shut-down-text"), () => api.post("/table/shutdown")),
  ];
}

export async function showMenu(screen) {
  const { game } = screen.view.table;
  const [about, own, languages] = await Promise.all([
    attempt(screen.api.get("/table")),
    game && loadPart(game, "menu"),
    fetch("/words/languages.json").then((response) => response.json(), () => ({})),
  ]);
  // The other pages need the code, which may have been renewed since this phone sat down.
  if (about) tableCode.set(about.code);
  const pages = Object.entries({ ...PAGES, ...(about?.simulated && { "/simulator": "simulator" }) });
  const links = pages
    .filter(([href]) => href !== location.pathname)
    .map(([href, page]) => ({ href, label: t(`menu.page-${page}`), target: "_top" }));

  screen.openDialog(t("page.menu"), (dialog) => {
    const group = (heading, items) => ({
      key: heading.say,
      heading,
      items: items.filter(Boolean).map((item) => closing(dialog, { ...item, key: JSON.stringify(item.label) })),
    });
    const groups = [group(t("menu.this-table"), tableItems(screen, about, languages))];
    if (game && game === screen.view.table.game) groups.unshift(group(t("menu.this-game"), gameItems(screen, own)));
    return { template: "menu", groups, links };
  });
}
