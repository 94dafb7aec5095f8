// The live preview: what the marks read on each page of the sample.

import { valueText } from "../data/values.js";
import { button } from "../lib/widgets/controls.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { shortAddress } from "./page/page-choice.js";
import { childrenOf, hueOf } from "./marks/tree.js";

const LONGEST_TEXT = 300;

export function previewPane(session) {
  const [head, body] = [h("header"), h("div.rows", { tabindex: 0, role: "region", "aria-label": "Preview" })];
  let isOpen = true;
  function draw() {
    const { sample } = session.preview;
    const { name, columns, rows } = tableOf(session);
    const size = `${counted(rows.filter((row) => row.record).length, "row")} from ${counted(sample.length, "sample page")}`;
    const toggle = () => {
      isOpen = !isOpen;
      draw();
    };
    fill(
      head,
      h("h2", {}, "Preview"),
      h("span.hint.grow.clipped", {}, columns.length ? `${name}: ${size}` : ""),
      button(isOpen ? "Hide" : "Show", toggle, {
        kind: "quiet.small",
        "aria-expanded": String(isOpen),
        "data-focus": "fold",
      }),
    );
    body.hidden = !isOpen;
    const nothing = h("p.nothing", {}, "What you mark shows here, for this page and for others like it.");
    fill(body, columns.length ? table(session, columns, rows) : nothing);
    requestAnimationFrame(() => scrollToWork(body));
  }
  session.onChange(draw);
  return h("section.preview", {}, head, body);
}

/** The shown page's first row, in the chosen mark's column. */
function scrollToWork(body) {
  const column = body.querySelector("th.active")?.cellIndex ?? 0;
  body.querySelector("tr.shown")?.cells[column].scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** The table of the node that the chosen mark belongs to. */
function tableOf(session) {
  const chosen = session.finding(session.active) && session.mark(session.active);
  const owner = chosen ? (chosen.kind === "node" ? chosen : session.mark(chosen.parent)) : session.record;
  const way = [];
  for (let node = owner; node !== session.record; node = session.mark(node.parent)) way.unshift(node.name);
  const columns = childrenOf(session.marks, owner.id).filter((mark) => session.finding(mark.id));
  const isBlank = (mark) => mark.kind === "field" && !session.finding(mark.id).rule;
  const rows = session.preview.sample.flatMap((page) => {
    const records = way.reduce((found, name) => found.flatMap((record) => record[name] ?? []), page.records);
    return (records.length ? records : [null]).map((record, at) => ({ page, record, isFirst: at === 0 }));
  });
  return {
    name: owner.table ?? owner.name,
    columns: columns.sort((a, b) => isBlank(a) - isBlank(b) || a.id - b.id),
    rows,
  };
}

function table(session, columns, rows) {
  const heading = (mark) =>
    h(
      "th",
      { scope: "col", class: mark.id === session.active && "active", style: { "--hue": hueOf(mark) } },
      mark.name,
    );
  const opener = ({ url, title }) =>
    h(
      "button.clipped",
      { type: "button", title, "data-focus": url, onclick: () => session.show(url) },
      shortAddress(url),
    );
  const row = ({ page, record, isFirst }) =>
    h(
      "tr",
      { class: page.url === session.page && "shown" },
      h("th", { scope: "row" }, isFirst && opener(page)),
      columns.map((mark) => cell(session, mark, record?.[mark.name])),
    );
  const head = h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Page"), columns.map(heading)));
  return h("table.table", {}, head, h("tbody", {}, rows.map(row)));
}

function cell(session, mark, value) {
  const text = valueText(fieldOf(session, mark), value);
  const content = text.slice(0, LONGEST_TEXT);
  return text ? h("td.clipped", { title: content, dir: "auto" }, content) : h("td.muted", {}, "–");
}

function fieldOf(session, mark) {
  const children = childrenOf(session.marks, mark.id).sort((a, b) => a.id - b.id);
  return { ...mark, fields: children.map((child) => fieldOf(session, child)) };
}
