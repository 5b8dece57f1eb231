// The menu, and what it opens.

import { tableCode } from "../api.js";
import { loadPart } from "../screen.js";
import { attempt, choose, confirmed, openDialog } from "../ui.js";

const PAGES = { "/": "Phone", "/display": "Display", "/decks": "Decks", "/history": "History", "/hardware": "Hardware" };

export async function showRules(screen, game) {
  const present = await loadPart(game, "rules");
  openDialog("How to play", () => ({ template: `${game}-rules`, ...present?.(screen.view, screen) }));
}

export async function invite(screen) {
  const about = await attempt(screen.api.get("/table"));
  if (about) openDialog("Invite a friend", () => ({ template: "invite", site: new URL(about.link).host, ...about }));
}

function standIns({ api, view }) {
  const choices = view.table.seats.map(({ seat, name, bot }) => ({
    icon: `seat${seat}`,
    label: bot ? `Hand ${name}’s seat back` : `Let a bot play for ${name}`,
    run: () => attempt(api.put(`/seats/${seat}/bot`, { on: !bot })),
  }));
  choose("Temporary staff", choices, "A bot can keep a seat for someone who is late or has stepped out.");
}

async function renewCode(screen) {
  const about = await screen.api.post("/table/code");
  tableCode.set(about.code);
}

/** An item that asks first. */
const grave = (label, warning, call) => ({
  label,
  run: async () => (await confirmed(`${label}?`, warning, label)) && attempt(call()),
});

function gameItems(screen, own) {
  const { table } = screen.view;
  const kept = table.playing ? "It is saved, and can be resumed from History." : "It stays in History.";
  return [
    { label: "How to play", run: () => showRules(screen, table.game) },
    ...(own?.(screen.view, screen) ?? []),
    table.playing && table.takes_bots && { label: "Let a bot keep a seat", run: () => standIns(screen) },
    grave("Put the game away", kept, () => screen.api.delete("/games/live")),
  ];
}

function tableItems(screen, about) {
  const { api, view } = screen;
  const renewal = "Seated phones stay signed in. Every other screen will need the new code.";
  const mayLeave = view.you && !view.table.playing;
  return [
    { label: "Invite a friend", run: () => invite(screen) },
    screen.lend && { label: "Lend this phone", run: screen.lend },
    mayLeave && grave("Leave my seat", "This phone is signed out.", () => api.delete(`/seats/${view.you.seat}`)),
    grave("Renew the table code", renewal, () => renewCode(screen)),
    about?.shuts_down && grave("Shut down", "Everything is saved. The table turns off.", () => api.post("/table/shutdown")),
  ];
}

export async function showMenu(screen) {
  const { game } = screen.view.table;
  const [about, own] = await Promise.all([attempt(screen.api.get("/table")), game && loadPart(game, "menu")]);
  // The other pages need the code, which may have been renewed since this phone sat down.
  if (about) tableCode.set(about.code);
  const pages = Object.entries({ ...PAGES, ...(about?.simulated && { "/simulator": "Simulator" }) });
  const links = pages
    .filter(([href]) => href !== location.pathname)
    .map(([href, label]) => ({ href, label, target: "_top" }));

  openDialog("Menu", ({ close }) => {
    const group = (heading, items) => ({
      heading,
      items: items.filter(Boolean).map(({ label, run }) => ({
        key: label,
        label,
        pick() {
          close();
          run();
        },
      })),
    });
    const groups = [group("This table", tableItems(screen, about))];
    if (game && game === screen.view.table.game) groups.unshift(group("This game", gameItems(screen, own)));
    return { template: "menu", groups, links };
  });
}
