// A live screen, phone or display: it holds the view, makes moves, and loads the game's parts on demand.

import { client, storage, stored } from "./api.js";
import { hushToasts, pin } from "./board.js";
import { choose, confirmed, dialogs, openDialog, takeBack } from "./dialogs.js";
import { load, loadStyles, mount, once, refocus } from "./dom.js";
import { follow } from "./stream.js";
import { deafeningReplacements, gestures, whenUntouched } from "./taps.js";
import { SEATS, attempt, ready, say, seatColour } from "./ui.js";
import { loadArea, t, wordsOf } from "./words.js";

const ANSWER_FOLLOWS_MS = 80;
const REFETCH_MS = 2000;
const warningsRead = stored("warnings");

export const stayInGame = () => say(t("page.still-playing"));
/** For when there is no view to draw, so that an empty page says why. */
export const showOffline = (stale = t("page.offline")) => pin({ stale, busy: true });

const loadGame = once(async (name) => {
  const stem = `/web/games/${name}/game`;
  return (await Promise.all([load(stem), loadStyles(`${stem}.css`)]))[0];
});

/** A game's export is either the part itself, or the name of a file whose default export it is. */
export async function loadPart(name, part) {
  const found = (await loadGame(name))[part];
  if (typeof found !== "string") return found;
  const { default: present, areas = [] } = await load(`/web/games/${name}/${found}`);
  await Promise.all(areas.map(loadArea));
  return present;
}

export class Screen {
  view = null;
  /** False, or the sentence that says why the view may be out of date. */
  stale = false;
  /** What is half chosen here. It is emptied whenever the table starts waiting for something else. */
  draft = {};
  /** The same, but kept for the whole game. */
  memory = {};
  /** The moves that this screen has sent, and that the table has yet to answer. */
  pending = [];
  /** For what must outlast a reload. */
  storage = storage;
  #fetched = new Map();
  #newest;
  #fill;
  #present;
  #ended = false;
  /** The count of `gestures` when the game was last replaced or put away. */
  #replacedAt;

  /** A `quiet` screen leaves the table's notices to another that is beside it. */
  constructor(api, { quiet = false, onBack = null } = {}) {
    Object.assign(this, { api, quiet, onBack });
  }

  /** Draws the template into `root` from `present(view, screen)`, until it is signed out, or `stop(result)` is called. */
  async run(root, template, present) {
    const result = await new Promise((resolve) => {
      const unfollow = follow(this.api, {
        onView: (view) => {
          this.#newest = view;
          // A move's answer comes just after its view. Drawn apart, the move would count twice for a moment.
          if (this.pending.length) setTimeout(this.#catchUp, ANSWER_FOLLOWS_MS);
          else this.#catchUp();
        },
        onStale: (crowded) => {
          this.#draw();
          this.stale = t(crowded ? "page.crowded" : "page.offline");
          this.render();
        },
        onSignedOut: resolve,
      });
      this.stop = (result) => {
        unfollow();
        resolve(result);
      };
      ready.then(() => {
        this.#fill = mount(root, template);
        this.#present = present;
        this.render();
      });
    });
    this.#ended = true;
    this.#newest = null;
    pin({});
    takeBack(null);
    for (const dialog of dialogs) dialog.close();
    const focused = root.contains(document.activeElement);
    root.replaceChildren();
    if (focused) refocus(root);
    document.body.classList.remove("stale");
    return result;
  }

  #catchUp = () => whenUntouched(this.#draw);

  #draw = () => {
    const view = this.#newest;
    this.#newest = null;
    if (view) this.#receive(view);
    deafeningReplacements(this.render);
  };

  #receive = (view) => {
    const before = this.view;
    if (view.prompt !== before?.prompt) this.draft = {};
    if (view.table.game_id !== before?.table.game_id) {
      this.memory = {};
      if (before) hushToasts();
      // What was opened for the last game must not cover what comes next, on a screen that nobody may be near.
      if (before?.table.game_id && !this.quiet) {
        this.#replacedAt = gestures;
        for (const dialog of dialogs) if (!dialog.hasTyping()) dialog.close();
      }
    }
    const { notice } = view.table;
    if (!this.quiet && before && notice && notice.kind !== "instruction" && notice.id !== before.table.notice?.id) {
      say(notice.said, notice.kind);
    }
    if (this.stale) for (const [key, entry] of this.#fetched) if (entry.failed) this.#fetched.delete(key);
    this.view = view;
    this.stale = false;
  };

  render = () => {
    if (this.#ended) return;
    document.body.classList.toggle("stale", Boolean(this.stale));
    if (!this.view && this.stale && !this.quiet) showOffline(this.stale);
    if (!this.#fill || !this.view) return;
    const data = { ...this.#chrome(), ...this.#present(this.view, this) };
    this.#fill(data);
    document.body.dataset.prompt = this.view.prompt;
    for (const dialog of dialogs) dialog.render();
    if (this.quiet) return;
    pin(this.#notices(data));
    takeBack(this.onBack ?? (this.view.you && this.view.table.playing ? stayInGame : null));
  };

  set(changes) {
    Object.assign(this.draft, changes);
    this.render();
  }

  remember(changes) {
    Object.assign(this.memory, changes);
    this.render();
  }

  /** The result of `start()`: undefined until it comes, when the screen is drawn again. A new `version` asks anew. */
  fetched(key, start, version) {
    let entry = this.#fetched.get(key);
    if (!entry || entry.version !== version) {
      this.#fetched.set(key, (entry = { version }));
      start().then(
        (value) => {
          entry.value = value;
          this.#catchUp();
        },
        (error) => {
          entry.failed = true;
          const wanted = () => !this.#ended && !this.stale && this.#fetched.get(key) === entry;
          if (wanted()) say(error.said ?? t("page.part-missing"), "refusal");
          // One request can be lost while the link stays up. A refusal would only be repeated.
          if (!error.status) setTimeout(() => wanted() && this.#fetched.delete(key) && this.#catchUp(), REFETCH_MS);
        },
      );
    }
    return entry.value;
  }

  /** The live game's export of this name, once it has loaded. */
  exported(part) {
    const { game } = this.view.table;
    return game ? this.fetched(`${game}/${part}`, () => loadPart(game, part)) : undefined;
  }

  /** What the live game's part of this name shows now. */
  part(part) {
    const present = this.exported(part);
    return present && { template: `${this.view.table.game}-${part}`, ...present(this.view, this) };
  }

  /** Gives a true value if the move was made. */
  move = async (move) => {
    const answer = attempt(this.api.move(move, this.view.prompt));
    this.pending.push(move);
    this.render();
    try {
      return await answer;
    } finally {
      this.pending.splice(this.pending.indexOf(move), 1);
      this.#catchUp();
    }
  };

  /** A move for another seat takes the table code, and is announced. */
  moveForTable = (move) => {
    const { prompt } = this.view;
    if (!this.view.you) return this.move(move);
    return attempt(this.api.get("/table").then(({ code }) => client(code).move(move, prompt)));
  };

  /** What a tap waited for may come when the phone is in other hands, or the game that it was meant for has gone. */
  #tooLate = () => this.#ended || this.#replacedAt === gestures;

  openDialog = (title, present) => {
    const dialog = openDialog(title, this.#tooLate() ? () => null : present);
    if (this.#tooLate()) dialog.close();
    return dialog;
  };

  choose = (title, choices, text) => choose(title, choices, text, this.openDialog);
  confirmed = (title, text, yes) => confirmed(title, text, yes, this.openDialog);

  /** What the table says at this path. Undefined if it refuses, or if the answer comes too late. */
  read = async (path) => {
    const answer = await attempt(this.api.get(path));
    await wordsOf(answer);
    if (!this.#tooLate()) return answer;
  };

  /** A handler that loads a file of web/ and calls one of its exports with this screen. */
  opener = (file, name, ...more) => async () => {
    // A browser never tries a script again once it has failed to load.
    if (this.stale) return say(this.stale, "refusal");
    const loaded = await load(`/web/${file}`);
    if (!this.#tooLate()) return loaded[name](this, ...more);
  };

  undo = this.opener("lib/table/undo", "askToUndo");

  /** What the `seats` template and a lobby need. */
  lobby() {
    const { table, you } = this.view;
    const action = (label, run) => ({ key: label.say, label, run });
    const seats = SEATS.map((seat) => {
      const sitter = table.seats.find((each) => each.seat === seat);
      if (!sitter) {
        const actions = [
          action(t("page.add-player"), this.opener("lib/table/setup", "seatPlayer", seat)),
          action(t("page.add-bot"), () => attempt(this.api.post("/seats", { seat, bot: true }))),
        ];
        return { seat, name: seatColour(seat), empty: true, status: "", actions };
      }
      const { name } = sitter;
      const mine = seat === you?.seat;
      const status = t(mine ? "page.you" : sitter.bot ? "page.bot" : sitter.phone ? "page.on-a-phone" : "page.no-phone");
      const remove = action(t("page.remove"), async () => {
        const sure = !sitter.phone || (await this.confirmed(t("page.remove-title", { name }), t("page.remove-text"), t("page.remove")));
        if (sure) await attempt(this.api.delete(`/seats/${seat}`));
      });
      return { seat, name, empty: false, status, actions: mine ? [] : [remove] };
    });
    return {
      seats,
      again: () => attempt(this.api.post("/games/again")),
      over: Boolean(table.game) && !table.playing && !table.beat && !table.practice,
      recap: `/history#game=${table.game_id}`,
      setUp: this.opener("lib/table/setup", "setUp"),
    };
  }

  /** Takes the count off the Log button. */
  readWarnings() {
    const { game_id, log } = this.view.table;
    warningsRead.set(`${game_id} ${log[1]}`);
  }

  #notices = ({ claims, instruction }) => {
    const { table, trouble_said, aside_said: aside } = this.view;
    const { faults } = table;
    const stale = this.stale || trouble_said;
    const [game, read] = (warningsRead.get() ?? "").split(" ").map(Number);
    return {
      stale,
      claims,
      aside,
      instruction,
      faults,
      busy: Boolean(stale || claims.length || aside || instruction || faults.length),
      showLog: table.game && !claims.length && this.opener("lib/table/log", "showLog"),
      count: Math.max(table.log[1] - (game === table.game_id ? read : 0), 0),
    };
  };

  /** What the board and the `tools` template need. A page may replace any of it. */
  #chrome = () => {
    const { table, you } = this.view;
    const claim = ({ seat, name, unattended }) => ({
      key: seat,
      text: t(you ? "page.claim" : unattended ? "page.claim-unattended" : "page.claim-elsewhere", { name }),
      approve: you && (() => attempt(this.api.post(`/seats/${seat}/claim`))),
      deny: () => attempt(this.api.delete(`/seats/${seat}/claim`)),
    });
    return {
      instruction: table.instruction?.said,
      claims: table.seats.filter((each) => each.claimed).map(claim),
      undo: table.can_undo && this.undo,
      redo: table.can_redo && (() => this.move({ do: "redo" })),
      rules: table.game && this.opener("lib/table/menu", "showRules", table.game),
      menu: this.opener("lib/table/menu", "showMenu"),
      invite: this.opener("lib/table/menu", "invite"),
    };
  };
}
