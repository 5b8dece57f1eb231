// This page's test of the hardware, and the table's latest report.

import { attempt } from "../../lib/ui.js";
import { poll } from "./poll.js";

export class SelfTest {
  report = null;
  stale = false;
  /** What this page last asked for, until the test is ended on purpose or by something else. */
  #wanted = null;
  #id = null;
  #heard = null;
  #turn = Promise.resolve();

  constructor(api, { onPresses, onChange }) {
    Object.assign(this, { api, onPresses, onChange });
    // The table would notice by itself, but only after some seconds of ignoring its buttons.
    const leave = () => {
      if (this.mine) fetch(`/api/hardware/tests/${this.#id}`, { method: "DELETE", headers: api.headers, keepalive: true }).catch(() => {});
    };
    addEventListener("pagehide", leave);
    document.addEventListener("visibilitychange", () => document.hidden && leave());
  }

  get mine() {
    return Boolean(this.report?.test) && this.report.test.id === this.#id;
  }

  start(wanted) {
    this.#wanted = wanted;
    const ask = () => this.inTurn(() => this.ask());
    poll(ask, () => {
      this.stale = true;
      this.onChange();
    });
  }

  begin = (wanted) => attempt(this.inTurn(() => this.beginNow(wanted)));

  end = () =>
    attempt(
      this.inTurn(async () => {
        this.#wanted = null;
        await this.api.delete(`/hardware/tests/${this.#id}`);
        await this.ask();
      }),
    );

  /** One call at a time, so that an old answer never lands on top of a newer one. */
  inTurn(call) {
    const result = this.#turn.then(call);
    this.#turn = result.catch(() => {});
    return result;
  }

  async beginNow(wanted) {
    const report = await this.api.post("/hardware/tests", wanted);
    [this.#id, this.#wanted] = [report.test.id, wanted];
    this.receive(report);
  }

  async ask() {
    const report = await (this.#id ? this.api.put(`/hardware/tests/${this.#id}`) : this.api.get("/hardware"));
    const { test, playing, ending } = report;
    if (playing || (this.#id && (test ? test.id !== this.#id : ["idle", "game"].includes(ending)))) this.#wanted = null;
    // It begins when the page opens, and again when the page comes back from sleep.
    if (this.#wanted && test?.id !== this.#id) await this.beginNow(this.#wanted);
    else this.receive(report);
    return !playing;
  }

  receive(report) {
    const fresh = report.presses.filter(({ number }) => number > (this.#heard ?? Infinity));
    this.#heard = report.presses[report.presses.length - 1]?.number ?? 0;
    this.report = report;
    this.stale = false;
    if (fresh.length) this.onPresses(fresh);
    this.onChange();
  }
}
