// A table's records, with the means to search, filter, sort and export them.

import { api, path } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { fill, h } from "../lib/dom.js";
import { searchBox } from "../lib/widgets/search-box.js";
import { empty, linkToSites } from "../lib/widgets/states.js";
import { columnChoice } from "./columns.js";
import { exportRecords } from "./export.js";
import { askForFilter, filterChip } from "./filters.js";
import { grid } from "./grid.js";
import { nothingMatches, sheetOf } from "./sheet.js";
import { siteChoice } from "./site-choice.js";

const HINT = "Choose a value to open its record, where you can correct it.";

export default async function records({ table, query, open, signal }) {
  const text = (name) => query.get(name) ?? "";
  const view = {
    q: text("q"),
    site: text("site"),
    filter: query.getAll("filter"),
    sort: text("sort"),
    one_per_group: text("one_per_group"),
  };
  const address = path`/tables/${table.name}/records`;
  const columns = columnChoice(table, () => sheet.redraw(), signal);
  const none = () => (view.q || view.filter.length ? nothingMatches("record") : noRecords());
  const sheet = sheetOf(table, view, { query, address, draw, none, hint: HINT, signal });
  async function draw({ records: rows, first }) {
    const onSort = (sort) => sheet.change({ sort });
    return grid(table, await columns.shown(rows, view.site), rows, { first, sort: view.sort, onSort, open });
  }

  const chips = h("div.chips.grow");
  const filterer = button("Filter", () => void askForFilter(table, addFilter), { icon: "filter" });
  async function addFilter(filter) {
    await api.get(address, { site: view.site, filter, limit: 1 });
    await setFilters([...new Set([...view.filter, filter])]);
  }
  function setFilters(filter) {
    showChips(filter);
    return sheet.change({ filter });
  }
  function showChips(filters) {
    const remove = (filter) => (filterer.focus(), setFilters(filters.filter((each) => each !== filter)));
    fill(
      chips,
      filters.map((filter) => filterChip(table, filter, () => remove(filter))),
    );
  }
  showChips(view.filter);
  await sheet.refresh();

  const grouped = h("input", {
    type: "checkbox",
    checked: view.one_per_group === "true",
    onchange: () => sheet.change({ one_per_group: grouped.checked ? "true" : "" }),
  });
  const tools = [
    searchBox("Search the records", view.q, (q) => sheet.change({ q }), signal),
    siteChoice(table, view.site, (site) => sheet.change({ site })),
    filterer,
    chips,
    table.has_groups && h("label.row", {}, grouped, "Hide likely duplicates"),
    columns.element,
    button("Export", () => exportRecords(table, view), { kind: "primary", icon: "download" }),
  ];
  return {
    toolbar: h("div.toolbar", {}, tools),
    sheet: { ...sheet, refresh: () => (columns.forget(), sheet.refresh()) },
  };
}

function noRecords() {
  return empty({
    icon: "table",
    title: "This table has no records yet",
    text: "They appear once a harvest has fetched a site's pages.",
    action: linkToSites(),
  });
}
