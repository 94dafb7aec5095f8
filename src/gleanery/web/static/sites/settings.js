// How a site is crawled, and removing it.

import { api, path } from "../lib/api.js";
import { button, field, form } from "../lib/widgets/controls.js";
import { confirm } from "../lib/widgets/dialogs.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { beforeLeaving, go, reload } from "../lib/router.js";
import { empty, toast } from "../lib/widgets/states.js";
import { settingsFields } from "./settings-fields.js";

export default async function settings({ site }) {
  if (!site.settings) return notListed();
  const address = path`/sites/${site.name}`;
  const fields = settingsFields(site.settings);
  const url = h("input", { value: site.url, required: true, spellcheck: "false", inputmode: "url" });
  const isAltered = () => url.value !== site.url || Object.keys(fields.changes()).length > 0;
  const discard = { label: "Discard them", kind: "danger" };
  beforeLeaving(() => !isAltered() || confirm("Discard your changes?", "The settings have not been saved.", discard));
  async function submit() {
    await api.patch(address, { url: url.value, settings: fields.changes() });
    beforeLeaving(null);
    toast("Saved. It holds from the next harvest on.");
    await reload();
  }
  async function remove() {
    const text = `Its ${counted(site.pages, "stored page")}, its recipe and its history are deleted, with the records that no other site shows. This can't be undone.`;
    const removing = { label: "Remove it", kind: "danger", action: () => api.delete(address) };
    if (!(await confirm(`Remove ${site.name}?`, text, removing))) return;
    beforeLeaving(null);
    go("/");
  }
  const beside = h("p.hint.grow", {}, "Logins, proxies and schedules are set in the project's gleanery.yaml.");
  const removal = h(
    "div.grow",
    {},
    h("h2", {}, "Remove this site"),
    h("p.muted", {}, "With its pages, its recipe and its records."),
  );
  const element = h(
    "div.stack",
    {},
    h(
      "section.card.padded",
      {},
      form({ submit, label: "Save the settings", beside }, field("Start address", url), fields.element),
    ),
    h("section.card.padded.row", {}, removal, button("Remove…", remove, { kind: "danger", icon: "trash" })),
  );
  return { element };
}

export function notListed() {
  const text = "Its fields and settings are in the gleanery.yaml of the folder that added it.";
  return { element: h("section.card", {}, empty({ icon: "info", title: "This site is set up elsewhere", text })) };
}
