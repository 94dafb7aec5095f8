// Whether what is shown can be trusted: it follows any writer's changes, and names the sites that are in doubt.

import { api, path } from "../lib/api.js";
import { button } from "../lib/widgets/controls.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { onJobs } from "../lib/jobs.js";
import { poll, region } from "../lib/live.js";
import { href } from "../lib/router.js";
import { notice } from "../lib/widgets/states.js";
import { statusOf, worstTone } from "../lib/verdicts.js";

const PAUSE_MS = 1500;
const MAX_NAMED = 3;

/**
 * Calls `refresh` once the project has changed and come to rest. Until then records are not swapped under the
 * reader's eyes: the element that this gives says that they are out of date.
 */
export function followRevision(first, { refresh, isEmpty }, signal) {
  let [shown, latest] = [first, first];
  const outdated = region(
    h("div.unless-empty"),
    (isOutdated) =>
      isOutdated &&
      notice("info", "The project has changed since this was loaded.", button("Refresh", catchUp, { kind: "small" })),
  );
  async function catchUp() {
    const reached = latest;
    await refresh();
    shown = reached;
    outdated.show(false);
  }
  async function look() {
    const { revision, busy } = await api.get("/project", {}, { signal });
    const isAtRest = !busy && revision === latest;
    latest = revision;
    if (shown !== latest && (isAtRest || isEmpty())) await catchUp();
    else outdated.show(shown !== latest);
  }
  const lookSoon = poll(look, () => PAUSE_MS, signal);
  onJobs(({ hasEnded }) => hasEnded && lookSoon(), signal);
  return outdated.element;
}

/** A notice of the sites whose latest run is not complete, or null. */
export async function doubtsAbout(table, site, signal) {
  const { sites } = await api.get(path`/tables/${table.name}/doubts`, { site }, { signal });
  if (!sites.length) return null;
  const named = sites
    .slice(0, MAX_NAMED)
    .map((each) => [h("a", { href: href(path`/sites/${each.name}`) }, each.name), `: ${statusOf(each)[1]}. `]);
  const rest = sites.length - MAX_NAMED;
  const more = rest > 0 && ["And ", h("a", { href: href("/") }, counted(rest, "more site")), ". "];
  return notice(worstTone(sites.map(statusOf)), [named, more, "Records may be missing or out of date."]);
}
