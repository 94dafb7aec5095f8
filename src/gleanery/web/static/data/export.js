// Saves the records that are shown as a file.

import { path, request, saveAs } from "../lib/api.js";
import { button, form } from "../lib/controls.js";
import { dialog } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { toast } from "../lib/states.js";

const FORMATS = [
  ["xlsx", "Excel", "a workbook, for any spreadsheet"],
  ["csv", "CSV", "plain text that opens anywhere"],
  ["jsonl", "JSON Lines", "for programs, with nested records"],
  ["parquet", "Parquet", "typed columns, for data tools"],
];

export function askToExport(table, asked, total, isFiltered) {
  const formats = FORMATS.map(([value, title, text], at) => {
    const radio = h("input", { type: "radio", name: "format", value, checked: at === 0, autofocus: at === 0 });
    return h("label.choice", {}, radio, h("span.grow", {}, h("strong", {}, title), h("span.hint", {}, text)));
  });
  const nestedNames = table.fields.filter((field) => !field.type).map((field) => field.name);
  const nested = h("input", { type: "checkbox", checked: nestedNames.length > 0 });
  const choices = h("div.choices.two", { role: "radiogroup", "aria-label": "Format" }, formats);
  const about = `${counted(total, "record")}${isFiltered ? ", as filtered and sorted now" : ""}.`;
  return dialog(`Export ${table.name}`, (close) => {
    async function submit() {
      const format = choices.querySelector(":checked").value;
      const response = await request("GET", path`/tables/${table.name}/export`, {
        query: { ...asked, format, nested: nested.checked },
      });
      await saveAs(
        response,
        `${table.name}.${response.headers.get("Content-Type") === "application/zip" ? "zip" : format}`,
      );
      close();
      const notes = response.headers.get("Gleanery-Notes");
      if (notes) toast(decodeURIComponent(notes), "bad");
    }
    return form(
      { submit, label: "Download", beside: button("Cancel", () => close()) },
      h("p.muted", {}, about),
      choices,
      nestedNames.length > 0 && h("label.row", {}, nested, `With the nested tables (${nestedNames.join(", ")})`),
    );
  });
}
