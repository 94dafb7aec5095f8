// A schema as rows of name, type and "many". What the rows don't show, such as a field's labels, is kept.

import { button, field, iconButton, select } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/widgets/icons.js";
import { TYPES } from "./types.js";

const PER_PAGE = [
  ["", "Find out for each site"],
  ["one", "One record, such as a product's page"],
  ["many", "Many records, as in a list"],
];

export function fieldList(definition, remarks) {
  const name = h("input", { value: definition.name, required: true });
  const perPage = select(PER_PAGE, { value: definition.per_page ?? "" });
  const rows = rowsOf(definition.fields, remarks);
  function edited() {
    const { fields, renamed } = rows.edited();
    const whole = {
      ...definition,
      name: name.value.trim(),
      per_page: perPage.value || undefined,
      fields,
      key: renamed(definition.key),
    };
    if (definition.duplicates) whole.duplicates = duplicatesOf(definition.duplicates, renamed);
    return whole;
  }
  const top = h("div.pair", {}, field("Name of the table", name), field("A page shows", perPage));
  return { element: h("div.stack", {}, top, rows.element), definition: edited, renames: rows.renames };
}

function rowsOf(fields, remarks = {}) {
  const list = h("ul.field-rows");
  const rows = new Set();
  const more = button("Add a field", () => add("", "text").focus(), { kind: "small", icon: "plus" });
  function add(name, given) {
    const row = rowOf(
      name,
      typeof given === "string" ? { type: given } : given,
      Object.hasOwn(remarks, name) && remarks[name],
      () => {
        rows.delete(row);
        (row.element.nextElementSibling?.querySelector("input") ?? more).focus();
        row.element.remove();
      },
    );
    rows.add(row);
    list.append(row.element);
    return row.input;
  }
  Object.entries(fields).forEach((entry) => add(...entry));

  /** `renamed` gives a list of former names as they are now, without those that were removed. */
  function edited() {
    const names = [...rows].map((row) => row.name());
    const twice = names.find((name, at) => names.indexOf(name) < at);
    if (twice !== undefined) throw new Error(twice ? `Two fields are named “${twice}”.` : "Each field needs a name.");
    const now = (former) =>
      Object.hasOwn(fields, former) ? [...rows].find((row) => row.former === former)?.name() : former;
    const renamed = (formers = []) => formers.map(now).filter(Boolean);
    return { fields: Object.fromEntries([...rows].map((row) => [row.name(), row.edited(renamed)])), renamed };
  }
  const isRenamed = (row) => row.former && row.former !== row.name();
  const renames = () => Object.fromEntries([...rows].filter(isRenamed).map((row) => [row.former, row.name()]));
  return { element: h("div", {}, list, more), edited, renames };
}

function rowOf(former, given, remark, onRemove) {
  const of = former ? ` of ${former}` : " of the new field";
  const input = h("input", {
    value: former,
    required: true,
    placeholder: "Name, such as price",
    "aria-label": `Name${of}`,
  });
  const nested = given.fields && rowsOf(given.fields);
  const type = nested
    ? h("span.row.muted", {}, icon("table"), "Nested table")
    : select(Object.entries(TYPES), { value: given.type, "aria-label": `Type${of}` });
  const many = h("input", { type: "checkbox", checked: given.many === true, "aria-label": `Many values${of}` });
  const line = h(
    "div.field-row",
    {},
    input,
    type,
    h("label.row", {}, many, "Many"),
    h("span.hint.clipped", { title: remark }, remark || (given.labels && `also called ${given.labels.join(", ")}`)),
    iconButton("trash", `Remove ${former || "the new field"}`, onRemove),
  );
  const name = () => input.value.trim();
  function edited(renamed) {
    const result = { ...given, many: many.checked };
    // A field's name is the first thing that is looked for on a page, so a former name stays as a label.
    if (former && former !== name()) result.labels = [...new Set([former, ...(given.labels ?? [])])];
    if (given.months_of) [result.months_of] = renamed([given.months_of]);
    if (!nested) return { ...result, type: type.value };
    const inner = nested.edited();
    return { ...result, fields: inner.fields, key: inner.renamed(given.key) };
  }
  return { element: h("li", {}, line, nested?.element), input, former, name, edited };
}

function duplicatesOf(duplicates, renamed) {
  const tests = (given = {}) =>
    Object.fromEntries(Object.entries(given).flatMap(([name, test]) => renamed([name]).map((now) => [now, test])));
  const match = tests(duplicates.match);
  // With fewer fields to match, records would be grouped that are not alike.
  const isWhole = Object.keys(match).length === Object.keys(duplicates.match).length;
  return isWhole ? { match, if_stated: tests(duplicates.if_stated) } : undefined;
}
