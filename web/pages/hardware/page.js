// The hardware page. #check is the quick check of every button, and #wiring learns which pin each is on.

import { Bench } from "./bench.js";
import { buttonName, pods, segmentName } from "./names.js";
import { Wiring } from "./wiring.js";
import { mount } from "../../lib/dom.js";
import { capital, count, enter } from "../../lib/ui.js";

const DEVICES = { buttons: "Buttons", reader: "Card reader", leds: "LEDs" };
const SOLID = "Another colour means that the order under [leds] in the config is wrong.";
const PATTERNS = {
  red: ["Red", `Every LED is red. ${SOLID}`],
  green: ["Green", `Every LED is green. ${SOLID}`],
  blue: ["Blue", `Every LED is blue. ${SOLID}`],
  white: ["White", "Every LED is white. Flicker, or a yellow far end, means too little power."],
  dark: ["Dark", "Every LED is off. One that is lit is getting bad data."],
  chase: ["Run along", "A white dot runs along the chain, each part from its 0. Where it is lost, so is the data wire."],
  segments: ["Each part", "Each part lights in turn, green at its first LED and red at its last."],
};
const ENDINGS = { idle: "The test ended, as nothing was pressed for five minutes.", game: "The test ended when a game began." };

const api = await enter();
const fill = mount(document.getElementById("page"), "hardware");
const bench = new Bench(api, { onPresses, onChange: render });
const wanted = () => ({ pins: Boolean(wiring) });
let wiring, seen, last, finished;

function reset() {
  wiring = location.hash === "#wiring" ? new Wiring(bench) : null;
  [seen, last, finished] = [new Set(), null, false];
}

function onPresses(presses) {
  if (wiring) return bench.mine && wiring.hear(presses);
  for (const { button } of presses.filter(({ button }) => button)) seen.add((last = button));
  if (location.hash === "#check" && !unseen().length && !finished) finish();
}

const wired = () => bench.report.buttons.filter(({ pin }) => pin !== null);
const unseen = () => wired().filter(({ name }) => !seen.has(name));

function finish() {
  finished = true;
  if (bench.mine) bench.end();
  render();
}

function tile({ name, pin, stuck }) {
  if (stuck) return { state: "stuck", note: "stuck" };
  if (seen.has(name)) return { state: "seen", note: `GPIO${pin}` };
  return finished ? { state: "stuck", note: "silent" } : { state: "waiting", note: `GPIO${pin}` };
}

function lastPress() {
  const button = wired().find(({ name }) => name === last);
  return button ? `${capital(buttonName(button))}, on GPIO${button.pin}` : "Press any button.";
}

function check() {
  const [all, missing] = [wired().length, unseen()];
  return {
    template: "check",
    finished,
    finish,
    leave: () => (history.length > 1 ? history.back() : location.assign("/")),
    all,
    heard: all - missing.length,
    missed: count(missing.length, "button"),
    missing: missing.map((button) => `${capital(buttonName(button))} (GPIO${button.pin})${button.stuck ? ", stuck down" : ""}`),
    pods: pods(wired(), tile),
    again() {
      finished = false;
      if (!missing.length) seen.clear();
      bench.begin(wanted());
    },
  };
}

function overview({ devices, test, playing, reader_bytes, tag }) {
  const bytes = reader_bytes.match(/../g) ?? [];
  const character = (byte) => ({ "0d": "\\r", "0a": "\\n" })[byte] ?? String.fromCharCode(parseInt(byte, 16)).replace(/[^ -~]/, "·");
  return {
    template: "overview",
    playing,
    devices: Object.entries(devices).map(([key, { fitted, in_use, problem }]) => ({
      key,
      title: DEVICES[key],
      use: in_use,
      problem,
      state: problem ? "Fault" : fitted ? "Ready" : "Off",
    })),
    buttons: devices.buttons.fitted,
    pods: pods(wired(), tile),
    last: lastPress(),
    reader: devices.reader.fitted,
    hex: bytes.join(" "),
    text: bytes.map(character).join(""),
    tag,
    leds: devices.leds.fitted,
    patterns: Object.entries(PATTERNS).map(([key, [label]]) => ({
      key,
      label,
      on: test?.pattern === key,
      show: () => bench.begin({ pattern: test?.pattern === key ? null : key }),
    })),
    expected: PATTERNS[test?.pattern]?.[1] ?? "Choose a pattern, and compare it with the table.",
    segment: test?.segment && segmentName(test.segment),
  };
}

function render() {
  const { report, stale, mine } = bench;
  document.body.classList.toggle("stale", stale);
  if (!report) return fill({ stale });
  const { playing, test, ending, devices } = report;
  const checking = location.hash === "#check";
  const usable = !playing && devices.buttons.fitted;
  const body = !usable ? null : wiring ? { template: "wiring", ...wiring.present() } : checking && wired().length && check();
  const paused = test ? "Another screen is running the test." : (ENDINGS[ending] ?? "The test is off, and the buttons work as usual.");
  fill({
    stale,
    playing,
    running: mine && !body && !stale,
    paused: !playing && !mine && !finished && paused,
    fault: body && devices.buttons.problem,
    begin: () => bench.begin(wanted()),
    end: bench.end,
    body: body || overview(report),
  });
}

addEventListener("hashchange", () => {
  reset();
  scrollTo(0, 0);
  if (!bench.report?.playing) bench.begin(wanted());
});
reset();
bench.start(wanted());
