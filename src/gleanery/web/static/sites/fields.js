// A site's schema: editing its fields, or choosing another.

import { api, path } from "../lib/api.js";
import { button, form } from "../lib/widgets/controls.js";
import { confirm } from "../lib/widgets/dialogs.js";
import { fill, h } from "../lib/dom.js";
import { confirmEffect } from "../lib/effect.js";
import { counted } from "../lib/format.js";
import { activeJobOf, startJob } from "../lib/jobs.js";
import { beforeLeaving, go, reload } from "../lib/router.js";
import { notice, toast } from "../lib/widgets/states.js";
import { schemaEditor } from "../schemas/editor.js";
import { schemaPicker } from "../schemas/picker.js";
import { notListed } from "./settings.js";

export default async function fields({ site, signal }) {
  if (!site.settings) return notListed();
  const { schemas } = await api.get("/schemas", {}, { signal });
  const schema = schemas.find((each) => each.id === site.schema_id);
  const card = h("section.card.padded");
  const choose = () => fill(card, choiceForm(site, schemas, signal));
  if (!schema) return { element: choose() };
  const outdated =
    site.table && !activeJobOf(site.name) && (await api.get(path`/sites/${site.name}/fields`, {}, { signal })).outdated;
  const others = schema.sites.length - 1;
  fill(card, editForm(site, schema, choose));
  const apply = button("Update the records", () => applyEdit(site, schema), { kind: "small" });
  const element = h(
    "div.stack",
    {},
    schema.error && notice("bad", schema.error),
    outdated === true && notice("warn", "The fields have changed since the records were read.", apply),
    others > 0 &&
      notice(
        "info",
        `${counted(others, "other site")} ${others > 1 ? "share" : "shares"} these fields. A change holds for all.`,
      ),
    card,
  );
  return { element };
}

function editForm(site, schema, onOther) {
  const editor = schemaEditor(schema);
  const discard = { label: "Discard them", kind: "danger" };
  beforeLeaving(
    () => !editor.isAltered() || confirm("Discard your changes?", "The fields have not been saved.", discard),
  );
  async function submit() {
    if (site.table || schema.sites.length > 1)
      return applyEdit(site, schema, { source: editor.source(), renames: editor.renames() });
    await api.put(path`/schemas/${schema.id}`, editor.source());
    beforeLeaving(null);
    toast("The fields are saved.");
    await reload();
  }
  const beside = h("div.grow", {}, button("Use other fields…", onOther, { kind: "quiet" }));
  return form({ submit, label: "Save the fields", beside }, editor.element);
}

/** Nothing is saved before the user has agreed to what it would do to the records. */
async function applyEdit(site, schema, edit = {}) {
  const address = path`/schemas/${schema.id}`;
  const effect = await api.post(`${address}/preview`, edit);
  const action = () => startJob(`${address}/apply`, { ...edit, losses: effect.losses });
  const text =
    "The stored pages are read again. They stay, so you can get the former values by putting the fields back.";
  const isStarted =
    effect.losses.length + effect.others.length
      ? await confirmEffect("Update the records?", text, effect, { label: "Update them", action })
      : await action();
  if (!isStarted) return;
  beforeLeaving(null);
  go(path`/sites/${site.name}`);
}

function choiceForm(site, schemas, signal) {
  beforeLeaving(null);
  const picker = schemaPicker(schemas, { draftOrders: () => ({ url: site.url, delay: site.settings.delay }), signal });
  async function submit() {
    await api.patch(path`/sites/${site.name}`, { schema_id: await picker.chosen() });
    toast("The next harvest collects these fields.");
    await reload();
  }
  return form(
    { submit, label: "Use these fields", beside: site.schema_id && button("Cancel", reload) },
    picker.element,
  );
}
