// The project's sites, or the invitation to add the first.

import { inTheAppsWords } from "../lib/advice.js";
import { api, path } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { fromNow, number, readable } from "../lib/format.js";
import { icon } from "../lib/widgets/icons.js";
import { activeJobs } from "../lib/jobs.js";
import { region } from "../lib/live.js";
import { pageIn, pager } from "../lib/widgets/navigation.js";
import { href, replaceQuery } from "../lib/router.js";
import { searchBox } from "../lib/widgets/search-box.js";
import { empty } from "../lib/widgets/states.js";
import { table } from "../lib/widgets/table.js";
import {
  activityOf,
  controlOf,
  harvest,
  harvestButton,
  keepCurrent,
  progressBar,
  stateBadge,
  stateOf,
} from "./status.js";
import { welcome } from "./welcome.js";

const SIZE = 25;
const FEW = 8;

export default async function list({ query, signal }) {
  const view = { q: query.get("q") ?? "", page: pageIn(query) };
  const ask = () => api.get("/sites", { q: view.q, offset: (view.page - 1) * SIZE, limit: SIZE }, { signal });
  let answer = await ask();
  if (!answer.total && !view.q) return welcome();

  let rows = [];
  const card = region(h("section.card"), ({ names, total, page }) => {
    rows = names.map(() => rowOfRegions(() => lookSoon()));
    if (!total) return empty({ icon: "search", title: "No site matches", text: "Try another part of its address." });
    return [siteTable(rows), total > SIZE && pager({ total, page, size: SIZE, onPage: (to) => change({ page: to }) })];
  });
  const all = region(h("div"), (isOff) =>
    button("Harvest all", () => harvest({}).then(lookSoon), { icon: "play", disabled: isOff }),
  );
  function show() {
    card.show({ names: answer.sites.map((site) => site.name), total: answer.total, page: view.page });
    answer.sites.forEach((site, at) => rows[at].show(site));
    all.show(activeJobs().some((job) => job.kind === "harvest"));
  }
  async function look() {
    answer = await ask();
    show();
  }
  function change(to) {
    Object.assign(view, { page: 1 }, to);
    replaceQuery({ q: view.q, page: view.page > 1 ? view.page : null });
    lookSoon();
  }
  const lookSoon = keepCurrent(look, show, signal);
  show();
  return h(
    "div.stack",
    {},
    h(
      "header.heading",
      {},
      h("h1.grow", {}, "Sites"),
      (answer.total > FEW || view.q !== "") && searchBox("Find a site", view.q, (q) => change({ q }), signal),
      answer.total > 1 && all.element,
      h("a.button.primary", { href: href("/add") }, icon("plus"), "Add a site"),
    ),
    card.element,
  );
}

function siteTable(rows) {
  const shown = table("Sites", rows, [
    { label: "Site", cell: (row) => row.name.element },
    { label: "State", kind: "unlabelled", cell: (row) => row.state.element },
    { label: "Records", kind: "number", cell: (row) => row.records.element },
    { label: "Pages", kind: "number", cell: (row) => row.pages.element },
    { label: "Last harvest", cell: (row) => row.time.element },
    { label: "Action", kind: "number", isUnlabelled: true, cell: (row) => row.control.element },
  ]);
  shown.classList.add("sites");
  return shown;
}

function rowOfRegions(onChange) {
  const text = (value) => value;
  const row = {
    name: region(h("div"), ({ name, url, schema }) => [
      h("a.clipped", { href: href(path`/sites/${name}`) }, name),
      h("div.hint.clipped", {}, `${schema ?? "pages only"} · ${readable(url)}`),
    ]),
    state: region(h("div"), ({ state, activity, finding }) =>
      activity
        ? progressBar(activity)
        : [stateBadge(state), finding && h("div.hint.clipped", { title: finding }, finding)],
    ),
    records: region(h("div"), ({ name, table: its, count }) =>
      its ? h("a", { href: href(path`/data/${its}`, { site: name }), "data-focus": "records" }, number(count)) : "–",
    ),
    pages: region(h("div"), text),
    time: region(h("div.muted"), text),
    control: region(h("div"), (control) => harvestButton(control, { onChange, kind: "small" })),
    show(site) {
      row.name.show({ name: site.name, url: site.url, schema: site.table ?? site.schema_id });
      const finding = inTheAppsWords(site.error ?? site.missing[0] ?? site.attention[0] ?? "") || null;
      row.state.show({ state: stateOf(site), activity: activityOf(site), finding });
      row.records.show({ name: site.name, table: site.table, count: site.records });
      row.pages.show(number(site.pages));
      row.time.show(site.active_at ? fromNow(site.active_at) : "Never");
      row.control.show(controlOf(site));
    },
  };
  return row;
}
