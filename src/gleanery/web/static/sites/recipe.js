// The versions of a site's recipe: what each changed, and the way back to one.

import { api, path } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { confirmEffect } from "../lib/effect.js";
import { dateAndTime } from "../lib/format.js";
import { startJob } from "../lib/jobs.js";
import { loader, region } from "../lib/live.js";
import { badge, empty } from "../lib/widgets/states.js";

const ORIGINS = {
  learned: "Learned from the site",
  edited: "Edited by you",
  repaired: "Repaired after the site changed",
  restored: "Restored from an earlier version",
};

export default async function recipe({ site: first, signal }) {
  const address = path`/sites/${first.name}/recipes`;
  const card = region(h("section.card"), (versions) => {
    if (!versions.length) {
      const text = "A recipe says where each field is on the site's pages. The first harvest with fields writes it.";
      return empty({ icon: "history", title: "There is no recipe yet", text });
    }
    const about =
      "The recipe says where each field is. When the site is redesigned, Gleanery repairs it and keeps the former version.";
    return [
      h("header", {}, h("div", {}, h("h2", {}, "Versions of the recipe"), h("p.hint", {}, about))),
      h(
        "ol.versions",
        {},
        versions.map((version, at) => item(`${address}/${version.version}`, version, at === 0, signal)),
      ),
    ];
  });
  const update = async (site) =>
    card.show(site.state === "new" ? [] : (await api.get(address, {}, { signal })).recipes);
  await update(first);
  return { element: card.element, update };
}

function item(address, { version, origin, created_at, is_restorable }, isInUse, signal) {
  const content = h("div.stack.close");
  const load = loader(content, async () => explained(await api.get(address, {}, { signal })), signal);
  async function restore() {
    const effect = await api.post(`${address}/restore/preview`);
    const text = "The stored pages are read again with it. The present version is kept, so you can return to it.";
    const action = () => startJob(`${address}/restore`, { losses: effect.losses });
    await confirmEffect(`Go back to version ${version}?`, text, effect, { label: "Go back", action });
  }
  const summary = h(
    "summary",
    {},
    h("strong", {}, `Version ${version}`),
    h("span", {}, ORIGINS[origin] ?? origin),
    h("span.muted", {}, dateAndTime(created_at)),
  );
  const details = h(
    "details",
    { open: isInUse && version > 1, ontoggle: () => details.open && load() },
    summary,
    content,
  );
  const back = button("Go back to this", restore, {
    kind: "small",
    icon: "undo",
    "aria-label": `Go back to version ${version}`,
  });
  const offer = is_restorable ? back : badge("plain", "For other fields");
  return h("li", {}, details, isInUse ? badge("good", "In use") : offer);
}

function explained({ version, text, difference, changed_fields }) {
  const code = (label, lines) => h("pre.code", { tabindex: 0, role: "group", "aria-label": label }, lines);
  if (version === 1) return code("The recipe", text);
  const lines = difference
    .split("\n")
    .slice(2)
    .map((line) => {
      if (line.startsWith("@@")) return h("span.muted", {}, "⋯");
      return h({ "+": "ins", "-": "del" }[line[0]] ?? "span", {}, line);
    });
  const fields = changed_fields.map((name) => badge("plain", name));
  return [
    fields.length
      ? h("div.chips", {}, "Read in another way:", fields)
      : h("p.muted", {}, "Every field is read as before."),
    lines.length > 0 && code("What changed", lines),
  ];
}
