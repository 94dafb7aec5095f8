// What a cell shows. A value links to the place on its page that it was read from.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { readable } from "../lib/format.js";
import { href } from "../lib/router.js";
import { isBlank, isNumeric, valueText } from "./values.js";

const LONGEST_TEXT = 300;

/** A row is a record, or one nested in it: { record, fields, data, text }. */
export function rowOf(record, fields) {
  return { record, fields, data: record.data, text: record.text };
}

export function nestedRows({ record, data, text }, field) {
  const texts = [text[field.name] ?? []].flat();
  return [data[field.name] ?? []]
    .flat()
    .map((each, at) => ({ record, fields: field.fields, data: each, text: texts[at] ?? {} }));
}

export function valueLink(row, field, { isWhole, ...attributes } = {}) {
  const value = row.data[field.name];
  const source = [row.text[field.name] ?? []].flat()[0]?.slice(0, LONGEST_TEXT).toWellFormed();
  const followed = row.fields.find((each) => each.follow && each !== field);
  const place = { page: row.record.url, field: field.path, text: source, link: followed && row.data[followed.name] };
  const address = href(path`/annotate/${row.record.site}`, place);
  if (isBlank(value)) {
    return h(
      "a.value.blank",
      { href: address, title: "Empty. Open the page to mark it.", "aria-label": `No ${field.name}`, ...attributes },
      "–",
    );
  }
  const isAddress = (field.type === "url" || field.type === "image") && !field.many;
  const shown = isAddress ? readable(value) : valueText(field, value);
  const title = field.many ? shown.slice(0, LONGEST_TEXT) : source;
  return h(
    "a.value",
    { href: address, title, dir: "auto", ...attributes },
    isWhole ? shown : shown.slice(0, LONGEST_TEXT),
  );
}

export function kindOf(field) {
  return isNumeric(field) && "number";
}

export function nestedTable(row, field) {
  const cell = (inner, each) => {
    if (!each.fields.length) return h("td", { class: kindOf(each) }, valueLink(inner, each));
    return h("td", {}, isBlank(inner.data[each.name]) ? h("span.value.blank", {}, "–") : nestedTable(inner, each));
  };
  return h(
    "table.nested",
    { "aria-label": field.name },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        field.fields.map((each) => h("th", { scope: "col", class: kindOf(each) }, each.name)),
      ),
    ),
    h(
      "tbody",
      {},
      nestedRows(row, field).map((inner) =>
        h(
          "tr",
          {},
          field.fields.map((each) => cell(inner, each)),
        ),
      ),
    ),
  );
}
