// Puts messages into words, as companion/language/catalogue.py does. Each area is fetched when first needed.

const PLACEHOLDER = /\{(\w+)\}/g;
const REFETCH_MS = 2000;
const LONGEST_WAIT_MS = 2000;

export const language = document.documentElement.lang;
const numbers = new Intl.NumberFormat(language);
const areas = new Map();
const fetches = new Map();
const listeners = new Set();
/** Translations of our own text that is stored in English, such as a card's name, by that English. */
const stored = new Map();

/** A message: a key in the catalogue, and its parameters. Templates, toasts and dialogs take it as it is. */
export const t = (key, parameters) => ({ say: key, with: parameters });
export const isMessage = (value) => typeof value?.say === "string";

/** Calls `listener` whenever it is worth drawing the words again. */
export const onWords = (listener) => listeners.add(listener);
const redraw = () => listeners.forEach((listener) => listener());

let retrying;
let awaited = 0;
const markBusy = (change) => document.body.toggleAttribute("data-awaiting-words", (awaited += change) > 0);

export function loadArea(name) {
  if (!fetches.has(name)) {
    const fetching = fetch(`/words/${language}/${name}.json`).then(async (response) => {
      const area = await response.json();
      areas.set(name, area);
      if (!Array.isArray(area)) for (const entry of Object.entries(area)) stored.set(...entry);
      redraw();
    });
    fetches.set(name, fetching);
    markBusy(1);
    const forget = () => {
      fetches.delete(name);
      // Drawing them again fetches any that are still wanted.
      clearTimeout(retrying);
      retrying = setTimeout(redraw, REFETCH_MS);
    };
    fetching.catch(forget).then(() => markBusy(-1));
  }
  return fetches.get(name);
}

/** Fetches the areas that this JSON or HTML mentions. Gives a promise, or nothing if they are all here. */
export function loadAreasIn(source) {
  const key = source.trimStart()[0] === "<" ? /\{@([a-z-]+)\./g : /"say":"([a-z-]+)\./g;
  const named = Array.from(source.matchAll(key), (found) => found[1]);
  const missing = named.filter((name) => !areas.has(name));
  return missing.length ? Promise.all(missing.map(loadArea)) : undefined;
}

/** Waits for the words of each message in `data`. Any that are lost or slow are filled in later. */
export const wordsOf = (data) =>
  new Promise((resolve) => {
    const coming = loadAreasIn(JSON.stringify(data ?? ""));
    if (!coming) return resolve();
    coming.then(resolve, resolve);
    setTimeout(resolve, LONGEST_WAIT_MS);
  });

/** `parameter(name)` gives each placeholder's value. It is empty until the key's area has arrived. */
export function wordsFor(key, parameter) {
  const name = key.slice(0, key.indexOf("."));
  if (!areas.has(name)) {
    loadArea(name);
    return "";
  }
  const area = areas.get(name).find((each) => key in each.messages);
  if (!area) throw new Error(`The catalogue has no ${key}.`);
  let wording = area.messages[key];
  if (typeof wording !== "string") {
    const size = Math.abs(Math.trunc(parameter("count") ?? 0));
    wording = wording[area.plurals[size < 100 ? size : 100 + (size % 100)]];
  }
  return wording.replace(PLACEHOLDER, (_, blank) => words(parameter(blank)));
}

/** A message, or one of its parameters, in words. */
export function words(value) {
  if (isMessage(value)) return wordsFor(value.say, (name) => value.with?.[name]);
  if (typeof value === "number") return numbers.format(value);
  if (!Array.isArray(value)) return stored.get(value) ?? String(value ?? "");
  if (value.length < 2) return words(value[0]);
  const [first, second, ...rest] = value;
  return words(rest.length ? [t("common.list-more", { first, second }), ...rest] : t("common.list-last", { first, second }));
}

/** The same, for words that are used once and not drawn again, such as speech. */
export async function worded(value) {
  await Promise.all([loadArea("common"), loadAreasIn(JSON.stringify(value ?? ""))]);
  return words(value);
}
