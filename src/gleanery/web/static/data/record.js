// One record in full, with its history.

import { api, path } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { dateAndTime, outside } from "../lib/format.js";
import { loader } from "../lib/live.js";
import { nestedTable, rowOf, valueLink } from "./cells.js";
import { differences, kindBadge, nameOf } from "./changes.js";
import { isBlank } from "./values.js";

export async function showRecord(table, record) {
  const shown = new AbortController();
  const row = rowOf(record, table.fields);
  const entry = (term, content) => [h("dt", {}, term), h("dd", {}, content)];
  const values = table.fields.map((field) => {
    const isTable = field.fields.length > 0 && !isBlank(record.data[field.name]);
    return entry(field.name, isTable ? nestedTable(row, field) : valueLink(row, field, { isWhole: true }));
  });
  const origin = [
    entry(
      "page",
      [record.url, ...record.also_at].map((url) => h("div", {}, outside(url))),
    ),
    entry("first seen", dateAndTime(record.first_seen)),
    entry("last seen", dateAndTime(record.last_seen)),
  ];
  const content = h(
    "div.stack",
    {},
    h("p.hint", {}, "Choose a value to see it on its page, and to correct it."),
    h("dl.values", {}, values),
    h("dl.values.origin", {}, origin),
    !table.nested_in && [h("h3", {}, "History"), history(table, record, shown.signal)],
  );
  await dialog(nameOf(table, record), () => content, { kind: "drawer" });
  shown.abort();
}

function history(table, record, signal) {
  const element = h("div");
  async function load() {
    const { changes } = await api.get(path`/tables/${table.name}/changes`, { record_id: record.id }, { signal });
    if (!changes.length) return h("p.muted", {}, "No change has been noted.");
    const item = (change) =>
      h(
        "li",
        {},
        h("div.row", {}, kindBadge(change), h("span.muted", {}, dateAndTime(change.at))),
        differences(table, change),
      );
    return h("ol.timeline", {}, changes.map(item));
  }
  loader(element, load, signal)();
  return element;
}
