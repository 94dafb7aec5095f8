// Undo, redo, annotated files, and saving.

import { path, request, saveAs } from "../lib/api.js";
import { button, iconButton } from "../lib/widgets/controls.js";
import { confirm } from "../lib/widgets/dialogs.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { icon } from "../lib/widgets/icons.js";
import { go, href } from "../lib/router.js";
import { harvest } from "../sites/status.js";

export function siteHeading(site) {
  const back = h(
    "a.button.quiet.square",
    { href: href(path`/sites/${site}`), "aria-label": `Back to ${site}` },
    icon("chevron-left"),
  );
  return [back, h("h1.clipped", {}, "Annotate ", h("span.muted", {}, site))];
}

export function toolbar(session, newMark) {
  const chooser = h("input", {
    type: "file",
    accept: ".html,.htm,.mhtml",
    hidden: true,
    onchange: () => importFile(session, chooser),
  });
  const undo = iconButton("undo", "Undo", () => session.undo());
  const redo = iconButton("redo", "Redo", () => session.redo());
  // The focus stays where the user is typing, so that `save` takes that text in and learns whether it was refused.
  const onmousedown = (event) => event.preventDefault();
  const saveButton = button("Save", () => save(session, newMark), { kind: "primary", onmousedown });
  const state = h("span.hint.clipped", { role: "status" });
  session.onChange(() => {
    undo.ariaDisabled = String(!session.canUndo);
    redo.ariaDisabled = String(!session.canRedo);
    fill(state, session.isDirty && "Unsaved changes");
  });
  return h(
    "header.annotator-bar",
    {},
    h("div.row.title", {}, siteHeading(session.site), h("span.grow"), state),
    h(
      "div.row.tools",
      {},
      undo,
      redo,
      chooser,
      button("Import", () => chooser.click(), { icon: "upload", title: "Take marks from HTML with webdb attributes" }),
      button("Export", () => exportFile(session), { icon: "download", title: "This page as HTML with its marks" }),
    ),
    saveButton,
  );
}

/** What is still being typed is saved too: a mark's detail, or the name of a new mark. */
export async function save(session, newMark) {
  if (document.activeElement.matches(".details input")) document.activeElement.blur();
  if (!(await session.settled()) || (newMark.isNamed && !(await newMark.add()))) return;
  if (session.question) return session.tell({ tone: "warn", text: "Answer the question first, or close it." });
  if (!session.isDirty) return session.tell({ tone: "info", text: "There are no changes to save." });
  let answer = await session.save(false);
  if (answer?.losses.length) {
    const text = [
      "The records are read again from the stored pages. But this stored data goes, also for records that no page shows any more:",
      answer.losses.map((loss) => h("span.loss", {}, loss)),
    ];
    if (!(await confirm("Save and drop stored data?", text, { label: "Save and drop", kind: "danger" }))) return;
    answer = await session.save(true);
  }
  if (!answer?.is_saved) return;
  const { records, table, links_to_fetch: links, notices } = answer;
  const saved = `Saved. “${table}” has ${counted(records, "record")} of this site.`;
  const more = links > 0 && `The next harvest fetches ${counted(links, "linked page")}.`;
  const action = links
    ? ["Harvest now", () => harvestNow(session.site)]
    : ["See the data", () => go(path`/data/${table}`)];
  session.tell({ tone: "good", text: [[saved, more].filter(Boolean).join(" "), ...notices].join("\n"), action });
}

async function harvestNow(site) {
  await harvest({ sites: [site] });
  go(path`/sites/${site}`);
}

async function exportFile(session) {
  const response = await request("POST", `${session.address}/marks/export`, { body: session.shown() });
  await saveAs(response, `${session.site}-${session.record.name}.html`);
}

async function importFile(session, chooser) {
  const [file] = chooser.files;
  if (!file) return;
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(file);
  });
  chooser.value = "";
  await session.import({
    name: file.name,
    content:
      reader.result
        ?.split(",")
        .at(-1)
        .replace(/^data:.*/, "") ?? "",
  });
}
