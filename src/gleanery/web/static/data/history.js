// The changes to a table's records, the newest first, with the means to search, filter and export them.

import { path } from "../lib/api.js";
import { button, select } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { dateAndTime } from "../lib/format.js";
import { searchBox } from "../lib/widgets/search-box.js";
import { empty } from "../lib/widgets/states.js";
import { table as plainTable } from "../lib/widgets/table.js";
import { recordLink } from "./cells.js";
import { differences, kindBadge, KINDS } from "./changes.js";
import { exportChanges } from "./export.js";
import { nothingMatches, sheetOf } from "./sheet.js";
import { siteChoice } from "./site-choice.js";
import { nameOf } from "./values.js";

const DAY_MS = 86_400_000;
const PERIODS = [
  ["", "At any time"],
  ["1", "In the last day"],
  ["7", "In the last week"],
  ["30", "In the last 30 days"],
];

export default async function history({ table, query, open, signal }) {
  const view = Object.fromEntries(["q", "site", "kind", "field", "days"].map((name) => [name, query.get(name) ?? ""]));
  function asked() {
    const { days, ...rest } = view;
    return { ...rest, since: days > 0 ? new Date(Date.now() - days * DAY_MS).toJSON() : null };
  }
  const name = (change) => recordLink({ table: table.name, id: change.record_id }, open, {}, nameOf(table, change));
  const draw = ({ changes }) =>
    plainTable("Changes", changes, [
      { label: "Record", kind: "name", cell: name },
      { label: "Site", kind: "aside", cell: (change) => change.site },
      { label: "What happened", kind: "unlabelled", cell: kindBadge },
      { label: "Difference", kind: "wide unlabelled", cell: (change) => differences(table, change) },
      { label: "When", kind: "aside", cell: (change) => dateAndTime(change.at) },
    ]);
  const none = () => (Object.values(view).some(Boolean) ? nothingMatches("change") : noChanges());
  const sheet = sheetOf(table, view, {
    query,
    address: path`/tables/${table.name}/changes`,
    asked,
    draw,
    none,
    signal,
  });
  await sheet.refresh();

  const choice = (label, part, options) =>
    select(options, {
      value: view[part],
      "aria-label": label,
      onchange: ({ target }) => sheet.change({ [part]: target.value }),
    });
  const kinds = Object.entries(KINDS).map(([kind, [, label]]) => [kind, label]);
  const tools = [
    searchBox("Search the changes", view.q, (q) => sheet.change({ q }), signal),
    siteChoice(table, view.site, (site) => sheet.change({ site })),
    choice("Kind of change", "kind", [["", "All kinds"], ...kinds]),
    choice("Field that changed", "field", [["", "Any field"], ...table.fields.map((field) => field.name)]),
    choice("Period", "days", PERIODS),
    button("Export", () => exportChanges(table, asked()), { kind: "primary.last", icon: "download" }),
  ];
  return { toolbar: h("div.toolbar", {}, tools), sheet };
}

function noChanges() {
  const text = "Each harvest compares the site with what was stored, and notes what is new, changed, moved or gone.";
  return empty({ icon: "history", title: "No change has been noted", text });
}
