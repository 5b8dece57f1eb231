// A live screen, phone or display: it holds the view, makes moves, and loads the game's parts on demand.

import { client } from "./api.js";
import { load, loadStyles, mount, once, refocus } from "./dom.js";
import { follow } from "./stream.js";
import { SEATS, SEAT_NAMES, attempt, confirmed, ready, say, dialogs } from "./ui.js";

export const loadGame = once(async (name) => {
  const stem = `/web/games/${name}/game`;
  return (await Promise.all([load(stem), loadStyles(`${stem}.css`)]))[0];
});

/** A game's export is either the part itself, or the name of a file whose default export it is. */
export async function loadPart(name, part) {
  const found = (await loadGame(name))[part];
  return typeof found === "string" ? (await load(`/web/games/${name}/${found}`)).default : found;
}

export class Screen {
  view = null;
  /** False, or the sentence that says why the view may be out of date. */
  stale = false;
  /** What is half chosen here. It is emptied whenever the table starts waiting for something else. */
  draft = {};
  /** The same, but kept for the whole game. */
  memory = {};
  /** For what must outlast a reload. */
  storage = localStorage;
  #fetched = new Map();
  #sending = new Map();
  #fill;
  #present;

  /** A `quiet` screen leaves the table's notices to another that is beside it. */
  constructor(api, { quiet = false } = {}) {
    this.api = api;
    this.quiet = quiet;
  }

  /** Draws the template into `root` from `present(view, screen)`, until it is signed out, or `stop(result)` is called. */
  async run(root, template, present) {
    const result = await new Promise((resolve) => {
      const unfollow = follow(this.api, {
        onView: (view) => this.#receive(view),
        onStale: (crowded) => {
          this.stale = crowded ? "Not live: too many screens are open. Tap to reconnect." : "Offline. Trying to reach the table…";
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
    this.#fill = null;
    for (const dialog of dialogs) dialog.close();
    const focused = root.contains(document.activeElement);
    root.replaceChildren();
    if (focused) refocus(root);
    document.body.classList.remove("stale");
    return result;
  }

  #receive(view) {
    const before = this.view;
    if (view.prompt !== before?.prompt) this.draft = {};
    if (view.table.game_id !== before?.table.game_id) this.memory = {};
    const { notice } = view.table;
    if (!this.quiet && before && notice && notice.kind !== "instruction" && notice.id !== before.table.notice?.id) {
      say(notice.text, notice.kind);
    }
    if (this.stale) for (const [key, entry] of this.#fetched) if (entry.failed) this.#fetched.delete(key);
    this.view = view;
    this.stale = false;
    this.render();
  }

  render = () => {
    document.body.classList.toggle("stale", Boolean(this.stale));
    if (!this.#fill || !this.view) return;
    this.#fill({ ...this.#chrome(), ...this.#present(this.view, this) });
    for (const dialog of dialogs) dialog.render();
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
          this.render();
        },
        (error) => {
          entry.failed = true;
          if (!this.stale) say(error.message ?? "Part of this page did not load. Reload it.", "refusal");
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

  /** Gives a true value if the move was made. A second tap, while the first is on its way, shares its answer. */
  move = (move) => {
    const key = JSON.stringify([move, this.view.prompt]);
    if (!this.#sending.has(key)) {
      this.#sending.set(key, attempt(this.api.move(move, this.view.prompt)).finally(() => this.#sending.delete(key)));
    }
    return this.#sending.get(key);
  };

  /** A move for another seat takes the table code, and is announced. */
  moveForTable = (move) => {
    const { prompt } = this.view;
    if (!this.view.you) return this.move(move);
    return attempt(this.api.get("/table").then(({ code }) => client(code).move(move, prompt)));
  };

  undo = () => {
    const { prompt } = this.view;
    const warning = "Everyone has seen what was revealed, and will be told that it is undone.";
    return attempt(
      this.api.move({ do: "undo" }, prompt).catch(async (error) => {
        if (error.code !== "confirm") throw error;
        if (await confirmed("Undo the reveal?", warning, "Undo it")) await this.api.move({ do: "undo", confirm: true }, prompt);
      }),
    );
  };

  /** A handler that loads a file of web/table/ and calls one of its exports with this screen. */
  opener = (file, name, ...more) => async () => {
    // A browser never tries a script again once it has failed to load.
    if (this.stale) return say(this.stale, "refusal");
    return (await load(`/web/lib/table/${file}`))[name](this, ...more);
  };

  /** What the `seats` template and a lobby need. */
  lobby() {
    const { table, you } = this.view;
    const action = (label, call) => ({ key: label, label, run: () => attempt(call()) });
    const seats = SEATS.map((seat) => {
      const sitter = table.seats.find((each) => each.seat === seat);
      if (!sitter) {
        const actions = [
          { label: "Add player", run: this.opener("setup", "seatPlayer", seat) },
          action("Add bot", () => this.api.post("/seats", { seat, bot: true })),
        ];
        return { seat, name: SEAT_NAMES[seat], empty: true, status: "", actions };
      }
      const mine = seat === you?.seat;
      const status = mine ? "You" : sitter.bot ? "Bot" : sitter.phone ? "On a phone" : "No phone";
      const remove = action("Remove", async () => {
        const sure = !sitter.phone || (await confirmed(`Remove ${sitter.name}?`, "Their phone is signed out.", "Remove"));
        if (sure) await this.api.delete(`/seats/${seat}`);
      });
      return { seat, name: sitter.name, empty: false, status, actions: mine ? [] : [remove] };
    });
    const again = async () => {
      if (this.draft.starting) return;
      this.draft.starting = true;
      if (!(await attempt(this.api.post("/games/again")))) this.draft.starting = false;
    };
    return {
      seats,
      again,
      over: Boolean(table.game) && !table.playing,
      recap: `/history#game=${table.game_id}`,
      setUp: this.opener("setup", "setUp"),
    };
  }

  /** What the `alerts` and `tools` templates need. */
  #chrome() {
    const { table, you, trouble, aside } = this.view;
    const claim = ({ seat, name }) => ({
      key: seat,
      name,
      how: you ? "" : "To allow it, press that seat’s Process and Free together, or answer on a player’s phone.",
      approve: you && (() => attempt(this.api.post(`/seats/${seat}/claim`))),
      deny: () => attempt(this.api.delete(`/seats/${seat}/claim`)),
    });
    return {
      stale: this.stale,
      aside,
      faults: [trouble, ...Object.values(table.problems)].filter(Boolean),
      instruction: table.notice?.kind === "instruction" && table.notice.text,
      claims: table.seats.filter((each) => each.claimed).map(claim),
      undo: table.can_undo && this.undo,
      redo: table.can_redo && (() => this.move({ do: "redo" })),
      rules: table.game && this.opener("menu", "showRules", table.game),
      menu: this.opener("menu", "showMenu"),
      invite: this.opener("menu", "invite"),
    };
  }
}
