// The fields of a site's settings.

import { field, select } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";

const lines = (input) =>
  input.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
const numberIn = (input) => (input.value === "" ? null : Number(input.value));

/** `changes` gives only what the user has altered, so that the rest goes on following the project's settings. */
export function settingsFields(given = {}) {
  const list = (name, placeholder) =>
    h("textarea", { rows: 2, placeholder, spellcheck: "false", value: given[name]?.join("\n") });
  const count = (name, attributes) => h("input", { type: "number", value: given[name], ...attributes });
  const inputs = {
    delay: count("delay", { min: 0, step: "any", placeholder: "1" }),
    concurrency: count("concurrency", { min: 1, placeholder: "4" }),
    depth: count("depth", { min: 0, placeholder: "No limit" }),
    list_only: select(
      [
        ["null", "Decide from the address"],
        ["false", "The whole site"],
        ["true", "Only the start page's list"],
      ],
      { value: String(given.list_only ?? null) },
    ),
    render: select(
      [
        ["auto", "Where it helps"],
        ["always", "Always"],
        ["never", "Never"],
      ],
      { value: given.render },
    ),
    sitemaps: select(
      [
        ["true", "Read them"],
        ["false", "Ignore them"],
      ],
      { value: String(given.sitemaps ?? true) },
    ),
    like: list("like", "/rent/17"),
    include: list("include", "/rent/"),
    exclude: list("exclude", "/blog/"),
  };
  const values = () => ({
    delay: numberIn(inputs.delay),
    concurrency: numberIn(inputs.concurrency),
    depth: numberIn(inputs.depth),
    list_only: JSON.parse(inputs.list_only.value),
    render: inputs.render.value,
    sitemaps: JSON.parse(inputs.sitemaps.value),
    like: lines(inputs.like),
    include: lines(inputs.include),
    exclude: lines(inputs.exclude),
  });
  const before = values();
  const element = h(
    "div.settings",
    {},
    field("Seconds between requests", inputs.delay, "Be gentle with others' servers."),
    field("Requests at once", inputs.concurrency),
    field("Most links from the start", inputs.depth),
    field("How much to harvest", inputs.list_only),
    field("Run JavaScript", inputs.render),
    field("Sitemaps", inputs.sitemaps),
    field("Pages like the ones you want", inputs.like, "An address on each line."),
    field("Only addresses that contain", inputs.include, "One on each line; * is anything."),
    field("No addresses that contain", inputs.exclude, "One on each line; * is anything."),
  );
  const isAltered = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return { element, changes: () => Object.fromEntries(Object.entries(values()).filter(isAltered)) };
}
