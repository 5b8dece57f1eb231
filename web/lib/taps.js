// Makes a tap mean what its owner meant, on every page: see "Taps" in docs/pages.md.

const CONTROLS = "button, a[href], summary, label:not(.field)";
const DOUBLE_TAP_MS = 500;
const SLOW_ANSWER_MS = 2000;
const DEAF_MS = 350;
const LONGEST_PRESS_MS = 1000;
const CLICK_FOLLOWS_MS = 100;
const FINGER_PX = 48;

const listen = (type, listener) => addEventListener(type, listener, true);
const controlOf = ({ target }) => target.closest?.(CONTROLS);
const repeats = (control) => control.hasAttribute("data-repeat");

/** How many clicks and key presses the page has had. */
export let gestures = 0;
for (const type of ["click", "keydown"]) listen(type, () => gestures++);

// The second half of a double tap lands on a shield, whatever has come to be under it.

const shield = Object.assign(document.createElement("div"), { className: "shield" });
shield.addEventListener("mousedown", (event) => event.preventDefault());
let lastTap = -Infinity;
let lowering;

function raiseShield(ms) {
  document.body.append(shield);
  clearTimeout(lowering);
  lowering = setTimeout(() => shield.remove(), ms);
}

/** Call when something opens, in case it comes so late that its opener is being tapped again. */
export function shieldLastTap() {
  if (!shield.isConnected && performance.now() - lastTap < SLOW_ANSWER_MS) raiseShield(DEAF_MS);
}

// The page holds still from when a finger comes down on a control until its click has been handled.

const waiting = new Set();
let pressed = false;
let overtaken = false;
let releasing;

function release() {
  pressed = false;
  const due = [...waiting];
  waiting.clear();
  for (const draw of due) draw();
}

function releaseIn(ms, then = release) {
  clearTimeout(releasing);
  releasing = setTimeout(then, ms);
}

listen("pointerdown", (event) => {
  overtaken = false;
  if (!controlOf(event)) return;
  pressed = true;
  releaseIn(LONGEST_PRESS_MS, () => {
    overtaken = waiting.size > 0;
    release();
  });
});
listen("pointerup", () => releaseIn(CLICK_FOLLOWS_MS));
listen("pointercancel", release);
listen("click", (event) => {
  const control = controlOf(event);
  releaseIn(0);
  // A keyboard's click has no count.
  if (!control || !event.detail) return;
  if (overtaken) {
    event.preventDefault();
    event.stopPropagation();
  } else if (!repeats(control)) {
    const [left, top, size] = [event.clientX - FINGER_PX / 2, event.clientY - FINGER_PX / 2, `${FINGER_PX}px`];
    Object.assign(shield.style, { left: `${left}px`, top: `${top}px`, width: size, height: size });
    lastTap = performance.now();
    raiseShield(DOUBLE_TAP_MS);
  }
});

/** Calls `draw` now or, if a finger is on a control, once when it has been lifted. */
export function whenUntouched(draw) {
  if (pressed) waiting.add(draw);
  else draw();
}

// A control that has just taken another's place is deaf for a moment.

function liveControls() {
  const live = [...document.querySelectorAll(CONTROLS)].filter((each) => !each.closest(':disabled, [aria-disabled="true"], [inert]'));
  return live.map((control) => ({ control, label: control.getAttribute("aria-label") ?? control.textContent, box: control.getBoundingClientRect() }));
}

const shared = (a, b, start, end) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]);
const overlap = (a, b) => Math.min(shared(a, b, "left", "right"), shared(a, b, "top", "bottom")) > FINGER_PX / 6;
const hearing = new WeakMap();

/** For a `change` that the page's own user did not ask for just now. */
export function deafeningReplacements(change) {
  const before = liveControls();
  change();
  for (const { control, label, box } of before.length ? liveControls() : []) {
    if (!before.some((old) => (old.control !== control || old.label !== label) && overlap(old.box, box))) continue;
    control.toggleAttribute("data-deaf", true);
    clearTimeout(hearing.get(control));
    hearing.set(control, setTimeout(() => control.removeAttribute("data-deaf"), DEAF_MS));
  }
}

// A control shows that it was tapped until its work is done, and does not start that work twice.

const unanswered = new WeakMap();
let begun = null;

/** If a tap's handler is running, its control stays pending until this promise settles. */
export const holdTap = (work) => begun?.push(work);

function markPending(control, change) {
  const count = (unanswered.get(control) ?? 0) + change;
  unanswered.set(control, count);
  control.toggleAttribute("data-pending", count > 0);
}

/** Runs a click's or a submit's handler. */
export function activate(element, handle) {
  const control = (element.localName === "form" && element.querySelector('button:not([type="button"])')) || element;
  if (unanswered.get(control) && !repeats(control)) return;
  const work = (begun = []);
  try {
    work.push(handle());
  } finally {
    begun = null;
  }
  if (!work.some((each) => each instanceof Promise)) return;
  markPending(control, 1);
  Promise.all(work).finally(() => markPending(control, -1));
}
