// Runs in each page of the careless table, before the page's own scripts.

window.careless = {
  moves: new Map(), // By id, so that a retry is not a second move.
  downs: [],

  /** The controls that a finger could reach now. */
  controls() {
    const all = document.querySelectorAll("button, summary, label:not(.field)");
    const usable = (each) => !each.closest(':disabled, [aria-disabled="true"], [inert]') && each.getClientRects().length;
    this.found = [...all].filter(usable);
    return this.found.map((each) => ({
      label: (each.getAttribute("aria-label") ?? each.textContent).trim(),
      repeats: each.hasAttribute("data-repeat"),
      inGame: Boolean(each.closest("main, dialog")),
    }));
  },

  content: () => document.body.innerHTML + [...document.querySelectorAll("textarea")].map((each) => each.value),

  /** Each lot's slot, and how many votes are on it. */
  belt: () => [...document.querySelectorAll(".lot")].map((lot) => [lot.querySelector(".slot").textContent, lot.querySelectorAll(".space[data-fate]").length]),

  forget() {
    this.moves.clear();
    this.downs = [];
  },

  aimAt(index) {
    this.found[index].scrollIntoView({ block: "center" });
    this.forget();
    const { x, y, width, height } = this.found[index].getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  },
};

function note(body) {
  if (typeof body !== "string" || !body.includes('"move"')) return;
  const { id, move } = JSON.parse(body);
  careless.moves.set(id, move);
}

const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (frame) {
  note(frame);
  return send.call(this, frame);
};
const plainFetch = fetch;
window.fetch = (url, options) => (note(options?.body), plainFetch(url, options));
addEventListener("pointerdown", () => careless.downs.push(performance.now()), true);
