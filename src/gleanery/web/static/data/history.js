// The changes to a table's records, the newest first.

import { api, path } from "../lib/api.js";
import { segmented } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { dateAndTime, outside } from "../lib/format.js";
import { loader } from "../lib/live.js";
import { pageIn, pager } from "../lib/navigation.js";
import { replaceQuery } from "../lib/router.js";
import { empty } from "../lib/states.js";
import { table as plainTable } from "../lib/table.js";
import { differences, kindBadge, KINDS, nameOf } from "./changes.js";
import { siteChoice } from "./site-choice.js";

const SIZE = 50;

export default async function history({ table, query, signal }) {
  const view = { kind: query.get("kind") ?? "", site: query.get("site") ?? "", page: pageIn(query) };
  const body = h("div.sheet.loaded");
  const reload = loader(body, load, signal);
  function change(to) {
    Object.assign(view, { page: 1 }, to);
    replaceQuery({ ...view, page: view.page > 1 ? view.page : null });
    return reload();
  }
  async function load(own) {
    const asked = { kind: view.kind, site: view.site, offset: (view.page - 1) * SIZE, limit: SIZE };
    const { total, changes } = await api.get(path`/tables/${table.name}/changes`, asked, { signal: own });
    if (!total) {
      const text =
        "Each harvest compares the site with what was stored, and notes what is new, changed, moved or gone.";
      return empty({
        icon: "history",
        title: view.kind ? `No record is noted as ${view.kind}` : "No change has been noted",
        text,
      });
    }
    const shown = plainTable("Changes", changes, [
      { label: "Record", kind: "name", cell: (each) => outside(each.url, nameOf(table, each)) },
      { label: "What happened", cell: kindBadge },
      { label: "Difference", kind: "wide", cell: (each) => differences(table, each) },
      { label: "When", kind: "when", cell: (each) => dateAndTime(each.at) },
    ]);
    return [
      h("div.scroller", {}, shown),
      pager({ total, page: view.page, size: SIZE, onPage: (page) => change({ page }) }),
    ];
  }
  await reload();
  const kinds = [["", "All"], ...Object.entries(KINDS).map(([kind, [, label]]) => [kind, label])];
  const tools = [
    segmented("Kind of change", kinds, view.kind, (kind) => change({ kind })),
    siteChoice(table, view.site, (site) => change({ site })),
  ];
  return [h("div.toolbar", {}, tools), body];
}
