// The marks as a tree, each with what it finds on the shown page. The chosen one opens for editing.

import { fill, h } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { icon } from "../../lib/widgets/icons.js";
import { badge } from "../../lib/widgets/states.js";
import { TYPES } from "../../schemas/types.js";
import { markDetails } from "./mark-details.js";
import { childrenOf, hueOf } from "./tree.js";

const SURE = 0.8;

export function markList(session, stage) {
  const list = h("ul.marks", { "aria-label": "Marks" });
  let active = null;
  session.onChange(() => {
    fill(list, item(session, stage, session.record));
    if (active !== session.active)
      requestAnimationFrame(() => list.querySelector(".chosen")?.scrollIntoView({ block: "nearest" }));
    active = session.active;
  });
  return list;
}

function item(session, stage, mark) {
  const finding = session.finding(mark.id);
  const isChosen = mark.id === session.active;
  const children = childrenOf(session.marks, mark.id).filter((child) => session.finding(child.id));
  function onclick() {
    session.select(isChosen ? null : mark.id);
    if (!isChosen) stage.reveal(mark.id);
  }
  const title = h(
    "span.row",
    {},
    h("strong.clipped", {}, mark.name),
    h("span.hint.grow.clipped", {}, describe(session, mark)),
    certainty(session, mark, finding),
  );
  const summary = h(
    "button.mark",
    {
      type: "button",
      "aria-expanded": String(isChosen),
      "data-focus": `mark ${mark.id}`,
      "data-name": mark.name,
      onclick,
    },
    mark.follow ? icon("link") : h("span.swatch", { class: mark.kind === "node" && "hollow" }),
    h("span.grow", {}, title, mark.kind === "field" && finding.rule && value(finding)),
  );
  return h(
    "li",
    { style: { "--hue": hueOf(mark) } },
    h("div.entry", { class: isChosen && "chosen" }, summary, isChosen && markDetails(session, mark)),
    children.length > 0 &&
      h(
        "ul",
        {},
        children.map((child) => item(session, stage, child)),
      ),
  );
}

function describe(session, mark) {
  const found = session.finding(mark.id).nodes.length;
  if (mark === session.record && !(mark.many && session.link === null)) return "one to a page";
  if (mark.kind === "node") return mark.many ? (found ? `${found} on this page` : "many") : "one";
  const notes = [TYPES[mark.type]?.toLowerCase(), mark.many && "many", mark.key && "key", mark.on_link && "on link"];
  return notes.filter(Boolean).join(" · ");
}

function value({ nodes }) {
  const texts = nodes.flatMap((node) => node.texts);
  return h(
    "span.found.clipped",
    { class: !texts.length && "none" },
    texts.slice(0, 12).join(" · ") || "Not on this page",
  );
}

function certainty(session, mark, { rule, pinned, confidence }) {
  const needsRule = mark.kind === "field" || (mark.many && (mark !== session.record || session.link === null));
  if (!rule && !needsRule) return null;
  if (!rule) return badge("plain", pinned ? "not here" : "not marked");
  if (pinned || confidence === null) return h("span.pinned", { title: "Pinned: relearning keeps it" }, icon("check"));
  const sureness = badge(confidence < SURE ? "warn" : "plain", percent(confidence));
  sureness.title = "How sure the learner is";
  return sureness;
}
