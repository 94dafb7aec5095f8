// What stands in for content: loading, empty, failed. And short messages.

import { h } from "../dom.js";
import { icon } from "./icons.js";

const TOAST_MS = { good: 4000, other: 10_000 };
const LONGEST_IN_A_LINE = 44;
const FAILURES = {
  not_found: "Not found",
  offline: "No connection",
  unavailable: "The database can't be reached",
  busy: "The project is busy",
};

export function loading(text = "Loading…") {
  return h("div.loading", { role: "status" }, h("span.spinner"), text);
}

export function empty({ icon: name, title, text, action, level = 2 }) {
  return h("div.empty", {}, h("span.emblem", {}, icon(name)), h(`h${level}`, {}, title), h("p", {}, text), action);
}

export function linkToSites({ primary = false } = {}) {
  return h(primary ? "a.button.primary" : "a.button", { href: "#/" }, "Go to the sites");
}

export function failure(error, { retry, level } = {}) {
  const action =
    error.code === "not_found"
      ? linkToSites()
      : retry && h("button.button", { type: "button", onclick: () => retry() }, "Try again");
  const title = FAILURES[error.code] ?? "That didn't work";
  const state = empty({ icon: "alert", title, text: error.message, action, level });
  state.classList.add("bad");
  state.role = "alert";
  return state;
}

/** `tone` is info, good, warn or bad. */
export function notice(tone, text, ...actions) {
  const name = { good: "check", warn: "alert", bad: "alert" }[tone] ?? "info";
  return h(`div.notice.${tone}`, { role: tone === "bad" && "alert" }, icon(name), h("div.grow", {}, text), actions);
}

/** A text and what it became. `remark` follows them. */
export function difference(label, before, after, remark) {
  return h(
    before.length + after.length > LONGEST_IN_A_LINE ? "div.difference.long" : "div.difference",
    {},
    h("span.muted", {}, label),
    h("del", {}, before || "nothing"),
    icon("chevron-right"),
    h("span.unseen", {}, "became"),
    h("ins", {}, after || "nothing"),
    remark,
  );
}

export function badge(tone, text) {
  return h(`span.badge.${tone}`, {}, text);
}

export function toast(text, tone = "good") {
  const message = h(`div.toast.${tone}`, {}, icon(tone === "good" ? "check" : "alert"), h("span", {}, text));
  document.getElementById("toasts").append(message);
  setTimeout(() => message.remove(), TOAST_MS[tone] ?? TOAST_MS.other);
}
