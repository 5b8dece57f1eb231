// Past games. The address says which page of history/ is shown: #league, #game=ID, #replay=ID, or else the list.

import { tableLink } from "./actions.js";
import { load, mount } from "../../lib/dom.js";
import { enter } from "../../lib/ui.js";
import { t, worded } from "../../lib/words.js";

const PAGES = new Map([["league", "league"], ["game", "recap"], ["replay", "replay"]]);

const entered = enter();
const root = document.getElementById("page");
const fill = mount(root, "history");
let visit = new AbortController();
let visits = 0;

function failure(error) {
  if (error.status === 401) location.reload();
  const message = error.status === undefined ? t("history.not-loaded") : (error.said ?? error.message);
  return { template: "history-failed", pageTitle: t("history.title"), message, retry: !error.status && open };
}

/** A page's default export is given `{api, id, render, left}`, and resolves to the function that gives its data. */
async function open() {
  visit.abort();
  const left = (visit = new AbortController()).signal;
  const key = ++visits;
  const [name, id = ""] = location.hash.slice(1).split("=");
  const api = await entered;
  let present;

  function render() {
    if (left.aborted || !present) return;
    const page = { key, tableLink: tableLink(), ...present() };
    worded(t("history.page-title", { page: page.pageTitle })).then((title) => (document.title = title), () => {});
    document.documentElement.classList.toggle("display", Boolean(page.asDisplay));
    document.getElementById("display-styles").media = page.asDisplay ? "all" : "not all";
    fill({ page });
  }

  try {
    const page = await load(`/web/pages/history/${PAGES.get(name) ?? "list"}`);
    present = await page.default({ api, id: encodeURIComponent(id), render, left });
  } catch (error) {
    present = () => failure(error);
  }
  if (left.aborted) return;
  render();
  scrollTo(0, 0);
  const returnedTo = root.querySelector("[data-arrive]");
  (returnedTo ?? root.querySelector("h1"))?.focus({ preventScroll: !returnedTo });
}

addEventListener("hashchange", open);
// The browser keeps a page that was left for the table, where games have since begun and ended.
addEventListener("pageshow", (event) => event.persisted && open());
open();
