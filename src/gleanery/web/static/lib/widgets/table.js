// A plain table, and a labelled figure.

import { h } from "../dom.js";

/**
 * Each column is { label, cell(row), kind, isUnlabelled }. `kind` is a class, such as number. The first names the row.
 * On a narrow screen each row is a card, with its labels beside the values.
 */
export function table(label, rows, columns) {
  const heads = columns.map((column) =>
    h("th", { scope: "col", class: column.kind }, h("span", { class: column.isUnlabelled && "unseen" }, column.label)),
  );
  const line = (row) =>
    columns.map((column, at) =>
      h(
        at ? "td" : "th",
        { scope: !at && "row", class: column.kind, "data-label": at > 0 && !column.isUnlabelled && column.label },
        column.cell(row),
      ),
    );
  return h(
    "table.table",
    { "aria-label": label },
    h("thead", {}, h("tr", {}, heads)),
    h(
      "tbody",
      {},
      rows.map((row) => h("tr", {}, line(row))),
    ),
  );
}

export function figure(label, value, note) {
  return h("div.card.figure", {}, h("span.muted", {}, label), h("strong", {}, value), note && h("span.hint", {}, note));
}
