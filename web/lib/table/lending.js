// A phone that its owner shares with players whose own have died. Every seat on it is behind a PIN.

import { client, pause } from "../api.js";
import { claimSeat } from "../claims.js";
import { Screen, showOffline, stayInGame } from "../screen.js";
import { WATCHING, attempt, hushToasts, say } from "../ui.js";
import { t } from "../words.js";
import { askForPin } from "./pins.js";

const IDLE_MS = 45_000;
const RETRY_MS = 1000;
const SIGNS_OF_LIFE = ["pointerdown", "keydown", "input", "wheel", "focusin"];

/** What guests have half typed. It outlasts a lock, but never reaches the owner's storage. */
const guestDrafts = new Map();
const guestStorage = {
  getItem: (key) => guestDrafts.get(key) ?? null,
  setItem: (key, value) => guestDrafts.set(key, value),
  removeItem: (key) => guestDrafts.delete(key),
};

const sitterAt = ({ table }, seat) => table.seats.find((each) => each.seat === seat);
const isAwaited = (screen, seat) => screen.view.table.playing && screen.exported("awaited")?.(screen.view).includes(seat);
const loansIn = ({ table }) => table.seats.map((each) => each.loan).join();

/** Asks the owner whose seat to take in. Choosing is their approval. */
export function lend(screen) {
  const { table, you } = screen.view;
  const owner = sitterAt(screen.view, you.seat);
  const choices = table.seats
    .filter(({ seat }) => seat !== you.seat)
    .map((guest) => ({ icon: `seat${guest.seat}`, label: guest.name, run: () => screen.stop({ owner, guest }) }));
  if (choices.length) screen.choose(t("lending.who-needs-it"), choices, t("lending.what-happens"));
  else say(t("lending.nobody-else"), "refusal");
}

/** What the table says of itself to this credential, or null if that is signed out. */
async function about(secret) {
  for (;;) {
    try {
      return await client(secret).get("/table");
    } catch (error) {
      if (error.status === 401) return null;
      showOffline();
      await pause(RETRY_MS);
    }
  }
}

class SharedPhone {
  /** `token` keeps the owner's token, and `loans` the guests' by seat, with the owner's seat as `owner`. */
  constructor({ page, seated, token, loans }) {
    Object.assign(this, { page, seated, token, loans });
  }

  get kept() {
    return JSON.parse(this.loans.get()) ?? {};
  }

  keep(changes) {
    this.loans.set(JSON.stringify({ ...this.kept, ...changes }));
  }

  get guests() {
    return Object.keys(this.kept).map(Number).filter(Boolean);
  }

  people(view) {
    return [this.kept.owner, ...this.guests].map((seat) => sitterAt(view, seat)).filter(Boolean);
  }

  /** Forgets the seats that have moved to another device. False once the owner's is not behind a PIN here. */
  async survey() {
    const found = await about(this.token.get() + WATCHING);
    for (const seat of this.guests) if (!(await about(this.kept[seat] + WATCHING))) this.keep({ [seat]: undefined });
    if (found) this.api = client(found.code);
    return Boolean(found);
  }

  /** Runs a screen, and surveys the phone whenever a seat behind a PIN comes or goes. */
  watch(screen, template, present, onSurvey) {
    let loans;
    return screen.run(this.page, template, (view) => {
      if (loans !== undefined && loans !== loansIn(view)) this.survey().then(onSurvey);
      loans = loansIn(view);
      return present(view);
    });
  }

  /** The lock screen. Gives the sitter who says that they are holding the phone. */
  askWho() {
    const screen = new Screen(this.api, { onBack: stayInGame });
    const person = (sitter) => ({
      ...sitter,
      key: sitter.seat,
      hint: t(sitter.seat === this.kept.owner ? "lending.owner" : "lending.guest"),
      wanted: isAwaited(screen, sitter.seat),
      run: () => screen.stop(sitter),
    });
    const present = (view) => ({ people: this.people(view).map(person) });
    return this.watch(screen, "lending-lock", present, (shared) => (shared ? screen.render() : screen.stop()));
  }

  /** Gives a client for the sitter's seat, if they know its PIN or the table lets them choose another. */
  async unlock(sitter) {
    const { seat, name } = sitter;
    const owns = seat === this.kept.owner;
    const take = async (pin, pad) => {
      const api = client(`${owns ? this.token.get() : this.kept[seat]}.${pin}`);
      const error = await api.get("/view").then(() => null, (error) => error);
      if (!error) return { api };
      pad.fault = error.status === 401 ? t("lending.wrong-pin") : error.said;
      const drop = async () => {
        if (!(await pad.confirmed(t("lending.drop-title", { name }), t("lending.drop-text"), t("lending.drop-yes")))) return;
        this.keep({ [seat]: undefined });
        pad.stop();
      };
      pad.offers = [
        { label: t("lending.new-pin"), run: () => pad.stop({ forgot: true }) },
        ...(owns ? [] : [{ label: t("lending.drop"), run: drop }]),
      ];
    };
    const answer = await askForPin(this, { seat, name, take });
    return answer?.forgot ? this.takeIn(sitter, t("lending.table-must-agree")) : answer?.api;
  }

  /** Moves a seat here, behind a new PIN. Unless an `approver` may allow that, the table is asked. */
  takeIn({ seat, name }, advice, approver) {
    const take = async (pin, pad) => {
      let asked = false;
      async function waiting({ seconds }) {
        const allowed = !asked && (await approver?.post(`/seats/${seat}/claim`).catch(() => false));
        asked = true;
        pad.waiting = !allowed && (seconds ? t("seating.countdown", { count: seconds }) : t("lending.asking"));
        pad.render();
        return !pad.closed;
      }
      const token = await attempt(claimSeat(this.api, { seat, pin }, waiting));
      if (!token) return void (pad.fault = t("lending.not-moved"));
      if (seat === this.kept.owner) this.token.set(token);
      else this.keep({ [seat]: token });
      return client(`${token}.${pin}`);
    };
    return askForPin(this, { seat, name, advice, choosing: true, take });
  }

  /** The owner, whose client is `api`, locks their own seat and then takes the guest's in. */
  async lend(api, { owner, guest }) {
    if (!owner.loan) {
      const advice = t("lending.owner-first", { name: guest.name });
      const pin = await askForPin({ page: this.page, api }, { ...owner, advice, choosing: true, take: (pin) => pin });
      if (!pin) return null;
      // Kept first, so that a lost answer cannot leave the phone not knowing that it is locked.
      this.keep({ owner: owner.seat });
      await attempt(api.put(`/seats/${owner.seat}/pin`, { pin }));
      api = client(`${this.token.get()}.${pin}`);
    }
    return (await this.survey()) && this.takeIn(guest, t("lending.hand-over", { name: guest.name }), api);
  }

  /** One player's view, until it locks. Gives the sitter to pass to, or a wish to lend. */
  async showSeat(api, seat) {
    const owns = seat === this.kept.owner;
    const screen = Object.assign(new Screen(api), owns ? { lend: () => lend(screen) } : { storage: guestStorage });
    const lock = () => screen.stop({});
    let timer;
    function stayOpen() {
      clearTimeout(timer);
      timer = setTimeout(lock, IDLE_MS);
    }
    const listeners = [...SIGNS_OF_LIFE.map((sign) => [window, sign, stayOpen]), [document, "visibilitychange", lock]];
    for (const [target, type, listener] of listeners) target.addEventListener(type, listener, { capture: true, passive: true });
    stayOpen();
    if (document.hidden) queueMicrotask(lock);

    const present = (view) => {
      const others = this.people(view).filter((each) => each.seat !== seat);
      const names = others.filter((each) => isAwaited(screen, each.seat)).map((each) => each.name);
      const only = owns && others.length === 1 && others[0];
      const { name } = sitterAt(view, seat);
      const sharing = {
        template: "lending-strip",
        seat,
        guest: !owns,
        whose: t(owns ? "lending.view" : "lending.guest-view", { name }),
        wanted: names.length > 0 && t("lending.waiting-for", { names }),
        label: only ? t("lending.pass-to", { name: only.name }) : t(owns ? "lending.pass" : "lending.hand-back"),
        pass: () => screen.stop({ next: only }),
      };
      return { ...this.seated(view, screen), sharing };
    };
    const onSurvey = (shared) => (!shared || (owns && !this.guests.length) ? screen.stop({ alone: shared }) : screen.render());
    const result = await this.watch(screen, "seated", present, onSurvey);
    for (const [target, type, listener] of listeners) target.removeEventListener(type, listener, true);
    clearTimeout(timer);
    hushToasts();
    if (!result) say(t("lending.seat-left"));
    return result ?? {};
  }

  /** Takes the owner's PIN off again. */
  async end(api) {
    if (await attempt(api.put(`/seats/${this.kept.owner}/pin`, { pin: null }))) say(t("lending.ended"));
  }
}

/**
 * Passes the phone to and fro for as long as its owner's seat is behind a PIN. Given the owner's client and
 * a `wish` from `lend`, it begins a loan. Otherwise it starts locked, as anyone may be holding it.
 */
export async function share(phone, api, wish = {}) {
  const shared = new SharedPhone(phone);
  for (;;) {
    let seat = wish.guest?.seat;
    if (seat) {
      api = await shared.lend(api, wish);
      if (!phone.loans.get()) return;
    } else {
      if (!(await shared.survey())) return phone.loans.forget();
      const sitter = wish.next || (await shared.askWho());
      seat = sitter?.seat;
      api = sitter && (await shared.unlock(sitter));
    }
    const alone = seat === shared.kept.owner && !shared.guests.length;
    wish = !api ? {} : alone ? { alone } : await shared.showSeat(api, seat);
    if (wish.alone) await shared.end(api);
    // The client holds the only copy of the PIN.
    if (api && !wish.guest) delete api.headers.Authorization;
  }
}
