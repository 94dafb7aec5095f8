// The table of records. It is one stop for the Tab key, and the arrow keys move within it.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { icon } from "../lib/widgets/icons.js";
import { badge } from "../lib/widgets/states.js";
import { kindOf, nestedRows, nestedTable, recordLink, rowOf, valueLink } from "./cells.js";
import { valueText } from "./values.js";

const ROWS_IN_A_LEAP = 10;

/** `columns` are those of columns.js. A row's marks follow the first of them. */
export function grid(table, columns, records, { first, sort, onSort, open }) {
  const hasMarks = records.some((record) => marksOf(record).length > 0);
  const withMarks = ([name, ...rest], marks) => [name, hasMarks && marks, rest];
  const unlabelled = (label, kind) => h("th", { scope: "col", class: kind }, h("span.unseen", {}, label));
  const heads = columns.map(({ name, label, field }) => {
    const isSortable = !field || (field.type && !field.many);
    return head(name, label, { kind: field && kindOf(field), sort, onSort: isSortable && onSort });
  });
  const lines = records.map((record, at) => {
    const row = rowOf(table, record);
    const stop = (name) => ({ "data-focus": `${record.id} ${name}` });
    const opener = (name, attributes, content) =>
      recordLink(row, open, { class: "value", ...stop(name), ...attributes }, content);
    const cells = columns.map(({ name, field, text }) => {
      if (!field) return h("td.muted", {}, opener(name, {}, text(record)));
      const content = field.fields.length ? nestedCell : valueLink;
      return h("td", { class: kindOf(field) }, content(row, field, open, stop(name)));
    });
    const count = opener("_count", { "aria-label": `Open record ${first + at}` }, number(first + at));
    const marks = marksOf(record);
    return h(
      "tr",
      {},
      h("th.count", { scope: "row" }, count),
      withMarks(cells, h("td.marks", {}, marks.length > 0 && opener("_marks", {}, marks))),
    );
  });
  const element = h(
    "table.grid",
    { role: "grid", "aria-label": table.name },
    h("thead", {}, h("tr", {}, unlabelled("Record", "count"), withMarks(heads, unlabelled("Marks")))),
    h("tbody", {}, lines),
  );
  withArrowKeys(element);
  return element;
}

function marksOf({ duplicates, held }) {
  const noun = h("span.spelled", {}, duplicates.length > 1 ? " duplicates" : " duplicate");
  return [
    duplicates.length > 0 && badge("info", [icon("copy"), h("span", {}, number(duplicates.length), noun)]),
    Object.keys(held).length > 0 && badge("warn", [icon("alert"), h("span.spelled", {}, "Held back")]),
  ].filter(Boolean);
}

function head(name, label, { kind, sort, onSort }) {
  if (!onSort) return h("th", { scope: "col" }, h("span.value", {}, label));
  const order = { [name]: "ascending", [`-${name}`]: "descending" }[sort];
  const next = { ascending: `-${name}`, descending: "" }[order] ?? name;
  const arrow = icon(order === "descending" ? "arrow-down" : "arrow-up");
  const sorter = h(
    "button.value",
    { onclick: () => onSort(next), "data-focus": `sort ${name}`, title: `Sort by ${label}` },
    label,
    arrow,
  );
  return h("th", { scope: "col", class: kind, "aria-sort": order }, sorter);
}

/** A single record with a key opens at once. Any other unfolds below its row. */
function nestedCell(row, field, open, attributes) {
  const rows = nestedRows(row, field);
  if (!rows.length) return valueLink(row, field, open, attributes);
  const text = valueText(field, row.data[field.name]);
  if (field.table && !field.many) return recordLink(rows[0], open, { class: "value name", ...attributes }, text);
  const table = () => nestedTable(row, field, (inner, each) => valueLink(inner, each, open));
  let below;
  function onclick() {
    const line = toggle.closest("tr");
    below ??= h(
      "tr.below",
      {},
      h("td", { colspan: line.cells.length }, h("div", {}, h("h3", {}, field.name), table())),
    );
    if (below.isConnected) below.remove();
    else line.after(below);
    toggle.ariaExpanded = String(below.isConnected);
  }
  const toggle = h(
    "button.value.expander",
    { onclick, "aria-expanded": "false", ...attributes },
    icon("chevron-right"),
    field.many && h("span.badge.plain", {}, number(rows.length)),
    h("span.clipped", {}, text),
  );
  return toggle;
}

function withArrowKeys(element) {
  const lines = [...element.rows].map((line) => [...line.cells].map((cell) => cell.querySelector(".value") ?? cell));
  lines.flat().forEach((stop) => (stop.tabIndex = -1));
  let current = lines[1][0];
  current.tabIndex = 0;
  const placeOf = (stop) => {
    const row = lines.findIndex((line) => line.includes(stop));
    return [row, lines[row]?.indexOf(stop)];
  };
  element.addEventListener("focusin", ({ target }) => {
    if (placeOf(target)[0] < 0) return;
    current.tabIndex = -1;
    (current = target).tabIndex = 0;
  });
  element.addEventListener("keydown", (event) => {
    const [row, column] = placeOf(event.target);
    const [down, right] =
      {
        ArrowUp: [-1, 0],
        ArrowDown: [1, 0],
        ArrowLeft: [0, -1],
        ArrowRight: [0, 1],
        PageUp: [-ROWS_IN_A_LEAP, 0],
        PageDown: [ROWS_IN_A_LEAP, 0],
        Home: [0, -Infinity],
        End: [0, Infinity],
      }[event.key] ?? [];
    if (row < 0 || down === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const within = (all, at) => all[Math.min(all.length - 1, Math.max(0, at))];
    within(within(lines, row + down), column + right).focus();
  });
}
