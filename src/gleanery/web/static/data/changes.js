// How a change to a record is shown.

import { h } from "../lib/dom.js";
import { readable } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge } from "../lib/states.js";
import { valueText } from "./values.js";

export const KINDS = {
  changed: ["info", "Changed"],
  new: ["good", "New"],
  gone: ["bad", "Gone"],
  moved: ["plain", "Moved"],
};

const LONGEST_NAME = 80;
const LONGEST_VALUE = 400;
const LONGEST_IN_A_LINE = 44;
const PLAIN = { type: "text", fields: [] };

export function kindBadge({ kind }) {
  return badge(...KINDS[kind]);
}

/** A record goes by its first text. */
export function nameOf(table, { data, url }) {
  const texts = table.fields
    .filter((field) => field.type === "text")
    .map((field) => valueText(field, data[field.name]));
  return cut(texts.find(Boolean) ?? readable(url), LONGEST_NAME);
}

export function differences(table, { fields }) {
  return fields.map(({ field: name, before, after }) => {
    const field = table.fields.find((each) => each.name === name) ?? PLAIN;
    const [from, to] = [before, after].map((value) => cut(textOf(field, value), LONGEST_VALUE) || "nothing");
    const label = h("span.muted", {}, name === "_page" ? "address" : name);
    return h(
      from.length + to.length > LONGEST_IN_A_LINE ? "div.difference.long" : "div.difference",
      {},
      label,
      h("del", {}, from),
      icon("chevron-right"),
      h("span.unseen", {}, "became"),
      h("ins", {}, to),
    );
  });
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

function cut(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("")}…` : text;
}
