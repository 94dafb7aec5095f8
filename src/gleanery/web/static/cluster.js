// The cluster's workers, and the sites that they have in hand.

import { api, path } from "./lib/api.js";
import { button } from "./lib/widgets/controls.js";
import { h } from "./lib/dom.js";
import { counted, fromNow, number } from "./lib/format.js";
import { poll, region } from "./lib/live.js";
import { href } from "./lib/router.js";
import { empty, toast } from "./lib/widgets/states.js";
import { figure, table } from "./lib/widgets/table.js";

const PAUSE_MS = 2000;

export default async function cluster({ signal }) {
  const first = await api.get("/cluster", {}, { signal });
  const heading = h(
    "div.grow",
    {},
    h("h1", {}, "Cluster"),
    h("p.muted", {}, "Workers on any number of machines share the harvests."),
  );
  if (first.unavailable) {
    const [text, command] = first.unavailable.split(/(?<=:) /);
    const action = command && h("pre.code", {}, command);
    const state = empty({ icon: "server", title: "This project has no cluster", text, action });
    return h("div.stack", {}, heading, h("section.card", {}, state));
  }
  const { database } = await api.get("/project", {}, { signal });
  const workers = region(h("section.card"), (all) => (all.length ? workerTable(all) : noWorker(database)));
  const counts = region(h("div.figures"), figures);
  function show(answer) {
    counts.show(answer.sites);
    workers.show(
      answer.workers.map((each) => ({ ...each, started: fromNow(each.started_at), seen: fromNow(each.seen_at) })),
    );
  }
  const lookSoon = poll(
    async () => show(await api.get("/cluster", {}, { signal })),
    () => PAUSE_MS,
    signal,
  );
  async function tell(address, outcome) {
    const { sites } = await api.post(address, {});
    toast(`${counted(sites.length, "site")} ${outcome}.`);
    lookSoon();
  }
  show(first);
  const actions = [
    button("Stop all", () => tell("/cluster/stop", "stopped"), { icon: "stop" }),
    button("Submit all sites", () => tell("/cluster/submit", "submitted"), { kind: "primary", icon: "play" }),
  ];
  return h("div.stack", {}, h("header.heading", {}, heading, actions), counts.element, workers.element);
}

function figures(sites) {
  const labels = { running: "Being harvested", queued: "Queued", scheduled: "Scheduled", set_aside: "Set aside" };
  return Object.entries(labels).map(([state, label]) => figure(label, number(sites[state] ?? 0)));
}

function workerTable(workers) {
  const sitesOf = ({ sites }) =>
    sites.length
      ? h(
          "div.chips",
          {},
          sites.map((site) => h("a", { href: href(path`/sites/${site}`), "data-focus": site }, site)),
        )
      : h("span.muted", {}, "Idle");
  return table("Workers", workers, [
    { label: "Worker", cell: (worker) => worker.name },
    { label: "Harvesting", cell: sitesOf },
    { label: "Started", cell: (worker) => worker.started },
    { label: "Last seen", cell: (worker) => worker.seen },
  ]);
}

function noWorker(database) {
  return empty({
    icon: "server",
    title: "No worker is running",
    text: "Sites that you submit wait until one is. Start one on any machine that reaches the database:",
    action: h("pre.code", {}, `gleanery worker --db ${database}`),
  });
}
