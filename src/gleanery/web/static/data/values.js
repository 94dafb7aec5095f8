// A typed value as text.

import { readable } from "../lib/format.js";

const DURATION_UNITS = [
  { Y: "y", M: "mo", W: "wk", D: "d" },
  { H: "h", M: "min", S: "s" },
];
const NUMERIC = new Set(["money", "area", "number", "integer", "year", "duration"]);
const LONGEST_NAME = 80;
const ALL_DIGITS = { maximumFractionDigits: 20 };

const formats = new Map();

export function isNumeric(field) {
  return NUMERIC.has(field.type) && !field.many;
}

export function isBlank(value) {
  return value === null || value === undefined || value.length === 0;
}

/** Of a plain field, or of a nested record, which is given by its first value. */
export function valueText(field, value) {
  if (isBlank(value)) return "";
  if (Array.isArray(value)) return value.map((item) => valueText(field, item)).join(" · ");
  if (field.fields.length) return field.fields.map((inner) => valueText(inner, value[inner.name])).find(Boolean) ?? "";
  if (field.type === "boolean") return value ? "Yes" : "No";
  if (field.type === "duration") return durationText(String(value));
  if (field.type === "number" || field.type === "integer") return digits(value);
  // The history may hold a value from before the field had this type.
  return typeof value === "object" ? amountText(value) : String(value);
}

/** A record goes by its first text. */
export function nameOf(table, { data, url }) {
  const texts = table.fields
    .filter((field) => field.type === "text")
    .map((field) => valueText(field, data[field.name]));
  return shortened(texts.find(Boolean) ?? readable(url), LONGEST_NAME);
}

export function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("")}…` : text;
}

/** { amount, unit }, or null if the value is no single number. Only amounts of one unit can be compared. */
export function quantityOf(field, value) {
  const amount = isNumeric(field) && !isBlank(value) ? Number(value.amount ?? value) : NaN;
  return Number.isNaN(amount) ? null : { amount, unit: [value.currency, value.unit, value.per].join() };
}

function digits(amount, currency) {
  if (!formats.has(currency)) {
    const money = currency && { style: "currency", currency, trailingZeroDisplay: "stripIfInteger" };
    formats.set(currency, new Intl.NumberFormat(undefined, { ...ALL_DIGITS, ...money }));
  }
  return formats.get(currency).format(amount);
}

function amountText({ amount, max, currency, unit, per }) {
  const isKnown = /^[A-Z]{3}$/.test(currency ?? "");
  const range = [amount, max]
    .filter((each) => !isBlank(each))
    .map((each) => digits(each, isKnown ? currency : undefined));
  const after = isKnown ? null : (currency ?? unit?.replace("2", "²"));
  return [range.join("–"), after, per && `/ ${per.replace("2", "²")}`].filter(Boolean).join(" ");
}

function durationText(iso) {
  const parts = iso
    .split("T")
    .flatMap((half, at) =>
      [...half.matchAll(/([\d.]+)([A-Z])/g)].map(([, count, letter]) => `${count} ${DURATION_UNITS[at][letter]}`),
    );
  return parts.join(" ") || iso;
}
