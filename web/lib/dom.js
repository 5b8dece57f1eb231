// The keyed updater that fills <template>s from plain data. docs/pages.md has the notation.

import { activate } from "./taps.js";
import { isMessage, loadAreasIn, onWords, words, wordsFor } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";
const BLANK = /\{([!@]?[\w.-]+)\}/g;
const PROPERTIES = ["value", "checked"];
const TAPS = ["click", "submit"];

function lookUp(scopes, path) {
  if (path[0] === "!") return !present(lookUp(scopes, path.slice(1)));
  if (path[0] === "@") return wordsFor(path.slice(1), (name) => lookUp(scopes, name));
  const names = path.split(".");
  return names.reduce((value, name) => value?.[name], scopes.find((scope) => names[0] in scope));
}

const present = (value) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

const shown = (value) => (isMessage(value) || Array.isArray(value) ? words(value) : value);
/** Only text that is read is translated, and never a field's value or an address. */
const read = (value) => (typeof value === "string" ? words(value) : shown(value));

/** Text with blanks. A blank that stands alone keeps its value's type. */
function binding(text, write, show = shown) {
  const whole = /^\{([!@]?[\w.-]+)\}$/.exec(text);
  let last = write;
  return (scopes) => {
    const value = whole ? show(lookUp(scopes, whole[1])) : text.replace(BLANK, (_, path) => show(lookUp(scopes, path)) ?? "");
    // Writing only changes is what keeps typed text, and keeps live regions quiet.
    if (value !== last) write((last = value));
  };
}

function attributeWriter(element, name) {
  if (name.startsWith("--")) return (value) => element.style.setProperty(name, value);
  if (PROPERTIES.includes(name)) return (value) => (element[name] = value ?? "");
  const aria = name.startsWith("aria-");
  return (value) => {
    if (value == null || (value === false && !aria)) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !aria ? "" : value);
    if (name === "icon") element.firstChild.setAttribute("href", `#icon-${value}`);
  };
}

function between(first, last) {
  const nodes = [];
  for (let node = first.nextSibling; node && node !== last; node = node.nextSibling) nodes.push(node);
  return nodes;
}

/** A browser that translates the page swaps text nodes for its own, so the place is marked by comments. */
function textWriter(node) {
  const [first, last] = [new Comment(), new Comment()];
  node.before(first);
  node.after(last);
  return (value) => {
    node.data = value ?? "";
    if (first.nextSibling === node) return;
    for (const translated of between(first, last)) translated.remove();
    first.after(node);
  };
}

function drawIcon(placeholder) {
  const svg = document.createElementNS(SVG, "svg");
  svg.append(document.createElementNS(SVG, "use"));
  for (const { name, value } of placeholder.attributes) svg.setAttribute(name, value);
  svg.setAttribute("aria-hidden", true);
  placeholder.replaceWith(svg);
  return svg;
}

function bind(node, updates) {
  if (node.nodeType === Node.TEXT_NODE && node.data.includes("{")) {
    updates.push(binding(node.data, textWriter(node), read));
  }
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  if (node.localName === "template") return updates.push(region(node));
  const element = node.hasAttribute("icon") ? drawIcon(node) : node;
  for (const child of [...element.childNodes]) bind(child, updates);
  for (const { name, value } of [...element.attributes]) {
    if (name.startsWith("on-")) {
      let handler;
      updates.push((scopes) => (handler = lookUp(scopes, value)));
      element.addEventListener(name.slice(3), (event) => {
        if (event.type === "submit") event.preventDefault();
        if (TAPS.includes(event.type)) activate(element, () => handler?.(event));
        else handler?.(event);
      });
      element.removeAttribute(name);
    } else if (value.includes("{") || name === "icon") {
      element.removeAttribute(name);
      updates.push(binding(value, attributeWriter(element, name)));
    }
  }
}

/** One copy of a template, between two markers. */
function copyOf(template) {
  const fragment = template.content.cloneNode(true);
  const updates = [];
  for (const child of [...fragment.childNodes]) bind(child, updates);
  const [first, last] = [new Comment(), new Comment()];
  fragment.prepend(first);
  fragment.append(last);
  return {
    first,
    last,
    update: (scopes) => updates.forEach((update) => update(scopes)),
    nodes: () => [first, ...between(first, last), last],
  };
}

/** What a nested <template> stands for now: a list of [key, template, scopes]. */
function contents(template, scopes) {
  const [{ name, value: path }] = template.attributes;
  if (name === "use") return [[path, document.getElementById(path), scopes]];
  const value = lookUp(scopes, path);
  if (!present(value)) return [];
  if (name === "if") return [[path, template, scopes]];
  if (name === "show") return [[`${value.template} ${value.key}`, document.getElementById(value.template), [value]]];
  return value.map((item, index) => [
    item?.key ?? index,
    template,
    [typeof item === "object" && !isMessage(item) ? item : { item }, ...scopes],
  ]);
}

function region(template) {
  const anchor = new Comment();
  template.replaceWith(anchor);
  let copies = new Map();
  return (scopes) => {
    const wanted = contents(template, scopes);
    const kept = new Map(wanted.map(([key, source]) => [key, copies.get(key) ?? copyOf(source)]));
    for (const [key, copy] of copies) if (!kept.has(key)) copy.nodes().forEach((node) => node.remove());
    copies = kept;
    let previous = anchor;
    for (const [key, , inner] of wanted) {
      const copy = copies.get(key);
      copy.update(inner);
      if (previous.nextSibling !== copy.first) previous.after(...copy.nodes());
      previous = copy.last;
    }
  };
}

let adrift = false;

/** Call when the focused element has gone. The focus moves to `data-refocus` as soon as there is one. */
export function refocus(root = document) {
  if (document.activeElement === document.body) root.querySelector("[data-refocus]")?.focus({ preventScroll: true });
  adrift = document.activeElement === document.body;
}

/** Each mounted copy, and the data that it last showed. */
const mounted = new Map();
onWords(() => mounted.forEach((data, copy) => copy.update([data])));

/** Appends the template with this id to `root`, and returns the function that fills it. */
export function mount(root, id) {
  const copy = copyOf(document.getElementById(id));
  for (const each of mounted.keys()) if (!each.first.isConnected) mounted.delete(each);
  return (data) => {
    mounted.set(copy, data);
    const focused = document.activeElement;
    copy.update([data]);
    if (copy.first.parentNode !== root) root.append(...copy.nodes());
    if (adrift || !focused.isConnected) refocus(root);
  };
}

/** The errors of loads that failed. */
export const failedLoads = new WeakSet();

/** Gives the same promise for the same key, unless it failed. */
export function once(work) {
  const started = new Map();
  return (key) => {
    if (!started.has(key)) {
      started.set(key, work(key));
      started.get(key).catch((error) => {
        started.delete(key);
        failedLoads.add(error);
      });
    }
    return started.get(key);
  };
}

async function fetchDocument(url, type) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} is missing.`);
  return new DOMParser().parseFromString(await response.text(), type);
}

export const loadStyles = once(
  (href) =>
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
    }),
);

/** Adds a file's templates to the page, with any style sheets and other templates that it links to. */
export const loadTemplates = once(async (url) => {
  const file = await fetchDocument(url, "text/html");
  const linked = [...file.querySelectorAll("link")].map((link) => (link.rel === "stylesheet" ? loadStyles : loadTemplates)(link.getAttribute("href")));
  await Promise.all([...linked, loadAreasIn(file.documentElement.innerHTML)]);
  document.head.append(...file.querySelectorAll("template"));
});

export const loadIcons = once(async () => {
  const sheet = (await fetchDocument("/web/icons.svg", "image/svg+xml")).documentElement;
  for (const symbol of sheet.children) symbol.id = `icon-${symbol.id}`;
  sheet.setAttribute("class", "unseen");
  sheet.setAttribute("aria-hidden", true);
  document.body.append(sheet);
});

/** Loads a script, a file of templates or, given a stem, one of each. Gives the script's exports. */
export const load = once(async (path) => {
  if (path.endsWith(".js")) return import(path);
  if (path.endsWith(".html")) return loadTemplates(path).then(() => ({}));
  return (await Promise.all([load(`${path}.js`), load(`${path}.html`)]))[0];
});
