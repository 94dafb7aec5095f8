// The table of records. It is one stop for the Tab key, and the arrow keys move within it.

import { h } from "../lib/dom.js";
import { dateAndTime, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { kindOf, nestedRows, nestedTable, rowOf, valueLink } from "./cells.js";
import { showRecord } from "./record.js";
import { valueText } from "./values.js";

const ADDED = [
  { name: "_site", label: "site", text: (record) => record.site },
  { name: "_first_seen", label: "first seen", text: (record) => dateAndTime(record.first_seen) },
  { name: "_last_seen", label: "last seen", text: (record) => dateAndTime(record.last_seen) },
];
const ROWS_IN_A_LEAP = 10;

export function grid(table, records, { first, sort, onSort }) {
  const added = ADDED.filter(({ name }) => name !== "_site" || table.sites.length > 1);
  const heads = [
    h("th.count", { scope: "col" }, h("span.unseen", {}, "Record")),
    table.fields.map((field) =>
      head(field.name, field.name, { kind: kindOf(field), sort, onSort: field.type && !field.many && onSort }),
    ),
    added.map(({ name, label }) => head(name, label, { sort, onSort })),
  ];
  const lines = records.map((record, at) => {
    const row = rowOf(record, table.fields);
    const open = h(
      "button.value",
      {
        onclick: () => showRecord(table, record),
        "aria-label": `Open record ${first + at}`,
        title: "Open this record",
      },
      number(first + at),
    );
    return h(
      "tr",
      {},
      h("th.count", { scope: "row" }, open),
      table.fields.map((field) =>
        h("td", { class: kindOf(field) }, field.fields.length ? expander(row, field) : valueLink(row, field)),
      ),
      added.map(({ text }) => h("td.muted", {}, h("span.value", {}, text(record)))),
    );
  });
  const element = h(
    "table.grid",
    { role: "grid", "aria-label": table.name },
    h("thead", {}, h("tr", {}, heads)),
    h("tbody", {}, lines),
  );
  withArrowKeys(element);
  return element;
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

function expander(row, field) {
  const count = nestedRows(row, field).length;
  if (!count) return valueLink(row, field);
  let below;
  function onclick() {
    const line = toggle.closest("tr");
    below ??= h(
      "tr.below",
      {},
      h("td", { colspan: line.cells.length }, h("div", {}, h("h3", {}, field.name), nestedTable(row, field))),
    );
    if (below.isConnected) below.remove();
    else line.after(below);
    toggle.ariaExpanded = String(below.isConnected);
  }
  const toggle = h(
    "button.value.expander",
    { onclick, "aria-expanded": "false" },
    icon("chevron-right"),
    field.many && h("span.badge.plain", {}, number(count)),
    h("span.clipped", {}, valueText(field, row.data[field.name])),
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
