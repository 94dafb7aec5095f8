// Numbers, times and addresses as people read them.

import { h } from "./dom.js";

const SPANS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const OPTIONS = {
  examples: "“Annotate”",
  exclude: "the setting “No addresses that contain”",
  "retry-failed": "“Try these again”, under “Errors”",
  like: "the setting “Pages like the ones you want”",
  render: "the setting “Run JavaScript”",
  "whole-site": "the setting “How much to harvest”",
};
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

const SCREENS = [
  [/(?:run: )?gleanery reextract( --yes)?/g, "save the site's Fields"],
  [/gleanery recipes --site \S+ --diff \d+/g, "open the site's Repairs"],
];

/** Messages are written for the command line. This names the app's own way to do what they advise. */
export function inTheAppsWords(message) {
  return SCREENS.reduce((text, [command, screen]) => text.replace(command, screen), message).replace(
    /(?<=with |try |add )--([a-z-]+)( URL| FILE| always)?/g,
    (option, name) => OPTIONS[name] ?? option,
  );
}

/** A link out of the app. Anything but a web address stays text. */
export function outside(url, ...content) {
  const shown = content.length ? content : readable(url);
  return /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, shown) : shown;
}
