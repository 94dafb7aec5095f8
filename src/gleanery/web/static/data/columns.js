// Which of a table's columns are shown. Empty ones are hidden unless the user asks, and the browser keeps that choice.

import { api, path } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { dialog } from "../lib/widgets/dialogs.js";
import { fill, h } from "../lib/dom.js";
import { dateAndTime, number } from "../lib/format.js";
import { isBlank } from "./values.js";

const SITE = { name: "_site", label: "site", text: (record) => record.site };
const TIMES = [
  { name: "_first_seen", label: "first seen", text: (record) => dateAndTime(record.first_seen) },
  { name: "_last_seen", label: "last seen", text: (record) => dateAndTime(record.last_seen) },
];

/** A column is { name, label } with a `field`, or with a `text` to show for a record. */
export function columnChoice(table, onChange, signal) {
  const [first, ...rest] = table.fields.map((field) => ({ name: field.name, label: field.name, field }));
  const all = [first, table.sites.length > 1 && SITE, ...rest, ...TIMES].filter(Boolean);
  const key = `gleanery-columns ${table.name}`;
  const chosen = new Map(JSON.parse(localStorage.getItem(key)));
  const fillRates = new Map();
  let empties = new Set();
  const isShown = ({ name }) => chosen.get(name) ?? !empties.has(name);
  const hidden = h("span.muted");

  /** Fill rates cost a pass over the table, so they are asked for only if these records leave a column empty. */
  async function shown(records, site) {
    const blank = table.fields.filter(({ name }) => records.every(({ data }) => isBlank(data[name])));
    if (blank.length && !fillRates.has(site))
      fillRates.set(site, (await api.get(path`/tables/${table.name}/fill-rates`, { site }, { signal })).fill_rates);
    empties = new Set(blank.map(({ name }) => name).filter((name) => !fillRates.get(site)[name]));
    const columns = all.filter(isShown);
    fill(hidden, columns.length < all.length && `${number(all.length - columns.length)} hidden`);
    return columns;
  }
  function checkbox(column) {
    function onchange() {
      localStorage.setItem(key, JSON.stringify([...chosen.set(column.name, box.checked)]));
      onChange();
    }
    const box = h("input", { type: "checkbox", checked: isShown(column), onchange });
    const label = h("span.clipped", {}, column.label);
    return h("label.row", {}, box, label, empties.has(column.name) && h("span.badge.plain", {}, "empty"));
  }
  function content(close) {
    function reset() {
      localStorage.removeItem(key);
      chosen.clear();
      close();
      return onChange();
    }
    const actions = [button("Reset", reset), button("Done", () => close(), { kind: "primary" })];
    return h("div.stack", {}, h("div.column-list", {}, all.map(checkbox)), h("div.actions", {}, actions));
  }
  const element = button(["Columns", hidden], () => void dialog("Columns", content), { icon: "columns" });
  return { element, shown, forget: () => fillRates.clear() };
}
