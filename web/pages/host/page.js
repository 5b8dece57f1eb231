// The host page. Each subject, such as #wifi, is a function of the page that gives its presenter.

import { call, hostKey, keepKeyFromLink } from "./calls.js";
import { backup, card, doctor, key, log, power, update } from "./subjects.js";
import { lights } from "./lights.js";
import { settings } from "./settings.js";
import { wifi } from "./wifi.js";
import { PATIENCE_MS, client, pause, tableCode } from "../../lib/api.js";
import { load, mount, refocus } from "../../lib/dom.js";
import { openDialog, ready } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const POLL_MS = 1500;
const SUBJECTS = { settings, lights, wifi, doctor, card, backup, update, log, key, power };
const NEEDS_A_PI = ["wifi", "update"];

const page = { status: null, offline: false, render };
let fill, subject, refusal;

function home() {
  const { link, code, wifi } = page.status;
  const names = Object.keys(SUBJECTS).filter((name) => wifi || !NEEDS_A_PI.includes(name));
  return {
    template: "home",
    site: new URL(link).host,
    code,
    network: wifi?.name,
    connectTv: async () => (await load("/web/lib/table/tv")).connectTv({ api: client(code), openDialog }),
    subjects: names.map((name) => ({ key: name, title: t(`office.title-${name}`), about: t(`office.about-${name}`) })),
  };
}

function submitKey(event) {
  hostKey.set(event.target.elements.key.value.replace(/[^!-~]/g, ""));
  return refresh();
}

function render() {
  const { status, offline } = page;
  if (!status) return fill({ offline, body: (refusal || !hostKey.get()) && { template: "gate", refusal, submit: submitKey } });
  const name = location.hash.slice(1);
  const known = Object.keys(SUBJECTS).includes(name) && (status.wifi || !NEEDS_A_PI.includes(name));
  if (known && subject?.name !== name) subject = { name, present: SUBJECTS[name](page) };
  fill({
    offline,
    rolledBack: status.rolled_back,
    configFault: status.config_fault,
    restoreFailed: status.restore_failed,
    title: known && t(`office.title-${name}`),
    body: known ? { template: `host-${name}`, playing: status.playing, ...subject.present(status) } : home(),
  });
}

async function refresh() {
  const used = hostKey.get();
  if (!used) return render();
  const waiting = new AbortController();
  setTimeout(() => waiting.abort(), PATIENCE_MS);
  try {
    page.status = await call("GET", "/status", undefined, waiting.signal);
    [page.offline, refusal] = [false, null];
    tableCode.set(page.status.code);
  } catch (error) {
    if (error.status === undefined) throw error;
    page.offline = ![401, 403, 429].includes(error.status);
    if (error.status === 429) {
      // A wait for guessing does not make the key wrong, so the next poll tries it again.
      refusal = error.said;
    } else if (!page.offline && hostKey.get() === used) {
      // Any other key was renewed from this page in the meantime.
      hostKey.forget();
      [page.status, subject, refusal] = [null, null, error.said];
    }
  }
  render();
}

async function run() {
  keepKeyFromLink();
  await ready;
  fill = mount(document.getElementById("page"), "host");
  addEventListener("hashchange", () => {
    keepKeyFromLink();
    subject = null;
    render();
    scrollTo(0, 0);
    refocus();
  });
  for (;;) {
    if (!document.hidden) await refresh();
    await pause(POLL_MS);
  }
}

run();
