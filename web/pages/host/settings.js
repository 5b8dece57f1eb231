// The settings form, made from the fields that the table lists.

import { call } from "./calls.js";
import { attempt, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const at = (values, path) => path.reduce((value, key) => value?.[key], values);
const labelOf = (path) => t(`setting.${path.join("-").replace(/_/g, "-")}`);

function put(changes, [key, ...rest], value) {
  changes[key] = rest.length ? put(changes[key] ?? {}, rest, value) : value;
  return changes;
}

/** What was typed, as the config would hold it. Whatever is not a number is left for the table to refuse. */
function meant({ kind, choices }, input) {
  if (kind === "switch") return input.checked;
  const text = input.value.trim();
  if (!text) return null;
  if (kind === "choice") return choices.find((choice) => String(choice) === text);
  const number = Number(text.replace(",", "."));
  return kind === "number" && Number.isFinite(number) ? number : text;
}

export function settings(page) {
  let fields, simulated, values, fault;
  let saves = 0;
  // What has been changed and not yet saved, by its path joined with dots.
  const edits = new Map();

  async function load() {
    [{ fields, simulated }, values] = await Promise.all([call("GET", "/fields"), call("GET", "/settings")]);
    page.render();
  }

  function control(field, path, label) {
    const name = path.join(".");
    const value = at(values, path);
    const choices = [...(field.default == null ? [""] : []), ...(field.choices ?? [])];
    return {
      key: name,
      name,
      label,
      [`is_${field.kind === "number" ? "text" : field.kind}`]: true,
      mode: field.kind === "number" ? "decimal" : "text",
      value: String(value ?? ""),
      on: Boolean(value),
      blank: field.secret ? t("office.not-shown") : String(field.default ?? ""),
      choices: choices.map((choice) => ({
        value: String(choice),
        label: String(choice) || t("office.usual"),
        on: choice === (value ?? ""),
      })),
      locked: Boolean(field.between_games && page.status.playing),
      edit({ target }) {
        edits.set(name, meant(field, target));
        page.render();
      },
    };
  }

  function table(field, path) {
    const cells = (row) => {
      const inner = { between_games: field.between_games };
      if (row.kind !== "section") return [control({ ...row, ...inner }, [...path, row.key], row.key)];
      return row.parts.map((part) => control({ ...part, ...inner }, [...path, row.key, part.key], `${row.key} ${part.key}`));
    };
    const columns = (field.parts[0].parts ?? [field]).map(({ key }) => ({ key, label: t(`setting.column-${key}`) }));
    const rows = field.parts.map((row) => ({ key: row.key, cells: cells(row) }));
    return { key: path.join("."), is_table: true, label: labelOf(path), columns, rows };
  }

  function controls(parts, prefix) {
    return parts
      .filter(({ key, kind }) => !["file", "section"].includes(kind) && (key !== "simulate" || simulated))
      .map((field) => {
        const path = [...prefix, field.key];
        return field.kind === "table" ? table(field, path) : control(field, path, labelOf(path));
      });
  }

  /** A table's row is removed once all of its boxes are blank, and the table once all of its rows are. */
  function changes(form) {
    const changed = {};
    const boxes = [...form.querySelectorAll(".grid input:not([type=checkbox])")];
    const blank = (path) => !boxes.some(({ name, value }) => name.startsWith(`${path.join(".")}.`) && value.trim());
    for (const [name, value] of edits) {
      const path = name.split(".");
      const emptied = [2, 3].filter((depth) => depth < path.length).map((depth) => path.slice(0, depth)).find(blank);
      put(changed, emptied ?? path, emptied ? null : value);
    }
    return changed;
  }

  async function save(event) {
    try {
      values = await call("PATCH", "/settings", changes(event.target));
      edits.clear();
      [fault, saves] = [null, saves + 1];
      say(t("office.saved"));
    } catch (error) {
      if (error.status === undefined) throw error;
      fault = error.said;
    }
    page.render();
  }

  attempt(load());
  return () => {
    if (!fields) return {};
    const sections = fields.filter(({ kind }) => kind === "section");
    const groups = [
      { key: `table ${saves}`, title: t("office.the-table"), controls: controls(fields, []) },
      ...sections.map(({ key, parts }) => ({ key, title: labelOf([key]), controls: controls(parts, [key]) })),
    ];
    return { groups, save, fault, unchanged: !edits.size };
  };
}
