// The server's jobs. One watcher asks for them, and tells whoever listens.

import { inTheAppsWords } from "./advice.js";
import { api } from "./api.js";
import { counted } from "./format.js";
import { poll } from "./live.js";
import { toast } from "./widgets/states.js";
import { statusOf, worstTone } from "./verdicts.js";

export const DOING = {
  harvest: "Harvesting",
  reextract: "Reading stored pages",
  restore: "Restoring a recipe",
  accept: "Accepting values",
  draft: "Drafting fields",
};
const DONE = {
  reextract: "The records are up to date with the fields.",
  restore: "The recipe is restored, and the pages were read with it.",
  accept: "The values that were held back are stored.",
};
const BUSY_MS = 600;
const IDLE_MS = 3000;

const events = new EventTarget();
let jobs = [];
let lookSoon = () => {};
let lastStart = 0;

export function followJobs() {
  lookSoon = poll(look, () => (activeJobs().length ? BUSY_MS : IDLE_MS));
  lookSoon();
}

/** `listener` is given { isOffline, hasChanged, hasEnded }: whether a job has a new state, and one that writes has ended. */
export function onJobs(listener, signal) {
  events.addEventListener("jobs", ({ detail }) => listener(detail), { signal });
}

export function activeJobs() {
  return jobs.filter((job) => !job.ended_at);
}

export function activeJobOf(site) {
  return activeJobs().find((job) => job.sites.includes(site));
}

export function lastJobOf(site) {
  return jobs.findLast((job) => job.sites.includes(site));
}

export function jobNumbered(id) {
  return jobs.find((job) => job.id === id);
}

export async function startJob(address, body = {}) {
  const job = await api.post(address, body);
  lastStart = performance.now();
  take(jobNumbered(job.id) ? jobs : [...jobs, job]);
  lookSoon();
  return job;
}

export async function stopJob(id) {
  await api.post(`/jobs/${id}/stop`);
  lookSoon();
}

async function look() {
  const asked = performance.now();
  try {
    const answer = await api.get("/jobs");
    if (asked > lastStart) take(answer.jobs);
  } catch (error) {
    events.dispatchEvent(new CustomEvent("jobs", { detail: { isOffline: error.code === "offline" } }));
  }
}

function take(latest) {
  const changed = latest.filter((job) => job.state !== jobNumbered(job.id)?.state);
  const hasChanged = changed.length > 0 || latest.length !== jobs.length;
  const ended = changed.filter((job) => jobNumbered(job.id) && job.ended_at && job.kind !== "draft");
  ended.forEach(announce);
  jobs = latest;
  events.dispatchEvent(
    new CustomEvent("jobs", { detail: { isOffline: false, hasChanged, hasEnded: ended.length > 0 } }),
  );
}

function announce(job) {
  if (Object.keys(job.verdicts).length) announceVerdicts(Object.entries(job.verdicts));
  else if (job.state === "failed") toast(inTheAppsWords(job.error.split("\n")[0]), "bad");
  else if (job.state !== "stopped") toast(DONE[job.kind] ?? "There was no site to harvest.");
  else toast(job.kind === "harvest" ? "Stopped. What was fetched is stored." : "Stopped.", "warn");
}

function announceVerdicts(verdicts) {
  const statuses = verdicts.map(([, verdict]) => statusOf({ verdict }));
  const groups = Object.entries(Object.groupBy(statuses, ([, label]) => label));
  const told = groups.map(([label, some]) =>
    verdicts.length > 1 ? `${label}: ${counted(some.length, "site")}.` : `${verdicts[0][0]}: ${label}.`,
  );
  toast(`The harvest has ended. ${told.join(" ")}`, worstTone(statuses));
}
