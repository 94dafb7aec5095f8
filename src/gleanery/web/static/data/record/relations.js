// The records that belong with one: its likely duplicates side by side, and those that it is nested in.

import { h } from "../../lib/dom.js";
import { dateAndTime, number, outside } from "../../lib/format.js";
import { badge } from "../../lib/widgets/states.js";
import { table as plainTable } from "../../lib/widgets/table.js";
import { doubtAbout, kindOf, recordLink } from "../cells.js";
import { isBlank, isNumeric, nameOf, quantityOf, shortened, valueText } from "../values.js";

const LONGEST_VALUE = 80;
const FURTHER_COLUMNS = 1;

/** A column for each record, the first being the open one. A row for each price, and for each value that differs. */
export function duplicatesTable(table, records, open) {
  const textsOf = (field) => records.map(({ data }) => valueText(field, data[field.name]));
  const differs = (field) => new Set(textsOf(field).filter(Boolean)).size > 1;
  const stated = table.fields.filter((field) => field.type !== "image" && textsOf(field).some(Boolean));
  const compared = stated.filter((field) => field.type === "money" || differs(field));
  const agreed = stated.filter((field) => !compared.includes(field) && textsOf(field).every(Boolean));

  const line = (label, cells) => h("tr", {}, h("th", { scope: "row" }, label), cells);
  const valueLine = (field) => {
    const lowest = lowestOf(field, records);
    const held = (at) => doubtAbout(records[at], field) && [" ", badge("warn", "Held back")];
    const cell = (text, at) => h("td", { dir: "auto" }, h(lowest[at] ? "ins" : "span", {}, text || "–"), held(at));
    return line(
      field.name,
      textsOf(field).map((text, at) => cell(shortened(text, LONGEST_VALUE), at)),
    );
  };
  const head = ({ id, site }, at) =>
    h("th", { scope: "col" }, at ? recordLink({ table: table.name, id }, open, {}, site) : `${site} (this one)`);
  const each = (content) => records.map((record) => h("td", {}, content(record)));
  const lines = [
    compared.map(valueLine),
    line(
      "last seen",
      each(({ last_seen }) => dateAndTime(last_seen)),
    ),
    line(
      "page",
      each(({ url }) => outside(url, "Open")),
    ),
  ];
  const heads = h("thead", {}, h("tr", {}, h("td"), records.map(head)));
  return [
    h("div.framed", {}, h("table.offers", { "aria-label": "Likely duplicates" }, heads, h("tbody", {}, lines))),
    agreed.length > 0 && h("p.hint", {}, `They agree on ${agreed.map(({ name }) => name).join(", ")}.`),
  ];
}

/** For each record, whether it asks the least of several prices that can be compared. */
function lowestOf(field, records) {
  const prices = records.map(({ data }) => field.type === "money" && quantityOf(field, data[field.name]));
  const amounts = prices.filter(Boolean).map(({ amount }) => amount);
  const areComparable = new Set(prices.filter(Boolean).map(({ unit }) => unit)).size === 1;
  return prices.map((price) => areComparable && new Set(amounts).size > 1 && price?.amount === Math.min(...amounts));
}

/** Each record by its name, with what their link says, such as a role, and its first figure, such as a year. */
export function relationTable(tables, { table: name, path, total, records }, open) {
  const table = tables.find((each) => each.name === name);
  const within = (fields) => fields.flatMap((field) => [field, ...within(field.fields)]);
  const onLink = within(table.fields).find((field) => field.path === path)?.fields ?? [];
  const columnsOf = (fields, part) =>
    fields
      .filter((field) => records.some((record) => !isBlank(record[part][field.name])))
      .map((field) => ({
        label: field.name,
        kind: kindOf(field),
        cell: (record) => valueText(field, record[part][field.name]),
      }));
  const shown = plainTable(`In ${name}`, records, [
    { label: name, cell: (record) => recordLink({ table: name, id: record.id }, open, {}, nameOf(table, record)) },
    ...columnsOf(onLink, "link"),
    ...columnsOf(table.fields.filter(isNumeric), "data").slice(0, FURTHER_COLUMNS),
  ]);
  const rest = total - records.length;
  return [h("div.framed", {}, shown), rest > 0 && h("p.hint", {}, `And ${number(rest)} more.`)];
}
