// The keypad. It asks for one number after another, each of which may be a sum.

import { t } from "../../lib/words.js";
import { figure, rowName, rulesOf, secondName, signed } from "./pad.js";
import { MOST, readSum } from "./sums.js";

const KEYS = [..."789⌫456×123−C0+"];
const KEY_NAMES = { "⌫": "erase", C: "clear", "×": "times", "−": "minus", "+": "plus" };
const LONGEST = 200;

/** An entry is a side, with the `row` to write or the `track` to add to. One that is `missing` is passed over once it is in. */
export function openKeypad(screen, entries) {
  const gameId = screen.view.table.game_id;
  let at = 0;
  let typed = "";
  let refused = false;

  screen.openDialog(t("keypad.title"), (dialog) => {
    const { table, game, details, you } = screen.view;
    const isIn = ({ row, side }) => details.rows.find((each) => each.row === row)?.entered.includes(side);
    while (table.game_id === gameId && entries[at]?.missing && isIn(entries[at])) [at, typed, refused] = [at + 1, "", false];
    if (table.game_id !== gameId || game.phase !== "play" || at === entries.length) {
      queueMicrotask(dialog.close);
      return null;
    }
    const entry = entries[at];
    const { player, row, track, points, secret } = entry;
    const rules = rulesOf(details);
    const { value, fault } = readSum(typed);
    const masked = secret && !you;
    const type = (text) => {
      [typed, refused] = [text.slice(0, LONGEST), false];
      dialog.render();
    };
    const onward = () => {
      at += 1;
      type("");
    };
    const press = (key) => () => type(key === "C" ? "" : key === "⌫" ? typed.slice(0, -1) : typed + key);
    const total = game.players.find(({ seat }) => seat === player)[track];
    const wrong = Boolean(fault) && (refused || !["empty", "unfinished"].includes(fault));
    const shown = fault || masked ? null : value;

    function note() {
      if (wrong) return t(`keypad.${fault}`, { most: figure(MOST) });
      if (masked) return t("keypad.masked");
      if (!row) return shown === null ? t("keypad.now", { total: figure(total) }) : t("keypad.makes", { total: figure(total + shown) });
      return points != null ? t("keypad.now", { total: figure(points) }) : t(secret ? "keypad.secret" : "keypad.sums");
    }

    return {
      template: "scoreboard-keypad",
      members: entry.members,
      what: row ? rowName(rules, row) : track === "mad" ? secondName(rules) : t("pad.points"),
      place: entries.length > 1 ? t("keypad.place", { number: at + 1, all: entries.length }) : "",
      kind: masked ? "password" : "text",
      typed,
      longest: LONGEST,
      note: note(),
      wrong,
      keys: KEYS.map((key) => ({ key, name: KEY_NAMES[key] && t(`keypad.key-${KEY_NAMES[key]}`), press: press(key) })),
      send: shown === null ? t("keypad.enter") : row ? t("keypad.enter-number", { number: figure(shown) }) : t("keypad.add", { number: signed(shown) }),
      skip: entries.length > 1 && onward,
      type: (event) => type(event.target.value),
      // A tap on a key must leave the focus in the field, where a real keyboard types.
      keepFocus: (event) => event.preventDefault(),
      async submit() {
        if (fault) {
          refused = true;
          return dialog.render();
        }
        const move = row ? { do: "enter", player, row, points: value } : { do: "score", player, track, by: value };
        if ((await screen.move(move)) && entries[at] === entry) onward();
      },
    };
  });
  document.getElementById("scoreboard-sum")?.focus();
}
