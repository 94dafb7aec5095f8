// One record's history: a chart of each number that has changed, and the changes themselves.

import { lineChart } from "../../lib/widgets/charts.js";
import { h } from "../../lib/dom.js";
import { dateAndTime, outside } from "../../lib/format.js";
import { differences, kindBadge } from "../changes.js";
import { quantityOf, valueText } from "../values.js";

const HEIGHT = 130;

/** `changes` has the newest first. */
export function timeline(table, record, changes) {
  if (!changes.length) return h("p.muted", {}, "No change has been noted.");
  const item = (change) => {
    const elsewhere = change.record_id !== record.id && h("span.clipped", {}, "at ", outside(change.url));
    const when = h("span.muted", {}, dateAndTime(change.at));
    return h("li", {}, h("div.chips", {}, kindBadge(change), when, elsewhere), differences(table, change));
  };
  const states = changes.filter(({ kind }) => kind !== "gone").reverse();
  return [table.fields.map((field) => chartOf(field, states)), h("ol.timeline", {}, changes.map(item))];
}

/** Only of the values in the latest one's unit, since nothing is converted. */
function chartOf(field, states) {
  const known = states
    .map(({ at, data }) => ({ at, shown: data[field.name], ...quantityOf(field, data[field.name]) }))
    .filter(({ amount }) => amount !== undefined);
  const steps = known
    .filter(({ unit }) => unit === known.at(-1).unit)
    .filter(({ amount }, at, all) => amount !== all[at - 1]?.amount);
  if (steps.length < 2) return null;
  const isOneDay = new Set(steps.map(({ at }) => new Date(at).toDateString())).size === 1;
  const style = isOneDay ? { timeStyle: "short" } : { month: "short", day: "numeric" };
  const points = steps.map(({ at, amount, shown }) => ({
    label: new Date(at).toLocaleString(undefined, style),
    value: amount,
    detail: `${dateAndTime(at)}: ${valueText(field, shown)}`,
  }));
  const amounts = steps.map(({ amount }) => amount);
  const format = (value) => valueText(field, steps.find(({ amount }) => amount === value).shown);
  const rules = [Math.min(...amounts), Math.max(...amounts)];
  const chart = lineChart(`${field.name} over time`, points, format, { rules, height: HEIGHT });
  return h("figure.framed", {}, h("figcaption.muted", {}, field.name), chart);
}
