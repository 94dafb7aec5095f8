// Editing one mark: rename, retype, tie it to tables and links, confirm, clear, delete.

import { button, field, select } from "../../lib/widgets/controls.js";
import { h } from "../../lib/dom.js";
import { TYPES } from "../../schemas/types.js";
import { ROOT, childrenOf } from "./tree.js";

export function markDetails(session, mark) {
  const change = (changes) => session.change(mark.id, changes);
  const controls = {
    text: (label, key, attributes, more) =>
      field(
        label,
        h("input", {
          value: mark[key] ?? "",
          "data-focus": key,
          onchange: ({ target }) =>
            change({ [key]: target.value.trim() || (key === "name" ? mark.name : null), ...more }),
          ...attributes,
        }),
      ),
    tick: (label, key, title, more = () => ({})) =>
      h(
        "label.tick",
        { title },
        h("input", {
          type: "checkbox",
          checked: Boolean(mark[key]),
          "data-focus": key,
          onchange: ({ target }) => change({ [key]: target.checked, ...more(target.checked) }),
        }),
        label,
      ),
  };
  const own = mark.id === ROOT ? ofRoot : mark.kind === "node" ? ofNode : ofField;
  return h("div.details", {}, own(session, mark, controls, change), standing(session, mark, change));
}

function ofRoot(session, mark, { text, tick }) {
  const isSaved = mark.saved_as !== null;
  return [
    text("Table", "name", { readonly: isSaved, title: isSaved && "A saved table keeps its name" }),
    session.link === null && tick("Each page lists many records", "many", null, () => ({ clicked: [], excluded: [] })),
  ];
}

function ofNode(session, mark, { text, tick }) {
  const parent = session.mark(mark.parent);
  return [
    h("div.halves", {}, text("Name", "name"), text("Table", "table", { placeholder: mark.name })),
    hasLinkTable(session, mark) &&
      text("Link table", "link_table", { placeholder: `${parent.table ?? parent.name}_${mark.name}` }),
    tick("Many", "many", "A list of records"),
  ];
}

function ofField(session, mark, { text, tick }, change) {
  const onchange = ({ target }) => change({ type: target.value, follow: mark.follow && target.value === "url" });
  const type = select(Object.entries(TYPES), { value: mark.type ?? "text", "data-focus": "type", onchange });
  const isPlain = !mark.many && !mark.on_link;
  const [clicked] = mark.clicked;
  const canCut = clicked?.page === session.page && !mark.many && !["url", "image"].includes(mark.type);
  const whole = session.finding(mark.id).nodes.find((node) => clicked?.path.startsWith(node.paths[0]))?.texts[0];
  return [
    h("div.halves", {}, text("Name", "name"), field("Type", type)),
    canCut && text("Keep only this part", "part", { placeholder: whole }, { cut: null }),
    monthsOf(session, mark, change),
    h(
      "div.ticks",
      {},
      !mark.key && !mark.follow && tick("Many", "many", "A list of values", () => ({ cut: null })),
      isPlain && tick("Key", "key", "Records with the same key are one row"),
      isPlain && mark.type === "url" && tick("Follow", "follow", "The page behind it fills the record's other fields"),
      !mark.key &&
        !mark.follow &&
        hasLinkTable(session, session.mark(mark.parent)) &&
        session.link === null &&
        tick("On the link", "on_link", "It belongs to the pair, as a role belongs to a film and an actor"),
    ),
  ];
}

/** For money that the pages give in months, as a deposit may be. */
function monthsOf(session, mark, change) {
  const isAmount = (other) => other.type === "money" && !other.many;
  const bases = childrenOf(session.marks, mark.parent).filter((one) => one !== mark && isAmount(one) && !one.months_of);
  const isBase = session.marks.marks.some((other) => other.months_of === mark.id);
  if (!isAmount(mark) || isBase || !bases.length) return null;
  const options = [["", "Not in months"], ...bases.map(({ id, name }) => [id, name])];
  const onchange = ({ target }) => change({ months_of: Number(target.value) || null });
  return field("In months of", select(options, { value: mark.months_of ?? "", "data-focus": "months_of", onchange }));
}

function hasLinkTable(session, node) {
  return node.id !== ROOT && node.many && session.marks.marks.some((mark) => mark.parent === node.id && mark.key);
}

function standing(session, mark, change) {
  const { rule, pinned, pages, nodes } = session.finding(mark.id);
  const small = (label, action, title, kind = "small") => button(label, action, { kind, title, "data-focus": label });
  const isElsewhere = (spot) => spot.link !== session.link;
  const cleared = {
    clicked: mark.clicked.filter(isElsewhere),
    excluded: mark.excluded.filter(isElsewhere),
    imported_rules: mark.imported_rules?.filter(isElsewhere),
    part: null,
    cut: null,
    locator: null,
  };
  const unseen = nodes.some((node) => node.is_echo) && " It is read from the page's data, not from its text.";
  return [
    rule && h("p.hint", {}, `Found on ${pages} of ${session.preview.sample.length} pages.`, unseen),
    rule && h("code.rule.clipped", { title: rule }, rule),
    mark !== session.record &&
      h(
        "div.row",
        {},
        rule && !pinned && small("Confirm", () => change({ saved_rule: "pin" }), "Keep this rule when relearning"),
        rule && small("Clear", () => change({ ...cleared, saved_rule: "drop" }), "Forget the rule, and mark it anew"),
        h("span.grow"),
        small("Delete", () => session.remove(mark.id), null, "small.danger"),
      ),
  ];
}
