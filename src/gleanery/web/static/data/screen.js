// The project's tables: a list of them, and the chosen one's records or history.

import { api, ApiError, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { onJobs } from "../lib/jobs.js";
import { tabs } from "../lib/navigation.js";
import { href, reload } from "../lib/router.js";
import { empty, linkToSites } from "../lib/states.js";
import history from "./history.js";
import records from "./records.js";

export default async function data({ params, query, signal }) {
  const { tables } = await api.get("/tables", {}, { signal });
  const table = params.table
    ? tables.find(({ name }) => name === params.table)
    : (tables.find(({ sites }) => sites.length) ?? tables[0]);
  if (!table && params.table) throw new ApiError("not_found", `The project has no table “${params.table}”.`);
  if (!table) {
    onJobs(({ hasEnded }) => hasEnded && reload(), signal);
    const action = linkToSites({ primary: true });
    return empty({
      icon: "table",
      title: "There is no data yet",
      text: "Harvest a site, and its records appear here as a table.",
      action,
      level: 1,
    });
  }
  const isHistory = params.tab === "history";
  const address = path`/data/${table.name}`;
  const views = tabs("This table", [
    { label: "Records", href: href(address), isCurrent: !isHistory },
    { label: "History", href: href(`${address}/history`), isCurrent: isHistory },
  ]);
  const heading = h(
    "header",
    {},
    h("h1.clipped", {}, table.name),
    table.nested_in ? h("span.muted", {}, `nested in ${table.nested_in}`) : views,
  );
  const content = await (isHistory ? history : records)({ table, query, signal });
  return h("div.data", {}, tables.length > 1 && tableList(tables, table), h("section", {}, heading, content));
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
