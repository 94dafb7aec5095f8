// What a cell shows: a value, the way to its record, and the way to correct it.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { outside, readable } from "../lib/format.js";
import { icon } from "../lib/widgets/icons.js";
import { href } from "../lib/router.js";
import { isBlank, isNumeric, valueText } from "./values.js";

const LONGEST_TEXT = 300;

/**
 * A row is a record, or one nested in it: { record, fields, data, text, ids, table, id }. The last two name what a
 * click opens, which for a nested row is the record around it, unless it `isRelated`: a record with a key.
 */
export function rowOf(table, record) {
  const { data, text, ids, id } = record;
  return { record, fields: table.fields, data, text, ids, table: table.name, id };
}

export function nestedRows(row, field) {
  const [all, texts, trees] = [row.data, row.text, row.ids].map((each) => [each[field.name] ?? []].flat());
  return all.map((data, at) => {
    const ids = trees[at] ?? {};
    const isRelated = Boolean(field.table && ids._id);
    const opened = isRelated && { table: field.table, id: ids._id };
    return { ...row, fields: field.fields, data, text: texts[at] ?? {}, ids, isRelated, ...opened };
  });
}

export function kindOf(field) {
  return isNumeric(field) && "number";
}

/** It also works in a new tab. */
export function recordLink({ table, id }, open, attributes, ...content) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(table, id);
  }
  const address = href(path`/data/${table}`, { record: id });
  return h("a", { href: address, dir: "auto", onclick, ...attributes }, content);
}

/** In the table, where it opens its record. */
export function valueLink(row, field, open, attributes = {}) {
  const value = row.data[field.name];
  const shown = (isAddress(field) && value ? [value].flat().map(readable).join(" · ") : valueText(field, value))
    .slice(0, LONGEST_TEXT)
    .toWellFormed();
  const doubt = doubtAbout(row.record, field);
  const own = {
    class: ["value", !shown && "blank", doubt && "held", isName(row, field) && "name"].filter(Boolean).join(" "),
    title: doubt ?? shown,
    "aria-label": !shown && `No ${field.name}`,
  };
  return recordLink(row, open, { ...own, ...attributes }, doubt && heldMark(), shown || "–");
}

/** In an open record, where it is shown whole, with a link to its place on the page. */
export function correctableValue(row, field, open) {
  const value = row.data[field.name];
  const doubt = doubtAbout(row.record, field);
  let shown = valueText(field, value) || h("span.muted", {}, "–");
  if (isAddress(field) && !isBlank(value)) shown = [value].flat().map((url) => h("div.clipped", {}, outside(url)));
  else if (row.isRelated && isName(row, field)) shown = recordLink(row, open, {}, shown);
  return h(
    "div.correctable",
    { class: doubt && "held" },
    h("div.grow", { dir: "auto" }, shown, doubt && h("div.hint", {}, doubt)),
    !row.record.is_gone && correctionLink(row, field, { class: "button quiet small square" }, icon("pencil")),
  );
}

export function correctionLink(row, field, attributes, content) {
  const text = [row.text[field.name] ?? []].flat()[0]?.slice(0, LONGEST_TEXT).toWellFormed();
  const followed = row.fields.find((each) => each.follow && each !== field);
  const place = { page: row.record.url, field: field.path, text, link: followed && row.data[followed.name] };
  const address = href(path`/annotate/${row.record.site}`, place);
  const title = text ? `Read from “${text}”. See it on its page, and correct it.` : "Mark it on its page.";
  return h("a", { href: address, title, "aria-label": `Correct ${field.name}`, ...attributes }, content);
}

/** `cellOf` shows a plain field of a row. */
export function nestedTable(row, field, cellOf) {
  const cell = (inner, each) => {
    const isTable = each.fields.length > 0 && !isBlank(inner.data[each.name]);
    return h("td", { class: kindOf(each) }, isTable ? nestedTable(inner, each, cellOf) : cellOf(inner, each));
  };
  const heads = field.fields.map((each) => h("th", { scope: "col", class: kindOf(each) }, each.name));
  const lines = nestedRows(row, field).map((inner) => field.fields.map((each) => cell(inner, each)));
  const body = lines.map((cells) => h("tr", {}, cells));
  return h("table.nested", { "aria-label": field.name }, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, body));
}

function isAddress(field) {
  return field.type === "url" || field.type === "image";
}

/** A record goes by its first text. */
function isName(row, field) {
  return field === (row.fields.find((each) => each.type === "text" && !each.on_link) ?? row.fields[0]);
}

/** Why the field is held back, or null. That holds for all that is nested in it, and shows on what it is nested in. */
export function doubtAbout({ held }, field) {
  const overlaps = (path) => `${path}.`.startsWith(`${field.path}.`) || field.path.startsWith(`${path}.`);
  const path = Object.keys(held).find(overlaps);
  return path ? `Held back, and maybe out of date: ${held[path]}.` : null;
}

function heldMark() {
  return [icon("alert"), h("span.unseen", {}, "Held back: ")];
}
