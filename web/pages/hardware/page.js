// The hardware page. #check is the quick check of every button, and #wiring learns which input each is on.
// #wiring=PORT also listens to the keyboard on that port.

import { client, visit } from "../../lib/api.js";
import { mount } from "../../lib/dom.js";
import { takeKeys } from "../../lib/table/keys.js";
import { attempt, enter, ready } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { hostKey } from "../host/calls.js";
import { SelfTest } from "./selftest.js";
import { buttonName, inOrder, inputName, isPin, pods, segmentName, shortName } from "./names.js";
import { usbDevices } from "./usb.js";
import { Wiring } from "./wiring.js";

const PATTERNS = ["red", "green", "blue", "white", "dark", "chase", "segments"];
// The last button of a check may still be under a finger. One that is down for longer has jammed.
const JAMMED_MS = 3000;

let fill, selfTest, wiring, keyboards, seen, last, lastAt, jammed, finished;

const wanted = () => ({ pins: Boolean(wiring), keyboards });

function reset() {
  const [name, port] = location.hash.split("=");
  wiring = name === "#wiring" ? new Wiring(selfTest) : null;
  keyboards = wiring && port ? [port] : [];
  [seen, jammed, last, finished] = [new Set(), new Set(), null, false];
}

function onPresses(presses) {
  if (wiring) return selfTest.mine && wiring.hear(presses);
  for (const { button } of presses.filter(({ button }) => button)) seen.add((last = button));
  lastAt = performance.now();
}

/** The inputs that are being read or, if none is, those that should be. */
function inputsOf({ inputs, open }) {
  return open.includes(true) ? inputs.filter((_, at) => open[at]) : inputs;
}

/** A Pi with buzzers has the default pins too, with nothing on them unless a press shows otherwise. */
function wired() {
  const { buttons, devices, pins_are_default } = selfTest.report;
  const expected = devices.buttons.problem || devices.usb.problem;
  const all = inOrder(buttons.filter(({ inputs, open }) => open.includes(true) || (expected && inputs.length)));
  const onUsb = all.filter((button) => !inputsOf(button).every(isPin));
  const pinWasPressed = all.some((button) => !onUsb.includes(button) && (seen.has(button.name) || button.stuck));
  return pins_are_default && onUsb.length && !pinWasPressed ? onUsb : all;
}

const isJammed = ({ name, stuck }) => stuck || jammed.has(name);
const failing = () => wired().filter((button) => !seen.has(button.name) || isJammed(button));

function finish() {
  finished = true;
  jammed = new Set(wired().filter(({ down }) => down).map(({ name }) => name));
  if (selfTest.mine) selfTest.end();
}

function finishOnceAllAreHeard() {
  const all = wired();
  const letGo = !all.some(({ down }) => down) || performance.now() - lastAt > JAMMED_MS;
  if (!finished && seen.size && letGo && all.every(({ name, stuck }) => seen.has(name) || stuck)) finish();
}

function tile(button) {
  const note = shortName(inputsOf(button));
  if (isJammed(button)) return { state: "stuck", note: t("hardware.stuck") };
  if (seen.has(button.name)) return { state: "seen", note };
  return finished ? { state: "stuck", note: t("hardware.silent") } : { state: "waiting", note };
}

const described = (button) => ({ button: buttonName(button), inputs: inputsOf(button).map(inputName) });

function lastPress() {
  const button = wired().find(({ name }) => name === last);
  return button ? t("hardware.last-press", described(button)) : t("hardware.press-any");
}

function check() {
  finishOnceAllAreHeard();
  const [all, missing] = [wired().length, failing()];
  return {
    template: "check",
    finished,
    async finish() {
      // In the last report, the last button may still have been down.
      await attempt(selfTest.inTurn(() => selfTest.ask()));
      finish();
      render();
    },
    leave: () => (history.length > 1 ? history.back() : visit("/")),
    all,
    heard: all - missing.length,
    missed: t(missing.some(isJammed) ? "hardware.faulty" : "hardware.missed", { count: missing.length }),
    missing: missing.map((button) => t(isJammed(button) ? "hardware.stuck-button" : "hardware.silent-button", described(button))),
    pods: pods(wired(), tile),
    again() {
      seen = new Set(missing.length ? [...seen].filter((name) => !jammed.has(name)) : []);
      [finished, jammed] = [false, new Set()];
      return selfTest.begin(wanted());
    },
  };
}

function overview(report) {
  const { devices, test, playing, reader_bytes, tag } = report;
  const bytes = reader_bytes.match(/../g) ?? [];
  const character = (byte) => ({ "0d": "\\r", "0a": "\\n" })[byte] ?? String.fromCharCode(parseInt(byte, 16)).replace(/[^ -~]/, "·");
  return {
    template: "overview",
    playing,
    devices: Object.entries(devices).map(([key, { fitted, said }]) => {
      const state = said.problem && (fitted || key === "usb") ? "fault" : fitted ? "ready" : "off";
      return { key, title: t(`hardware.device-${key}`), use: (state === "off" && said.problem) || said.in_use, problem: state === "fault" && said.problem, state, stamp: t(`hardware.state-${state}`) };
    }),
    usb: usbDevices(report, selfTest.api),
    pods: pods(wired(), tile),
    last: lastPress(),
    reader: devices.reader.fitted,
    hex: bytes.join(" "),
    text: bytes.map(character).join(""),
    tag,
    leds: devices.leds.fitted,
    patterns: PATTERNS.map((key) => ({
      key,
      label: t(`hardware.pattern-${key}`),
      on: test?.pattern === key,
      show: () => selfTest.begin({ pattern: test?.pattern === key ? null : key }),
    })),
    expected: test?.pattern ? t(`hardware.expect-${test.pattern}`) : t("hardware.choose-pattern"),
    segment: test?.segment && segmentName(test.segment),
  };
}

function whyPaused({ test, ending }) {
  if (test) return t("hardware.test-elsewhere");
  return t({ idle: "hardware.test-idle", game: "hardware.test-game" }[ending] ?? "hardware.test-off");
}

function render() {
  const { report, stale, mine } = selfTest;
  document.body.classList.toggle("stale", stale);
  if (!report) return fill({ stale });
  const { playing, devices } = report;
  const checking = location.hash === "#check" && wired().length;
  const body = !playing && (wiring ? { template: "wiring", ...wiring.present() } : checking && check());
  fill({
    stale,
    playing,
    running: mine && !body && !stale,
    paused: !playing && !mine && !finished && whyPaused(report),
    faults: body ? [devices.buttons.said.problem, devices.usb.said.problem].filter(Boolean) : [],
    begin: () => selfTest.begin(wanted()),
    end: selfTest.end,
    body: body || overview(report),
  });
}

/** With the host key, if this browser has it, as only the host may assign a keyboard. */
async function signIn() {
  const api = hostKey.get() && client(hostKey.get());
  return api && (await api.get("/hardware").catch(() => null)) ? ready.then(() => api) : enter();
}

signIn().then((api) => {
  fill = mount(document.getElementById("page"), "hardware");
  selfTest = new SelfTest(api, { onPresses, onChange: render });
  addEventListener("hashchange", () => {
    reset();
    scrollTo(0, 0);
    if (!selfTest.report?.playing) selfTest.begin(wanted());
  });
  reset();
  selfTest.start(wanted());
  attempt(takeKeys(() => api));
});
