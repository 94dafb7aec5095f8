// The addresses that failed in a site's latest run, and those that were left out on purpose.

import { api, path } from "../lib/api.js";
import { button, select } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { number, outside } from "../lib/format.js";
import { loader, region } from "../lib/live.js";
import { pager } from "../lib/widgets/navigation.js";
import { empty } from "../lib/widgets/states.js";
import { table } from "../lib/widgets/table.js";
import { inWords } from "./reasons.js";
import { activityOf, harvest } from "./status.js";

const SIZE = 25;

export default async function errors({ site: first, signal }) {
  let site = first;
  let shownFor;
  const view = { reason: "", page: 1 };
  const failures = h("section.card.loaded");
  const reload = loader(failures, load, signal);
  const skipped = region(h("section.card.unless-empty"), skippedTable);
  function change(to) {
    Object.assign(view, { page: 1 }, to);
    return reload();
  }
  async function load(own) {
    const reasons = Object.entries(site.failed);
    if (!reasons.length) return empty(whyNoFailures(site));
    const asked = { reason: view.reason, offset: (view.page - 1) * SIZE, limit: SIZE };
    const answer = await api.get(path`/sites/${site.name}/failures`, asked, { signal: own });
    const options = [
      ["", "All reasons"],
      ...reasons.map(([reason, count]) => [reason, `${inWords(reason)} (${number(count)})`]),
    ];
    const choice = select(options, {
      value: view.reason,
      "aria-label": "Reason",
      "data-focus": "reason",
      onchange: () => change({ reason: choice.value }),
    });
    const retry = button("Try these again", () => harvest({ sites: [site.name], retry_failed: true }), {
      icon: "redo",
      disabled: Boolean(activityOf(site)),
    });
    return [
      h("header", {}, h("h2.grow", {}, "Pages that failed"), choice, retry),
      failureTable(answer.failures),
      answer.total > SIZE &&
        pager({ total: answer.total, page: view.page, size: SIZE, onPage: (page) => change({ page }) }),
    ];
  }
  async function update(latest) {
    site = latest;
    skipped.show(Object.entries(site.skipped));
    if (shownFor === (shownFor = JSON.stringify([site.failed, whyNoFailures(site)]))) return;
    await change(view.reason in site.failed ? view : { reason: "" });
  }
  await update(first);
  return { element: h("div.stack", {}, failures, skipped.element), update };
}

/** That all pages have arrived is claimed only of a run that has ended well. */
function whyNoFailures(site) {
  const state = (icon, title, text) => ({ icon, title, text });
  if (activityOf(site)) return state("globe", "No page has failed so far", "The run is still going on.");
  if (site.state === "new") return state("globe", "Nothing is harvested yet", "Pages that fail will be listed here.");
  if (site.error)
    return state("alert", "The run itself failed", "It ended before its pages were read. The reason is above.");
  if (site.state !== "finished")
    return state("history", "No page has failed so far", "The run is paused before its end.");
  if (site.verdict === "complete")
    return state("check", "No page has failed", "Every page that the latest run asked for has arrived.");
  return state("alert", "No request has failed", "But the run is not complete. What it lacks is said above.");
}

function failureTable(failures) {
  const why = ({ reason, detail }) => [inWords(reason), detail && h("div.hint", {}, detail)];
  const shown = table("Pages that failed", failures, [
    { label: "Address", kind: "clipped", cell: ({ url }) => outside(url) },
    { label: "What happened", cell: why },
    { label: "Linked from", kind: "clipped", cell: ({ found_on }) => (found_on ? outside(found_on) : "–") },
  ]);
  shown.classList.add("even");
  return shown;
}

function skippedTable(reasons) {
  if (!reasons.length) return null;
  return [
    h("header", {}, h("h2.grow", {}, "Left out on purpose"), h("span.hint", {}, "These are not errors.")),
    table("Addresses left out", reasons, [
      { label: "Reason", cell: ([reason]) => inWords(reason) },
      { label: "Addresses", kind: "number", cell: ([, count]) => number(count) },
    ]),
  ];
}
