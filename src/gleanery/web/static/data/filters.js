// Asks for a filter, and says in words what one does. The API takes it as text, such as price<80000.

import { button, field, form, iconButton, select } from "../lib/widgets/controls.js";
import { dialog } from "../lib/widgets/dialogs.js";
import { fill, h } from "../lib/dom.js";

// Each test is [the filter, with F for the field and V for the value; its wording].
const PRESENCE = [
  ["F:*", "has a value"],
  ["-F:*", "is empty"],
];
const EQUALITY = [
  ["F=V", "is"],
  ["-F=V", "is not"],
];
const OF_TEXTS = [["F:V", "contains"], ["-F:V", "does not contain"], ...EQUALITY, ...PRESENCE];
const OF_NUMBERS = [
  ["F<=V", "is at most"],
  ["F>=V", "is at least"],
  ["F<V", "is below"],
  ["F>V", "is above"],
  ...EQUALITY,
  ...PRESENCE,
];
const OF_DATES = [["F>=V", "is on or after"], ["F<=V", "is on or before"], ...EQUALITY, ...PRESENCE];
const OF_TIMES = [["F>=V", "is at or after"], ["F<=V", "is at or before"], ...EQUALITY, ...PRESENCE];
const OF_BOOLEANS = [["F=yes", "is yes"], ["F=no", "is no"], ...PRESENCE];
const BY_TYPE = {
  money: [OF_NUMBERS, "80000, $25 or 8万円"],
  area: [OF_NUMBERS, "25 or 300 sqft"],
  number: [OF_NUMBERS, "2.5"],
  integer: [OF_NUMBERS, "3"],
  year: [OF_NUMBERS, "1998"],
  duration: [OF_NUMBERS, "30 min"],
  date: [OF_DATES, "2025-03-07, or 2025-03"],
  time: [OF_TIMES, "18:30, or 6pm"],
  boolean: [OF_BOOLEANS],
};

const rulesOf = (each) => BY_TYPE[each?.type] ?? [OF_TEXTS];

/** By the name that a filter gives them. A nested table is filtered only by its own. */
function filterable(table) {
  const within = (fields) => fields.flatMap((each) => (each.type ? [[each.path, each]] : within(each.fields)));
  return new Map(
    table.nested_in ? table.fields.filter((each) => each.type).map((each) => [each.name, each]) : within(table.fields),
  );
}

/** `apply` is given the filter, and may refuse it. */
export function askForFilter(table, apply) {
  const fields = filterable(table);
  const name = select([...fields.keys()], { autofocus: true, onchange: showTests });
  const test = h("select", { onchange: showValue });
  const value = h("input", { autocomplete: "off" });
  const valueField = field("Value", value);
  function showTests() {
    const [tests, example] = rulesOf(fields.get(name.value));
    fill(
      test,
      tests.map(([pattern, words]) => h("option", { value: pattern }, words)),
    );
    value.placeholder = example ?? "";
    showValue();
  }
  function showValue() {
    valueField.hidden = !(value.required = test.value.endsWith("V"));
  }
  showTests();
  return dialog("Add a filter", (close) => {
    async function submit() {
      await apply(test.value.replace(/[FV]/g, (part) => (part === "F" ? name.value : value.value.trim())));
      close();
    }
    const beside = button("Cancel", () => close());
    return form(
      { submit, label: "Add the filter", beside },
      h("div.pair", {}, field("Field", name), field("Condition", test)),
      valueField,
    );
  });
}

export function filterChip(table, filter, onRemove) {
  const [, minus, name, operator, value] = filter.match(/^(-?)([^<>=:]+)([<>]=?|[=:])(.*)$/s) ?? [];
  const wordsFor = (end) =>
    rulesOf(filterable(table).get(name))[0].find(([pattern]) => pattern === `${minus}F${operator}${end}`)?.[1];
  const words = wordsFor(value === "V" ? "" : value) ?? (wordsFor("V") && `${wordsFor("V")} ${value}`);
  const text = words ? `${name} ${words}` : filter;
  return h("span.chip", {}, h("span.clipped", {}, text), iconButton("close", `Remove the filter ${text}`, onRemove));
}
