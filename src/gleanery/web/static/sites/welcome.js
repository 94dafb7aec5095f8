// The first screen of a new project.

import { h } from "../lib/dom.js";
import { icon } from "../lib/widgets/icons.js";
import { go } from "../lib/router.js";
import { addressInput } from "./address.js";

const STEPS = [
  ["globe", "Name a site", "Gleanery finds the pages that hold its records."],
  ["pointer", "Say what you want", "It learns where each field is. Click on a page to correct it."],
  ["table", "Take the table", "Sort, filter and export it. Harvest again to see what has changed."],
];

export function welcome() {
  const address = addressInput({ "aria-label": "The site's address", autofocus: true });
  function onsubmit(event) {
    event.preventDefault();
    go("/add", { url: address.value.trim() });
  }
  const steps = STEPS.map(([name, title, text]) =>
    h("li", {}, h("span.emblem", {}, icon(name)), h("h2", {}, title), h("p.muted", {}, text)),
  );
  return h(
    "div.welcome",
    {},
    h("h1", {}, "Turn a website into a table"),
    h("p.lead", {}, "Start with the address of a site, or of one of its lists."),
    h("form.row", { onsubmit }, address, h("button.button.primary", {}, "Continue")),
    h("ol", {}, steps),
  );
}
