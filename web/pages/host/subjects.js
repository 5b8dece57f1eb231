// The host page's shorter subjects.

import { call, hostKey } from "./calls.js";
import { saveFile, usualPaper } from "../../lib/files.js";
import { attempt, confirmed, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const PIECE_BYTES = 1000000;
const VERDICTS = ["fail", "warn", "ok", "skip"];

/** Something to read, which is fetched at once and again on request. */
function report(page, path, present) {
  let answer;
  async function again() {
    answer = (await attempt(call("GET", path))) ?? answer;
    page.render();
  }
  again();
  return () => ({ again, waiting: !answer, ...(answer && present(answer)) });
}

export const doctor = (page) =>
  report(page, "/doctor", ({ findings }) => ({
    findings: VERDICTS.flatMap((verdict) => findings.filter((each) => each.verdict === verdict)).map((each) => ({
      ...each,
      stamp: t(`office.verdict-${each.verdict}`),
    })),
  }));

export const log = (page) => report(page, "/log", ({ lines }) => ({ text: lines.join("\n") || t("office.log-empty") }));

export function card(page) {
  const letter = usualPaper === "letter";
  let away = page.status.wifi?.on_hotspot ?? false;
  async function make({ target: { elements } }) {
    const network = away ? { hotspot: true } : { wifi: elements.network.value, password: elements.password.value };
    await saveFile(call("POST", "/table-card", { paper: elements.paper.value, ...network }), "table-card.pdf");
  }
  function choose({ target }) {
    away = target.checked;
    page.render();
  }
  return ({ wifi }) => ({ make, letter, away, choose, hotspot: wifi?.hotspot, network: wifi?.on_hotspot ? "" : wifi?.name });
}

/** Says `done` once the table has started afresh. */
function restarts(page) {
  let run, done;
  return {
    expect: (message) => ([run, done] = [page.status.run, message]),
    underWay() {
      if (run && page.status.run !== run) {
        run = null;
        if (!page.status.restore_failed) say(done);
      }
      return Boolean(run);
    },
  };
}

export function backup(page) {
  const restart = restarts(page);
  let sent = null;

  const download = () => saveFile(call("GET", "/backup"), `table-backup-${new Date().toISOString().slice(0, 10)}.zip`);

  async function send(file) {
    for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
      sent = { share: offset / (file.size || 1) };
      page.render();
      await call("PUT", `/backup?offset=${offset}`, file.slice(offset, offset + PIECE_BYTES));
    }
    await call("POST", "/restore");
    restart.expect(t("office.restored"));
  }

  async function restore({ target }) {
    const [file] = target.files;
    const warning = t("office.restore-warning", { name: file?.name });
    if (file && (await confirmed(t("office.restore-question"), warning, t("office.restore")))) await attempt(send(file));
    [sent, target.value] = [null, ""];
    page.render();
  }

  return () => ({ download, restore, sent, restarting: restart.underWay() });
}

export function update(page) {
  async function start() {
    if (await attempt(call("POST", "/update"))) Object.assign(page.status.update, { step: "fetching", running: true });
    page.render();
  }
  return ({ update, playing }) => ({
    ...update,
    start,
    blocked: playing || update.running,
    said: update.step && t(`office.update-${update.step}`),
    bad: ["offline", "failed", "undone"].includes(update.step),
  });
}

export function key(page) {
  let made;
  async function renew() {
    if (!(await confirmed(t("office.renew-question"), t("office.renew-warning"), t("office.renew")))) return;
    made = (await attempt(call("POST", "/key")))?.key ?? made;
    if (made) hostKey.set(made);
    page.render();
  }
  return () => ({ renew, made });
}

export function power(page) {
  const restart = restarts(page);
  let off = false;
  const action = (name) => ({
    key: name,
    label: t(`office.do-${name}`),
    hint: t(`office.hint-${name}`),
    async run() {
      const label = t(`office.do-${name}`);
      if (!(await confirmed(label, t(`office.hint-${name}`), label)) || !(await attempt(call("POST", `/${name}`)))) return;
      off = name === "shutdown";
      restart.expect(t("office.restarted"));
      page.render();
    },
  });
  return ({ update, shuts_down }) => {
    const underWay = restart.underWay();
    return {
      actions: ["restart", update && "reboot", shuts_down && "shutdown"].filter(Boolean).map(action),
      note: underWay && t(off ? "office.shutting-down" : "office.restarting"),
    };
  };
}
