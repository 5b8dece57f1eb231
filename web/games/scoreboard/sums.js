// Reads what is typed on the keypad: whole numbers joined by +, − and ×.

export const MOST = 9999999;

const GROUPED = /(^|[^\d,.])(\d{1,3}(?:[,. ]\d{3})+)(?![\d,.])/g;
const SUM = /^[+-]?\d+(?:(?:[+-]|\*-?)\d+)*$/;
const TERM = /[+-]?\d+(?:\*-?\d+)*/g;

/** `{value}`, or `{fault}`: "empty", "unfinished", "fraction", "not-a-number" or "too-big". */
export function readSum(typed) {
  const text = typed
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace(/[×x]/gi, "*")
    .replace(GROUPED, (_, before, number) => before + number.replace(/\D/g, ""))
    .replace(/\s*([+*-])\s*/g, "$1")
    .trim();
  if (!text) return { fault: "empty" };
  if (!SUM.test(text)) return { fault: SUM.test(`${text}0`) ? "unfinished" : /\d[.,⁄/]\d/.test(text) ? "fraction" : "not-a-number" };
  const terms = text.match(TERM).map((term) => term.split("*").reduce((product, factor) => product * factor, 1));
  const value = terms.reduce((sum, term) => sum + term, 0);
  return terms.every(Number.isSafeInteger) && Math.abs(value) <= MOST ? { value } : { fault: "too-big" };
}
