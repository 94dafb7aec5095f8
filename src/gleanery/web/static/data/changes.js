// How a change to a record is shown.

import { h } from "../lib/dom.js";
import { badge, difference } from "../lib/widgets/states.js";
import { quantityOf, shortened, valueText } from "./values.js";

export const KINDS = {
  changed: ["info", "Changed"],
  new: ["good", "New"],
  relisted: ["warn", "Relisted"],
  gone: ["bad", "Gone"],
  moved: ["plain", "Moved"],
};

const LONGEST_VALUE = 400;
const PLAIN = { type: "text", fields: [] };
const SHARE = new Intl.NumberFormat(undefined, {
  style: "percent",
  signDisplay: "always",
  maximumSignificantDigits: 2,
});

export function kindBadge({ kind, relisting }) {
  return badge(...KINDS[relisting ? "relisted" : kind]);
}

/** A relisted record is compared with the one that had gone. */
export function differences(table, change) {
  return (change.relisting ?? change).fields.map(({ field: name, before, after }) => {
    const field = table.fields.find((each) => each.name === name) ?? PLAIN;
    const [from, to] = [before, after].map((value) => shortened(textOf(field, value), LONGEST_VALUE));
    const share = field.type === "money" && growth(quantityOf(field, before), quantityOf(field, after));
    return difference(name === "_page" ? "address" : name, from, to, share);
  });
}

function growth(before, after) {
  const isComparable = before?.amount > 0 && before.unit === after?.unit && before.amount !== after.amount;
  return isComparable && h("span.hint", {}, SHARE.format(after.amount / before.amount - 1));
}

/** All of a nested record's values, since any of them may be what changed. */
function textOf(field, value) {
  if (!field.fields.length) return valueText(field, value);
  const whole = (item) =>
    field.fields
      .map((inner) => textOf(inner, item[inner.name]))
      .filter(Boolean)
      .join(", ");
  return [value ?? []].flat().map(whole).join(" · ");
}
