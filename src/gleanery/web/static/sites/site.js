// One site: its heading, what is going on, and its tabs.

import { linkedAdvice } from "../lib/advice.js";
import { api, path } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { confirmEffect } from "../lib/effect.js";
import { fromNow, number, outside } from "../lib/format.js";
import { icon } from "../lib/widgets/icons.js";
import { lastJobOf, startJob } from "../lib/jobs.js";
import { region } from "../lib/live.js";
import { tabs } from "../lib/widgets/navigation.js";
import { href } from "../lib/router.js";
import { badge, notice } from "../lib/widgets/states.js";
import errors from "./errors.js";
import fields from "./fields.js";
import health from "./health.js";
import recipe from "./recipe.js";
import settings from "./settings.js";
import { activityOf, controlOf, harvestButton, keepCurrent, progressBar, stateBadge, stateOf } from "./status.js";

// A tab takes { site, query, signal } and gives { element, update(site) }. One with a form has no `update`.
const TABS = {
  health: ["Health", health],
  errors: ["Errors", errors],
  recipe: ["Repairs", recipe],
  fields: ["Fields", fields],
  settings: ["Settings", settings],
};

export default async function screen({ params, query, signal }) {
  const address = path`/sites/${params.site}`;
  const current = Object.hasOwn(TABS, params.tab) ? params.tab : "health";
  let site = await api.get(address, {}, { signal });
  const tab = await TABS[current][1]({ site, query, signal });

  const state = region(h("span"), stateBadge);
  const links = region(h("div.row"), linksOf);
  const control = region(h("div"), (data) => harvestButton(data, { onChange: () => lookSoon(), kind: "primary" }));
  const activity = region(h("div.unless-empty"), (data) => data && h("div.card.padded", {}, progressBar(data)));
  const messages = region(h("div.stack.close.unless-empty"), messagesOf);
  const navigation = region(h("div.ruled"), ({ failed, tone }) =>
    tabs(
      "This site",
      Object.entries(TABS).map(([name, [label]]) => ({
        label,
        href: href(`${address}/${name}`),
        isCurrent: name === current,
        extra: name === "errors" && failed > 0 && badge(tone, number(failed)),
      })),
    ),
  );
  function show() {
    state.show(stateOf(site));
    links.show({ name: site.name, table: site.table, hasPages: site.pages > 0 });
    control.show(controlOf(site));
    activity.show(activityOf(site));
    messages.show(toldOf(site));
    const failed = Object.values(site.failed).reduce((sum, count) => sum + count, 0) || (site.error ? 1 : 0);
    navigation.show({ failed, tone: site.verdict === "incomplete" ? "bad" : "plain" });
  }
  async function look() {
    site = await api.get(address, {}, { signal });
    show();
    await tab.update?.(site);
  }
  const lookSoon = keepCurrent(look, show, signal);
  show();
  const title = h(
    "div.grow",
    {},
    h("div.row.title", {}, h("h1", {}, site.name), state.element),
    h("div.clipped", {}, outside(site.url)),
  );
  return h(
    "div.stack",
    {},
    h("header.heading", {}, title, links.element, control.element),
    activity.element,
    messages.element,
    navigation.element,
    tab.element,
  );
}

function linksOf({ name, table, hasPages }) {
  return [
    hasPages && h("a.button", { href: href(path`/annotate/${name}`) }, icon("pointer"), "Annotate"),
    table && h("a.button", { href: href(path`/data/${table}`, { site: name }) }, icon("table"), "See the records"),
  ];
}

function toldOf(site) {
  const job = lastJobOf(site.name);
  const isAtRest = !activityOf(site);
  const isJobLatest = job?.ended_at && (!site.active_at || new Date(job.ended_at) >= new Date(site.active_at));
  // Where a harvest has reached its verdicts, each site has its own error.
  const jobError = isJobLatest && !Object.keys(job.verdicts).length && job.error;
  return {
    name: site.name,
    failures: isAtRest ? [...new Set([jobError, site.error])].filter(Boolean) : [],
    missing: isAtRest ? site.missing : [],
    attention: isAtRest ? site.attention : [],
    notices: (isJobLatest && job.notices[site.name]) || [],
    due: isAtRest && site.due_at && fromNow(site.due_at),
    isListed: site.settings !== null,
  };
}

function messagesOf({ name, failures, missing, attention, notices, due, isListed }) {
  async function accept() {
    const effect = await api.post(path`/sites/${name}/accept/preview`);
    const text =
      "They were held back because the pages no longer look as they did. If they are wrong, mark the right ones in the annotator instead.";
    const action = () => startJob(path`/sites/${name}/accept`);
    await confirmEffect("Accept the new values?", text, effect, { label: "Accept them", action });
  }
  const told = (tone, lines, actions) =>
    lines.length > 0 && notice(tone, linkedAdvice(lines.join("\n"), name), actions);
  const isHeld = attention.some((line) => line.startsWith("Held back"));
  const choices = [
    h("a.button.small", { href: href(path`/annotate/${name}`) }, "Correct it"),
    button("Accept as it is", accept, { kind: "small" }),
  ];
  return [
    told("bad", [...failures, ...missing]),
    told("warn", attention, isHeld ? choices : []),
    told("info", notices),
    due &&
      notice(
        "info",
        `The cluster takes this site up again ${due}.`,
        button("Take it back", () => api.post("/cluster/stop", { sites: [name] }), { kind: "small" }),
      ),
    !isListed &&
      notice(
        "info",
        "This site is in the database, but not in this folder's gleanery.yaml. Harvest it from the folder that added it.",
      ),
  ].filter(Boolean);
}
