// The bar at the foot of every page. Notices have it to themselves, so none of them moves or hides anything.

import { mount } from "./dom.js";
import { worded } from "./words.js";

export const board = Object.assign(document.createElement("footer"), { className: "noticeboard" });
let fill, toast, fading;
let standing = {};

const draw = () => fill?.({ ...standing, toast, empty: !toast && !standing.busy });

export function mountBoard() {
  document.body.append(board);
  fill = mount(board, "noticeboard");
  draw();
}

/** What stays until it is dealt with: the data for the `noticeboard` template. */
export function pin(notices) {
  standing = notices;
  draw();
}

export function hushToasts() {
  toast = null;
  draw();
}

/** Shows a sentence, or a list of sentences, for a moment. `kind` is "news" or "refusal". */
export async function say(said, kind = "news") {
  const text = (await Promise.all([said].flat().map(worded))).join(" ");
  toast = { text, kind };
  draw();
  clearTimeout(fading);
  fading = setTimeout(hushToasts, 3500 + 40 * text.length);
}
