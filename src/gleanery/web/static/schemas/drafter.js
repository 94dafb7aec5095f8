// Has a schema drafted from a site, and then lets the user edit the draft.

import { inTheAppsWords } from "../lib/advice.js";
import { button } from "../lib/widgets/controls.js";
import { fill, h } from "../lib/dom.js";
import { jobNumbered, onJobs, startJob, stopJob } from "../lib/jobs.js";
import { region } from "../lib/live.js";
import { notice } from "../lib/widgets/states.js";
import { progressBar, progressOf } from "../sites/status.js";
import { schemaEditor } from "./editor.js";

/** `orders` gives the body of the request, or false if something is missing. */
export function drafter(orders, signal) {
  const element = h("div.stack.close");
  const progress = region(h("div.grow"), progressBar);
  let running = null;
  let editor = null;

  function offer(error) {
    const about = h(
      "p.grow.muted",
      {},
      "Gleanery looks at up to 40 pages, which takes about a minute. You can then edit its draft.",
    );
    fill(
      element,
      error && notice("bad", error),
      h("div.row.well", {}, about, button("Draft the fields", start, { kind: "primary", "data-focus": "draft" })),
    );
  }
  async function start() {
    const body = orders();
    if (!body) return;
    try {
      running = (await startJob("/drafts", body)).id;
    } catch (error) {
      return offer(error.message);
    }
    fill(
      element,
      h(
        "div.row.well",
        {},
        progress.element,
        button("Stop", () => stopJob(running), { icon: "stop", "data-focus": "draft" }),
      ),
    );
    follow();
  }
  function follow() {
    if (running === null) return;
    const job = jobNumbered(running);
    if (job && !job.ended_at) return progress.show(progressOf(job.progress[0]));
    running = null;
    if (!job?.draft) return offer(job?.error && inTheAppsWords(job.error));
    editor = schemaEditor(job.draft);
    fill(
      element,
      notice("good", "Here is a draft. Remove the fields that you don't want, and rename the rest as you like."),
      editor.element,
    );
  }
  function source() {
    if (!editor)
      throw new Error(running === null ? "Press “Draft the fields” first." : "Wait for the draft to arrive.");
    return editor.source();
  }
  onJobs(follow, signal);
  signal.addEventListener("abort", () => running === null || stopJob(running).catch(() => {}));
  offer();
  return { element, source };
}
