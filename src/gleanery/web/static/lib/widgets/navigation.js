// Tabs, and the way through a long list.

import { iconButton } from "./controls.js";
import { h } from "../dom.js";
import { number } from "../format.js";

/** Each tab is { label, href, isCurrent, extra }. */
export function tabs(label, all) {
  const links = all.map((tab) =>
    h("a", { href: tab.href, "aria-current": tab.isCurrent && "page", "data-focus": tab.href }, tab.label, tab.extra),
  );
  return h("nav.tabs", { "aria-label": label }, links);
}

/** `page` counts from 1. */
export function pager({ total, page, size, onPage, hint }) {
  const last = Math.max(1, Math.ceil(total / size));
  // Not `disabled`, which would drop the focus on reaching the end.
  const step = (name, label, to) => {
    const isOff = to < 1 || to > last || to === page;
    return iconButton(name, label, () => isOff || onPage(to), { "aria-disabled": isOff && "true", "data-focus": name });
  };
  const typed = h("input", {
    type: "number",
    min: 1,
    max: last,
    value: page,
    "aria-label": "Page number",
    "data-focus": "page",
    onchange: () => onPage(Math.min(last, Math.max(1, Math.round(typed.value) || 1))),
  });
  const range = `${number(Math.min(total, (page - 1) * size + 1))}–${number(Math.min(total, page * size))}`;
  const steps = [
    step("first", "First page", 1),
    step("chevron-left", "Previous page", page - 1),
    h("span.row.muted", {}, "Page", typed, `of ${number(last)}`),
    step("chevron-right", "Next page", page + 1),
    step("last", "Last page", last),
  ];
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("span.muted", {}, `${range} of ${number(total)}`),
    h("span.grow.hint.clipped", {}, hint),
    last > 1 && steps,
  );
}

export function pageIn(query) {
  return Math.max(1, Number.parseInt(query.get("page"), 10) || 1);
}
