// Adds a site: its address, what to collect, and how to crawl it.

import { api, path } from "../lib/api.js";
import { field, form } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import { toast } from "../lib/widgets/states.js";
import { schemaPicker } from "../schemas/picker.js";
import { addressInput } from "./address.js";
import { settingsFields } from "./settings-fields.js";
import { harvest } from "./status.js";

export default async function add({ query, signal }) {
  const { schemas } = await api.get("/schemas", {}, { signal });
  const address = addressInput({ value: query.get("url") ?? "", autofocus: !query.get("url") });
  const settings = settingsFields();
  const draftOrders = () => address.reportValidity() && { url: address.value.trim(), delay: settings.changes().delay };
  const picker = schemaPicker(schemas, { draftOrders, allowsNone: true, signal });
  const now = h("input", { type: "checkbox", checked: true });

  async function submit() {
    const schema_id = await picker.chosen();
    const { name } = await api.post("/sites", { url: address.value.trim(), schema_id, settings: settings.changes() });
    if (now.checked) await harvest({ sites: [name] }).catch((error) => toast(error.message, "bad"));
    go(path`/sites/${name}`);
  }
  const beside = [h("label.row.grow", {}, now, "Start harvesting now"), h("a.button", { href: href("/") }, "Cancel")];
  return h(
    "div.stack.narrow",
    {},
    h("h1", {}, "Add a site"),
    form(
      { submit, label: "Add the site", beside },
      h(
        "section.card.padded",
        {},
        field("Address", address, "The home page for the whole site, or a list of results for just those."),
      ),
      h("section.card.padded", {}, picker.element),
      h("details.card.padded", {}, h("summary", {}, "Crawling options"), settings.element),
    ),
  );
}
