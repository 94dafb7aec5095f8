// A table's records, with the means to search, filter, sort and export them. The view lives in the address.

import { api, path } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { onJobs } from "../lib/jobs.js";
import { loader } from "../lib/live.js";
import { pageIn, pager } from "../lib/navigation.js";
import { reload as showAnew, replaceQuery } from "../lib/router.js";
import { searchBox } from "../lib/search-box.js";
import { empty, linkToSites } from "../lib/states.js";
import { askToExport } from "./export.js";
import { askForFilter, filterChip } from "./filters.js";
import { grid } from "./grid.js";
import { siteChoice } from "./site-choice.js";

const SIZE = 50;
const HINT = "Choose a value to see it on its page and correct it, or a number to open the whole record.";

export default async function records({ table, query, signal }) {
  const text = (name) => query.get(name) ?? "";
  const view = {
    q: text("q"),
    site: text("site"),
    filter: query.getAll("filter"),
    sort: text("sort"),
    one_per_group: text("one_per_group"),
  };
  const address = path`/tables/${table.name}/records`;
  const isFiltered = () => Boolean(view.q || view.filter.length);
  let [page, total] = [pageIn(query), 0];

  const [body, chips] = [h("div.sheet.loaded"), h("div.chips.grow")];
  const fresh = button("Show the new records", showAnew, { icon: "redo", hidden: true });
  const exporter = button("Export", () => void askToExport(table, view, total, isFiltered()), {
    kind: "primary",
    icon: "download",
  });
  const filterer = button("Filter", () => void askForFilter(table, addFilter), { icon: "filter" });
  const reload = loader(body, load, signal);

  function change(to, toPage = 1) {
    Object.assign(view, to);
    page = toPage;
    replaceQuery({ ...view, page: page > 1 ? page : null });
    showChips();
    const left = body.querySelector(".scroller")?.scrollLeft;
    return reload().then(() => body.querySelector(".scroller")?.scrollTo(left, 0));
  }
  async function addFilter(filter) {
    await api.get(address, { filter, limit: 1 });
    await change({ filter: [...new Set([...view.filter, filter])] });
  }
  function showChips() {
    const remove = (filter) => (filterer.focus(), change({ filter: view.filter.filter((each) => each !== filter) }));
    fill(
      chips,
      view.filter.map((filter) => filterChip(table, filter, () => remove(filter))),
    );
  }
  function showAll() {
    replaceQuery({});
    return showAnew();
  }
  async function load(own) {
    exporter.disabled = true;
    const answer = await api.get(address, { ...view, offset: (page - 1) * SIZE, limit: SIZE }, { signal: own });
    total = answer.total;
    exporter.disabled = !total;
    if (!total) return isFiltered() ? nothingMatches(showAll) : noRecords();
    if (!answer.records.length) return void change({}, Math.ceil(total / SIZE));
    const shown = grid(table, answer.records, {
      first: (page - 1) * SIZE + 1,
      sort: view.sort,
      onSort: (sort) => change({ sort }),
    });
    return [
      h("div.scroller", {}, shown),
      pager({ total, page, size: SIZE, onPage: (to) => change({}, to), hint: HINT }),
    ];
  }

  // Records are not swapped under the reader's eyes.
  onJobs(({ hasEnded }) => hasEnded && (total ? (fresh.hidden = false) : showAnew()), signal);
  showChips();
  await reload();
  const grouped = h("input", {
    type: "checkbox",
    checked: view.one_per_group === "true",
    onchange: () => change({ one_per_group: grouped.checked ? "true" : "" }),
  });
  const tools = [
    searchBox("Search the records", view.q, (q) => change({ q }), signal),
    siteChoice(table, view.site, (site) => change({ site })),
    filterer,
    chips,
    fresh,
    table.has_groups && h("label.row", {}, grouped, "Hide likely duplicates"),
    exporter,
  ];
  return [h("div.toolbar", {}, tools), body];
}

function nothingMatches(showAll) {
  return empty({
    icon: "search",
    title: "No record matches",
    text: "Try other words, or remove a filter.",
    action: button("Show all records", showAll),
  });
}

function noRecords() {
  const action = linkToSites();
  return empty({
    icon: "table",
    title: "This table has no records yet",
    text: "They appear once a harvest has fetched a site's pages.",
    action,
  });
}
