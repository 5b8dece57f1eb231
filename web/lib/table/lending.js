// A phone that its owner shares with players whose own have died. Each guest's seat is behind a PIN.

import { claimSeat, client } from "../api.js";
import { Screen } from "../screen.js";
import { attempt, choose, confirmed, hushToasts, say } from "../ui.js";

const PIN_LENGTH = 4;
const IDLE_MS = 45_000;
const SIGNS_OF_LIFE = ["pointerdown", "keydown", "input", "wheel", "focusin"];
const WRONG = "That is not the PIN. Your seat is safe, so try again.";

/** What guests have half typed. It outlasts a lock, but never reaches the owner's storage. */
const scraps = new Map();
const guestStorage = {
  getItem: (key) => scraps.get(key) ?? null,
  setItem: (key, value) => scraps.set(key, value),
  removeItem: (key) => scraps.delete(key),
};

const sitterAt = ({ table }, seat) => table.seats.find((each) => each.seat === seat);
const isAwaited = (screen, seat) => screen.view.table.playing && screen.exported("awaited")?.(screen.view).includes(seat);

/** Asks the owner whose seat to take in. Choosing is their approval. */
export function lend(screen) {
  const { table, you } = screen.view;
  const choices = table.seats
    .filter(({ seat }) => seat !== you.seat)
    .map(({ seat, name }) => ({ icon: `seat${seat}`, label: name, run: () => screen.stop({ seat, choosing: true }) }));
  const text = "Their seat moves here, behind a PIN of their own. Their old phone is signed out, and the table is told.";
  if (choices.length) choose("Who needs your phone?", choices, text);
  else say("Nobody else is seated yet. Add them as a player first.", "refusal");
}

class SharedPhone {
  constructor({ page, api, seated, guestTokens }, view) {
    Object.assign(this, { page, api, seated, guestTokens, view });
  }

  get tokens() {
    return JSON.parse(this.guestTokens.get()) ?? {};
  }

  /** With no token, the seat is forgotten. */
  keep(seat, token) {
    const text = JSON.stringify({ ...this.tokens, [seat]: token });
    if (text === "{}") this.guestTokens.forget();
    else this.guestTokens.set(text);
  }

  guests({ table, you }) {
    return table.seats.filter(({ seat, phone }) => phone && seat !== you.seat && seat in this.tokens);
  }

  /** One player's view, under a strip that says whose it is and who else is wanted. */
  #seated(view, screen, strip) {
    const others = [sitterAt(view, this.view.you.seat), ...this.guests({ ...view, you: this.view.you })];
    const wanted = others.filter(({ seat }) => seat !== view.you.seat && isAwaited(screen, seat));
    return {
      ...this.seated(view, screen),
      sharing: others.length > 1 && {
        template: "lending-strip",
        ...sitterAt(view, view.you.seat),
        wanted: wanted.length > 0 && `Waiting for ${wanted.map(({ name }) => name).join(" and ")}.`,
        ...strip,
      },
    };
  }

  /** Gives what the lock screen should ask next, or nothing once the owner is signed out. */
  showOwner() {
    const screen = Object.assign(new Screen(this.api), { lend: () => lend(screen) });
    return screen.run(this.page, "seated", (view) => {
      this.view = view;
      const guests = this.guests(view);
      const only = guests.length === 1 && guests[0];
      const label = only ? `Pass to ${only.name}` : "Pass the phone";
      return this.#seated(view, screen, { label, pass: () => screen.stop({ seat: only.seat }) });
    });
  }

  async showGuest({ seat, api }) {
    const screen = Object.assign(new Screen(api), { storage: guestStorage });
    const watching = new AbortController();
    const options = { signal: watching.signal, capture: true, passive: true };
    const lock = () => screen.stop({});
    let timer;
    function stayOpen() {
      clearTimeout(timer);
      timer = setTimeout(lock, IDLE_MS);
    }
    for (const sign of SIGNS_OF_LIFE) addEventListener(sign, stayOpen, options);
    document.addEventListener("visibilitychange", lock, options);
    stayOpen();
    if (document.hidden) queueMicrotask(lock);

    const locked = await screen.run(this.page, "seated", (view) => this.#seated(view, screen, { guest: true, label: "Hand back", pass: lock }));
    watching.abort();
    clearTimeout(timer);
    // This is the only copy of the PIN.
    delete api.headers.Authorization;
    hushToasts();
    if (locked) return;
    this.keep(seat);
    say("That seat has left this phone.");
  }

  async #open(screen, seat, pin) {
    const api = client(`${this.tokens[seat]}.${pin}`);
    try {
      await api.get("/view");
    } catch (error) {
      return error.status === 401 ? WRONG : error.message;
    }
    screen.stop({ seat, api });
  }

  async #takeIn(screen, pad, pin) {
    const { seat } = pad;
    // An owner who is only watching cannot approve, and then the table is asked as usual.
    const approve = () => this.api.post(`/seats/${seat}/claim`).catch(() => {
      pad.waiting = true;
      screen.render();
    });
    const token = await attempt(claimSeat(this.api, { seat, pin }, approve, () => !pad.closed));
    pad.waiting = false;
    if (!token) return "The seat did not move. Choose a PIN to try again.";
    this.keep(seat, token);
    return pad.closed ? null : this.#open(screen, seat, pin);
  }

  /** Gives what was wrong, if anything. */
  #submit(screen, pad) {
    const { first, digits } = pad;
    if (!pad.choosing) return this.#open(screen, pad.seat, digits);
    pad.first = first ? null : digits;
    if (!first) return null;
    return first === digits ? this.#takeIn(screen, pad, digits) : "Those two were different. Start again.";
  }

  async #press(screen, pad, key) {
    if (pad.digits.length === PIN_LENGTH) return;
    pad.digits = key === "Backspace" ? pad.digits.slice(0, -1) : pad.digits + key;
    pad.fault = null;
    screen.render();
    if (pad.digits.length < PIN_LENGTH) return;
    pad.fault = await this.#submit(screen, pad);
    pad.digits = "";
    screen.render();
  }

  /** The lock screen, which shows nobody's secrets. Gives a guest's seat and client, `{}` for the owner, or nothing. */
  async showLock(asked) {
    const screen = Object.assign(new Screen(this.api), { view: this.view });
    let pad;
    function ask({ seat, choosing }) {
      if (pad) pad.closed = true;
      pad = seat && { seat, choosing, digits: "" };
      screen.render();
    }
    const press = (key) => pad && this.#press(screen, pad, key);
    const onKey = ({ key }) => /^(\d|Backspace)$/.test(key) && press(key);
    const keypad = (view) => {
      const { seat, name } = sitterAt(view, pad.seat);
      const anew = `Ask the phone’s owner first. The table is told that ${name}’s seat has moved.`;
      return {
        seat,
        title: pad.first ? "Once more, please" : `${name}, ${pad.choosing ? "choose a" : "your"} PIN`,
        advice: pad.choosing && `Hand the phone to ${name}, and look at the ceiling.`,
        dots: Array.from({ length: PIN_LENGTH }, (_, place) => ({ full: place < pad.digits.length })),
        typed: `${pad.digits.length} of ${PIN_LENGTH} digits`,
        keys: [..."1234567890"].map((digit) => ({ digit, run: () => press(digit) })),
        erase: () => press("Backspace"),
        fault: pad.fault,
        waiting: pad.waiting,
        back: () => ask({}),
        forgot: pad.fault && !pad.choosing && (async () => (await confirmed("Choose a new PIN?", anew, "They agree")) && ask({ seat, choosing: true })),
        drop: pad.fault && !pad.choosing && (async () => {
          if (!(await confirmed(`Take ${name} off this phone?`, "They keep the seat, and can move it to any phone.", "Take them off"))) return;
          this.keep(seat);
          ask({});
        }),
      };
    };

    hushToasts();
    ask(asked);
    addEventListener("keydown", onKey);
    const chosen = await screen.run(this.page, "lending-lock", (view) => {
      this.view = view;
      const person = ({ seat, name }, run, hint) => ({ key: seat, seat, name, run, hint, wanted: isAwaited(screen, seat) });
      return {
        aside: null,
        claims: [],
        pad: pad && sitterAt(view, pad.seat) && keypad(view),
        people: [
          person(sitterAt(view, view.you.seat), () => screen.stop({}), "Whose phone it is"),
          ...this.guests(view).map((guest) => person(guest, () => ask({ seat: guest.seat }), "Guest, with a PIN")),
        ],
      };
    });
    removeEventListener("keydown", onKey);
    ask({});
    return chosen;
  }
}

/** Passes the phone to and fro until its owner is signed out. It starts locked, as anyone may be holding it. */
export async function share(phone, view, asked = {}) {
  const shared = new SharedPhone(phone, view);
  for (let chosen; asked && (chosen = await shared.showLock(asked)); ) {
    asked = chosen.api ? await shared.showGuest(chosen).then(() => ({})) : await shared.showOwner();
  }
}
