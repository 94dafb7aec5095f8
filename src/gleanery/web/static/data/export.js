// Saves the records or the changes that are shown as a file.

import { api, path, request, saveAs } from "../lib/api.js";
import { button, form } from "../lib/widgets/controls.js";
import { dialog } from "../lib/widgets/dialogs.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { toast } from "../lib/widgets/states.js";

const FORMATS = {
  xlsx: ["Excel", "a workbook, for any spreadsheet"],
  csv: ["CSV", "plain text that opens anywhere"],
  jsonl: ["JSON Lines", "for programs, with nested records"],
  parquet: ["Parquet", "typed columns, for data tools"],
};

export function exportRecords(table, asked) {
  const nestedNames = table.fields.filter((field) => !field.type).map((field) => field.name);
  const nested = h("input", { type: "checkbox", checked: nestedNames.length > 0 });
  return askToExport({
    name: table.name,
    noun: "record",
    list: path`/tables/${table.name}/records`,
    file: path`/tables/${table.name}/export`,
    asked: () => ({ ...asked, nested: nested.checked }),
    formats: Object.keys(FORMATS),
    about: "as filtered and sorted now, with hidden columns too",
    options: nested.checked && h("label.row", {}, nested, `With the nested tables (${nestedNames.join(", ")})`),
  });
}

export function exportChanges(table, asked) {
  return askToExport({
    name: `${table.name}-changes`,
    noun: "change",
    list: path`/tables/${table.name}/changes`,
    file: path`/tables/${table.name}/changes/export`,
    asked: () => asked,
    formats: ["csv", "jsonl"],
    about: "as filtered now, the oldest first",
  });
}

/** The rows are counted now and again in the file, since a harvest may have changed them meanwhile. */
async function askToExport({ name, noun, list, file, asked, formats, about, options }) {
  const { total } = await api.get(list, { ...asked(), limit: 1 });
  if (!total) throw new Error(`There is no ${noun} to export.`);
  const choices = h("div.choices.two", { role: "radiogroup", "aria-label": "Format" }, formats.map(formatChoice));
  dialog(`Export ${name}`, (close) => {
    async function submit() {
      const format = choices.querySelector(":checked").value;
      const response = await request("GET", file, { query: { ...asked(), format } });
      const header = (key) => response.headers.get(key);
      await saveAs(response, `${name}.${header("Content-Type") === "application/zip" ? "zip" : format}`);
      close();
      toast(`Exported ${counted(Number(header("Gleanery-Count")), noun)}.`);
      if (header("Gleanery-Notes")) toast(decodeURIComponent(header("Gleanery-Notes")), "warn");
    }
    const beside = button("Cancel", () => close());
    const count = h("p.muted", {}, `${counted(total, noun)}, ${about}.`);
    return form({ submit, label: "Download", beside }, count, choices, options);
  });
}

function formatChoice(value, at) {
  const [title, text] = FORMATS[value];
  const radio = h("input", { type: "radio", name: "format", value, checked: at === 0, autofocus: at === 0 });
  return h("label.choice", {}, radio, h("span.grow", {}, h("strong", {}, title), h("span.hint", {}, text)));
}
