// Shows what a change would do to the records, before it is made.

import { confirm } from "./widgets/dialogs.js";
import { h } from "./dom.js";
import { outside } from "./format.js";
import { difference, notice } from "./widgets/states.js";

/** `effect` is a preview from the server. Whether the user agreed, and `action` has run. */
export function confirmEffect(title, text, { losses, others, examples = [] }, { label, action }) {
  const sentences = (all) => all.map((each) => `${each[0].toUpperCase()}${each.slice(1)}.`).join("\n");
  const content = [
    h("p", {}, text),
    losses.length > 0 && notice("warn", sentences(losses)),
    others.length > 0 && notice("info", sentences(others)),
    examples.length > 0 && [h("h3", {}, "For example"), examples.map(example)],
    losses.length + others.length === 0 && h("p.muted", {}, "No stored value changes."),
  ];
  return confirm(title, content, { label, kind: losses.length ? "danger" : "primary", action });
}

function example({ url, field, before, after }) {
  return h("div", {}, h("div.hint.clipped", {}, outside(url)), difference(field, before, after));
}
