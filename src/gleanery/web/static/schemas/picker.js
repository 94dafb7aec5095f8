// Chooses what to collect: a known schema, a draft from the site, fields of one's own, or nothing.

import { api, path } from "../lib/api.js";
import { fill, h, newId } from "../lib/dom.js";
import { drafter } from "./drafter.js";
import { schemaEditor } from "./editor.js";

const [DRAFT, OWN, NONE] = [":draft", ":own", ":none"];

/** `chosen` gives the schema's id, or null for none. It saves a new schema first. */
export function schemaPicker(schemas, { draftOrders, allowsNone, signal }) {
  const editors = { [OWN]: schemaEditor(blank(schemas)), [DRAFT]: drafter(draftOrders, signal) };
  const savedAs = {};
  const [group, below] = [newId(), h("div.unless-empty")];
  let picked;
  function choice(value, title, text) {
    function onchange() {
      picked = value;
      const schema = schemas.find((each) => each.id === value);
      fill(below, editors[value]?.element ?? (schema && fieldNames(schema)));
    }
    const radio = h("input", { type: "radio", name: group, value, required: true, onchange });
    return h("label.choice", {}, radio, h("span.grow", {}, h("strong", {}, title), h("span.hint", {}, text)));
  }
  async function chosen() {
    if (!editors[picked]) return picked === NONE ? null : picked;
    // What follows may be refused, and a second try must not find the name taken by the first.
    const [source, id] = [editors[picked].source(), savedAs[picked]];
    savedAs[picked] = (await (id ? api.put(path`/schemas/${id}`, source) : api.post("/schemas", source))).id;
    return savedAs[picked];
  }
  const known = usable(schemas).map(({ id, builtin, definition }) =>
    choice(id, definition.name, builtin ? definition.description : `yours, in ${id}`),
  );
  const element = h(
    "fieldset.stack.close",
    {},
    h("legend", {}, "What to collect"),
    h(
      "div.choices",
      {},
      choice(DRAFT, "Let Gleanery suggest", "fields drafted from the site's own pages"),
      choice(OWN, "Name my own fields", "a name and a type for each is enough"),
      allowsNone && choice(NONE, "Only store the pages", "to search, or to click on fields later"),
    ),
    h("p.hint", {}, "Or take a ready-made list of fields:"),
    h("div.choices", {}, known),
    below,
  );
  return { element, chosen };
}

/** Under a name that no schema has yet. */
function blank(schemas) {
  const isTaken = (name) => schemas.some(({ id, definition }) => id === `${name}.yaml` || definition?.name === name);
  let name = "item";
  for (let number = 2; isTaken(name); number++) name = `item${number}`;
  return { text: "", remarks: {}, definition: { name, fields: { title: "text" } } };
}

/** Schemas of one name share a table, so the project's own hides a built-in one. */
function usable(schemas) {
  const sound = schemas.filter((schema) => schema.definition);
  const own = sound.filter((schema) => !schema.builtin);
  const isHidden = ({ definition, sites }) =>
    !sites.length && own.some((each) => each.definition.name === definition.name);
  return [...own, ...sound.filter((schema) => schema.builtin && !isHidden(schema))];
}

function fieldNames({ definition }) {
  return h(
    "div.chips",
    {},
    Object.keys(definition.fields).map((name) => h("span.badge.plain", {}, name)),
  );
}
