// A site's health: its figures, its charts over runs, and how well each field is found.

import { api, path } from "../lib/api.js";
import { barChart, lineChart, sparkline } from "../lib/widgets/charts.js";
import { select } from "../lib/widgets/controls.js";
import { fill, h } from "../lib/dom.js";
import { counted, dateAndTime, fromNow, number, percent } from "../lib/format.js";
import { region } from "../lib/live.js";
import { href } from "../lib/router.js";
import { badge, empty } from "../lib/widgets/states.js";
import { figure, table } from "../lib/widgets/table.js";
import { activityOf } from "./status.js";

const RUNS_SHOWN = 30;
const DOUBTFUL = 0.6;
const SURE = 0.85;
const NOTABLE_FALL = 0.2;

export default async function health({ site: first, signal }) {
  const address = path`/sites/${first.name}`;
  const figures = region(h("div.figures.unless-empty"), (all) => all.map((each) => figure(...each)));
  const details = region(h("div.stack"), draw);
  let known = { runs: [], fields: [] };
  let knownFor;
  async function update(site) {
    // Fill rates cost a pass over the records, so they are asked for only when something has happened.
    const mark = JSON.stringify([site.active_at, site.state, site.records, Boolean(activityOf(site))]);
    if (site.state !== "new" && mark !== knownFor) {
      const asked = [
        api.get(`${address}/runs`, { limit: RUNS_SHOWN }, { signal }),
        api.get(`${address}/fields`, {}, { signal }),
      ];
      const [{ runs }, { fields }] = await Promise.all(asked);
      [known, knownFor] = [{ runs: runs.filter((run) => run.records !== null).reverse(), fields }, mark];
    }
    figures.show(site.pages ? figuresOf(site) : []);
    const isBusy = Boolean(activityOf(site));
    details.show({ ...known, name: site.name, isBusy, hasPages: site.pages > 0, hasSchema: site.schema_id !== null });
  }
  await update(first);
  return { element: h("div.stack", {}, figures.element, details.element), update };
}

function figuresOf(site) {
  const { requests, new: added, changed } = site.counts;
  return [
    ["Records", site.table ? number(site.records) : "–", site.table ? `in the table ${site.table}` : "none yet"],
    ["Pages stored", number(site.pages), site.table && `${number(site.targets)} hold records`],
    [`Requests in run ${site.run}`, number(requests), `${counted(added, "new page")}, ${number(changed)} changed`],
    ["Last harvest", fromNow(site.active_at), dateAndTime(site.active_at)],
  ];
}

function draw({ name, runs, fields, ...status }) {
  if (!fields.length) return h("section.card", {}, empty(whyNoFields(name, status)));
  const heading = h(
    "header",
    {},
    h("h2.grow", {}, "Fields"),
    h("span.hint", {}, "Choose one to see where it is read, and to correct it."),
  );
  return [runs.length > 0 && charts(runs, fields), h("section.card", {}, heading, fieldTable(name, fields, runs))];
}

function whyNoFields(name, { isBusy, hasPages, hasSchema }) {
  if (isBusy)
    return {
      icon: "globe",
      title: "The harvest is under way",
      text: "Figures appear here as they come. You can leave this screen.",
    };
  if (!hasPages)
    return {
      icon: "globe",
      title: "Nothing is harvested yet",
      text: "After a harvest, this shows how many records there are and how well each field is found.",
    };
  const action = h("a.button", { href: href(path`/annotate/${name}`) }, "Mark fields on a page");
  return hasSchema
    ? {
        icon: "pointer",
        title: "No records were found yet",
        text: "Show Gleanery one on a stored page, and it finds the rest.",
        action,
      }
    : {
        icon: "pointer",
        title: "This site's pages are only stored",
        text: "They can be searched. To get a table, click on what you want.",
        action,
      };
}

function charts(runs, fields) {
  const pointOf = (run, value, shown) => ({
    label: `Run ${run.number}`,
    value,
    detail: `Run ${run.number}, ${dateAndTime(run.started_at)}: ${shown}`,
  });
  const found = fields
    .filter((field) => runs.some((run) => run.fill_rates?.[field.name] > 0))
    .map((field) => field.name);
  const fillChart = h("div.body");
  function showFill(chosen) {
    const names = chosen ? [chosen] : found;
    const points = runs.map((run) => {
      const mean = names.reduce((sum, name) => sum + (run.fill_rates?.[name] ?? 0), 0) / (names.length || 1);
      return pointOf(run, mean, percent(mean));
    });
    fill(fillChart, lineChart(`Fill rate of ${chosen || "the fields"} over runs`, points, percent));
  }
  showFill("");
  const choice = select([["", "Average of the fields"], ...found], {
    "aria-label": "Field to chart",
    onchange: () => showFill(choice.value),
  });
  const records = runs.map((run) => pointOf(run, run.records, counted(run.records, "record")));
  const compact = new Intl.NumberFormat(undefined, { notation: "compact" }).format;
  return h(
    "div.charts",
    {},
    h(
      "section.card",
      {},
      h("header", {}, h("h2", {}, "Records over runs")),
      h("div.body", {}, barChart("Records over runs", records, compact)),
    ),
    h("section.card", {}, h("header", {}, h("h2.grow", {}, "Fill rate over runs"), choice), fillChart),
  );
}

function fieldTable(site, fields, runs) {
  const ratesOf = (field) => runs.map((run) => run.fill_rates?.[field.name] ?? 0);
  const link = ({ name }) => h("a", { href: href(path`/annotate/${site}`, { field: name }), "data-focus": name }, name);
  const filled = ({ fill_rate }) =>
    h("div.row", {}, h("span.meter", { style: { "--share": fill_rate } }), h("span.number", {}, percent(fill_rate)));
  const trend = (field) => sparkline(ratesOf(field).map(percent).join(", "), ratesOf(field));
  const columns = [
    { label: "Field", cell: link },
    { label: "Filled", cell: filled },
    runs.length > 1 && { label: "Over runs", cell: trend },
    { label: "How sure", cell: (field) => badge(...certaintyOf(field, ratesOf(field))) },
  ];
  return table("Fields", fields, columns.filter(Boolean));
}

function certaintyOf({ has_rule, confidence, fill_rate }, rates) {
  if (!has_rule) return ["plain", fill_rate ? "Worked out" : "Not found"];
  if (!fill_rate) return ["bad", "Never filled"];
  if (rates.at(-2) - fill_rate > NOTABLE_FALL) return ["warn", `Fell from ${percent(rates.at(-2))}`];
  if (confidence === null) return ["good", "Set by you"];
  if (confidence < DOUBTFUL) return ["warn", `Worth a look · ${percent(confidence)}`];
  return ["good", `${confidence < SURE ? "Likely" : "Sure"} · ${percent(confidence)}`];
}
