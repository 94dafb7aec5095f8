// Where a site stands, in words, and what can be done about it now.

import { api } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { counted, fromNow, number } from "../lib/format.js";
import { activeJobOf, DOING, onJobs, startJob, stopJob } from "../lib/jobs.js";
import { poll } from "../lib/live.js";
import { badge } from "../lib/widgets/states.js";
import { statusOf } from "../lib/verdicts.js";

const STAGES = {
  seeding: "Reading the start page and the sitemaps",
  surveying: "Looking around the site",
  learning: "Learning where the fields are",
  crawling: "Fetching pages",
  downloading: "Downloading files",
  extracting: "Reading records from the pages",
  indexing: "Indexing for search",
  finished: "Finishing",
};
const NOT_BEGUN = { done: 0, left: 1 };
const PAUSE_MS = 2500;

/** Calls `look` as long as the screen is shown, at once when a job changes, and `show` at each word from a job. */
export function keepCurrent(look, show, signal) {
  const lookSoon = poll(look, () => PAUSE_MS, signal);
  onJobs(({ hasChanged }) => {
    show();
    if (hasChanged) lookSoon();
  }, signal);
  return lookSoon;
}

export function stateOf(site) {
  const job = activeJobOf(site.name);
  if (job) return ["info", { waiting: "Waiting", stopping: "Stopping" }[job.state] ?? DOING[job.kind]];
  return statusOf(site);
}

export function stateBadge([tone, label]) {
  return badge(tone, label);
}

/** What is going on, as { text, done, left }, or null. */
export function activityOf(site) {
  const job = activeJobOf(site.name);
  if (job?.state === "waiting") return { text: "Waiting for other work to end", ...NOT_BEGUN };
  if (job) return progressOf(job.progress.find((each) => each.site === site.name));
  if (site.state === "queued") {
    const isDueLater = site.due_at && new Date(site.due_at) > Date.now();
    return { text: isDueLater ? `Goes on ${fromNow(site.due_at)}` : "Waiting for a worker", ...NOT_BEGUN };
  }
  if (site.state !== "running") return null;
  const doer = site.worker ? `On ${site.worker}` : "Started outside this app";
  return withCounts(doer, site.counts.requests, site.waiting);
}

export function progressOf(progress) {
  return progress ? withCounts(STAGES[progress.stage], progress.pages, progress.waiting) : { text: "Starting" };
}

function withCounts(text, done, left) {
  const parts = [text, done > 1 && counted(done, "page"), left > 0 && `${number(left)} waiting`];
  return { text: parts.filter(Boolean).join(" · "), done, left };
}

export function progressBar({ text, done, left }) {
  const bar = h("progress", { "aria-label": "Progress", ...(left > 0 && { max: done + left, value: done }) });
  return h("div.progress", {}, bar, h("span.hint", {}, text));
}

/** What `harvestButton` needs. */
export function controlOf(site) {
  const job = activeJobOf(site.name);
  return {
    name: site.name,
    job: job && { id: job.id, isShared: job.sites.length > 1, isStopping: job.state === "stopping" },
    isInCluster: site.state === "queued" || Boolean(site.worker),
    isOff: site.state === "running" || !site.settings,
    verb:
      { new: "Harvest", unfinished: "Resume", failed: "Try again", set_aside: "Try again" }[site.state] ??
      "Harvest again",
  };
}

export function harvestButton({ name, job, isInCluster, isOff, verb }, { onChange, kind }) {
  const make = (label, icon, action, more) =>
    button(label, action, { icon, kind, "aria-label": `${label}: ${name}`, "data-focus": "harvest", ...more });
  const stop = (label, action, more) =>
    make(label, "stop", action, { kind: kind === "primary" ? null : kind, ...more });
  if (job)
    return stop(job.isShared ? "Stop all" : "Stop", () => stopJob(job.id), {
      "aria-disabled": job.isStopping && "true",
    });
  if (isInCluster) return stop("Stop", () => api.post("/cluster/stop", { sites: [name] }).then(onChange));
  return make(verb, "play", () => harvest({ sites: [name] }).then(onChange), { disabled: isOff });
}

/** Where a cluster is at work it gets the harvest, and otherwise this machine does. */
export async function harvest(orders) {
  const { workers, sites } = await api.get("/cluster");
  const isAtWork = workers.length > 0 || sites.queued > 0 || sites.running > 0 || sites.scheduled > 0;
  await (isAtWork ? api.post("/cluster/submit", orders) : startJob("/harvests", orders));
}
