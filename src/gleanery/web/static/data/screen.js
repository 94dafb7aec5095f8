// The project's tables: a list of them, and the chosen one's records or history.

import { api, ApiError, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/widgets/icons.js";
import { tabs } from "../lib/widgets/navigation.js";
import { href, reload } from "../lib/router.js";
import { empty, linkToSites } from "../lib/widgets/states.js";
import { followRevision } from "./freshness.js";
import history from "./history.js";
import { recordOpener } from "./record/record.js";
import records from "./records.js";

export default async function data({ params, query, signal }) {
  const askTables = () => api.get("/tables", {}, { signal }).then((answer) => answer.tables);
  const [tables, { revision }] = await Promise.all([askTables(), api.get("/project", {}, { signal })]);
  const table = params.table
    ? tables.find(({ name }) => name === params.table)
    : (tables.find(({ sites }) => sites.length) ?? tables[0]);
  if (!table && params.table) throw new ApiError("not_found", `The project has no table “${params.table}”.`);
  if (!table) {
    followRevision(revision, { refresh: reload, isEmpty: () => true }, signal);
    return noTable();
  }
  const isHistory = params.tab === "history";
  const open = recordOpener(tables, table, query, signal);
  const { toolbar, sheet } = await (isHistory ? history : records)({ table, query, open, signal });
  async function refresh() {
    const hasSameShape = JSON.stringify(await askTables()) === JSON.stringify(tables);
    await (hasSameShape ? sheet.refresh() : reload());
  }
  const outdated = followRevision(revision, { refresh, isEmpty: sheet.isEmpty }, signal);
  const notices = h("div.notices", {}, outdated, sheet.doubts);
  const section = h("section", {}, heading(table, isHistory), toolbar, notices, sheet.element);
  return h("div.data", {}, tables.length > 1 && tableList(tables, table), section);
}

function heading(table, isHistory) {
  const address = path`/data/${table.name}`;
  const views = tabs("This table", [
    { label: "Records", href: href(address), isCurrent: !isHistory },
    { label: "History", href: href(`${address}/history`), isCurrent: isHistory },
  ]);
  const beside = table.nested_in ? h("span.muted", {}, `nested in ${table.nested_in}`) : views;
  return h("header", {}, h("h1.clipped", {}, table.name), beside);
}

function tableList(tables, current) {
  const link = (table) => {
    const attributes = {
      href: href(path`/data/${table.name}`),
      "aria-current": table === current && "page",
      class: table.nested_in && "inner",
    };
    return h("a", attributes, icon(table.nested_in ? "link" : "table"), h("span.clipped", {}, table.name));
  };
  return h("nav.table-list", { "aria-label": "Tables" }, h("h2", {}, "Tables"), tables.map(link));
}

function noTable() {
  return empty({
    icon: "table",
    title: "There is no data yet",
    text: "Harvest a site, and its records appear here as a table.",
    action: linkToSites({ primary: true }),
    level: 1,
  });
}
