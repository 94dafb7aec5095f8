// One record in full: its values, its duplicates, the records that it belongs to, and its history.

import { api, path } from "../../lib/api.js";
import { button } from "../../lib/widgets/controls.js";
import { dialog } from "../../lib/widgets/dialogs.js";
import { h } from "../../lib/dom.js";
import { dateAndTime, outside } from "../../lib/format.js";
import { loader } from "../../lib/live.js";
import { amendQuery, href } from "../../lib/router.js";
import { notice } from "../../lib/widgets/states.js";
import { correctableValue, correctionLink, doubtAbout, nestedTable, rowOf } from "../cells.js";
import { duplicatesTable, relationTable } from "./relations.js";
import { timeline } from "./timeline.js";
import { isBlank, nameOf } from "../values.js";

/**
 * Gives a function that opens a record by its table's name and its id. The address names the open record, so that
 * Back from the annotator returns to it.
 */
export function recordOpener(tables, current, query, signal) {
  const trail = [];
  const [title, body] = [h("span"), h("div.stack.record.loaded", { tabindex: -1 })];
  const reload = loader(body, load, signal);
  async function load(own) {
    const [step, former] = trail.toReversed();
    const { name, id } = step;
    amendQuery({ record: id, of: name === current.name ? null : name });
    const details = await api.get(path`/tables/${name}/records/${id}`, {}, { signal: own });
    const table = tables.find((each) => each.name === name);
    title.textContent = step.title = nameOf(table, details.record);
    const back = () => (trail.pop(), show());
    const way =
      former && button(h("span.clipped", {}, former.title), back, { kind: "quiet.back", icon: "chevron-left" });
    return [way, sections(tables, table, details, open)];
  }
  async function show() {
    await reload();
    body.closest("dialog")?.scrollTo(0, 0);
    body.focus({ preventScroll: true });
  }
  async function open(name, id) {
    if (trail.push({ name, id }) > 1) return show();
    title.textContent = "Record";
    body.replaceChildren();
    const closed = dialog(title, () => body, { kind: "drawer" });
    show();
    await closed;
    trail.length = 0;
    if (!signal.aborted) amendQuery({ record: null, of: null });
  }
  if (query.get("record")) open(query.get("of") ?? current.name, query.get("record"));
  return open;
}

function sections(tables, table, { record, duplicates, relations, changes }, open) {
  const section = (heading, ...content) => h("section.stack.close", {}, h("h3", {}, heading), content);
  const related = (relation) =>
    section(`In ${relation.table}: ${relation.path}`, relationTable(tables, relation, open));
  return [
    record.is_gone && notice("bad", "This record is gone from its site. These are its last values."),
    Object.keys(record.held).length > 0 && heldNotice(record),
    duplicates.length > 0 && section("Likely duplicates", duplicatesTable(table, [record, ...duplicates], open)),
    section("Values", values(table, record, open)),
    relations.map(related),
    !table.nested_in && section("History", timeline(table, record, changes)),
    section("Source", source(record)),
  ];
}

function heldNotice({ site }) {
  const decide = h("a.button.small", { href: href(path`/sites/${site}`) }, "Decide");
  return notice("warn", "A page of this record no longer looks as it did, so new values are held back.", decide);
}

function entry(term, content) {
  return [h("dt", {}, term), h("dd", {}, content)];
}

function values(table, record, open) {
  const row = rowOf(table, record);
  const cellOf = (inner, field) => correctableValue(inner, field, open);
  const isEmpty = (field) => isBlank(record.data[field.name]) && !doubtAbout(record, field);
  const stated = table.fields
    .filter((field) => !isEmpty(field))
    .map((field) => entry(field.name, field.fields.length ? nestedTable(row, field, cellOf) : cellOf(row, field)));
  const empties = table.fields
    .filter(isEmpty)
    .map((field, at) => [at > 0 && ", ", record.is_gone ? field.name : correctionLink(row, field, {}, field.name)]);
  return [h("dl.values", {}, stated), empties.length > 0 && h("p.hint", {}, "No value for ", empties, ".")];
}

function source({ site, url, also_at, first_seen, last_seen }) {
  const pages = [url, ...also_at].map((each) => h("div", {}, outside(each)));
  return h(
    "dl.values",
    {},
    entry("site", h("a", { href: href(path`/sites/${site}`) }, site)),
    entry("page", pages),
    entry("first seen", dateAndTime(first_seen)),
    entry("last seen", dateAndTime(last_seen)),
  );
}
