// Edits a schema as a list of fields, or as YAML.

import { api } from "../lib/api.js";
import { segmented } from "../lib/widgets/controls.js";
import { fill, h } from "../lib/dom.js";
import { notice } from "../lib/widgets/states.js";
import { fieldList } from "./field-list.js";

const MODES = [
  ["list", "List"],
  ["yaml", "YAML"],
];

/** `content` is { text, definition, remarks }. `source` gives what the API takes. */
export function schemaEditor(content) {
  const element = h("div.stack.close");
  let source;
  let renames;
  let hasSwitched = false;
  let sourceAtFirst;

  function show(mode, { text, definition, remarks }) {
    const part = mode === "list" ? fieldList(definition, remarks) : yamlBox(text);
    const trouble = h("div.trouble");
    const modes = h("div");
    // After a switch the list's rows no longer know their stored names.
    renames = mode === "list" && !hasSwitched ? part.renames : () => ({});
    source = mode === "list" ? () => ({ text, definition: part.definition() }) : () => ({ text: part.element.value });
    async function switchTo(other) {
      try {
        const checked =
          hasChanges() || !text ? await api.post("/schemas/check", source()) : { text, definition, remarks };
        if (!checked.definition) throw new Error("Mend the mistake in the YAML first.");
        hasSwitched ||= hasChanges();
        show(other, checked);
      } catch (error) {
        fill(trouble, notice("bad", error.message));
        fill(modes, segmented("Edit as", MODES, mode, switchTo));
      }
    }
    fill(modes, segmented("Edit as", MODES, mode, switchTo));
    fill(element, h("div.row", {}, h("h2.grow", {}, "Fields"), modes), trouble, part.element);
    sourceAtFirst = JSON.stringify(source());
  }
  function hasChanges() {
    try {
      return JSON.stringify(source()) !== sourceAtFirst;
    } catch {
      return true;
    }
  }
  // The list would spell out all that a file inherits.
  show(content.definition && !/^extends\s*:/m.test(content.text) ? "list" : "yaml", content);
  return { element, source: () => source(), renames: () => renames(), isAltered: () => hasSwitched || hasChanges() };
}

function yamlBox(text) {
  const rows = Math.min(24, text.split("\n").length + 2);
  return {
    element: h("textarea.code", {
      value: text,
      rows,
      wrap: "off",
      spellcheck: "false",
      "aria-label": "The schema as YAML",
    }),
  };
}
