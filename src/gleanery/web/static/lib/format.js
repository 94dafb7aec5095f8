// Numbers, times and addresses as people read them.

import { h } from "./dom.js";

const SPANS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const DAYS_COUNTED = 14;

export function number(value) {
  return value.toLocaleString();
}

export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** Never 0% or 100% unless it is so. */
export function percent(share) {
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(share * 100))) : share * 100}%`;
}

export function dateAndTime(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** "5 minutes ago", or "in 2 hours". */
export function fromNow(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  const [unit, size] = SPANS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  if (!unit) return seconds > 1 ? "in a moment" : "just now";
  if (Math.abs(seconds) > DAYS_COUNTED * 86_400) return dateAndTime(time);
  return new Intl.RelativeTimeFormat("en").format(Math.trunc(seconds / size), unit);
}

export function readable(url) {
  try {
    return decodeURI(url)
      .replace(/^https?:\/\//, "")
      .replace(/[\u202a-\u202e\u2066-\u2069]/g, "");
  } catch {
    return url;
  }
}

/** A link out of the app. Anything but a web address stays text. */
export function outside(url, ...content) {
  const shown = content.length ? content : readable(url);
  return /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, shown) : shown;
}
