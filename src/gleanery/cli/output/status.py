"""What `status` prints."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len, set_cell_size

from gleanery.cli.output.summary import MAX_SITES_LISTED, changes, next_step, outcome_lines, totals
from gleanery.cli.output.terminal import counted, printable
from gleanery.cluster.roster import WorkerStatus
from gleanery.project.status import SiteStatus
from gleanery.store.queue import FailedUrl


def json_line(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, default=lambda moment: moment.isoformat("T", "seconds"))


def failed_line(url: FailedUrl) -> str:
    return "\t".join(printable(part or "") for part in url)


def worker_line(worker: WorkerStatus) -> str:
    since = f"{worker.started_at.astimezone():%Y-%m-%d %H:%M}"
    return f"{printable(worker.name)}: at work since {since}; has {', '.join(worker.sites) or 'no site'}"


def status_lines(sites: list[SiteStatus], workers: list[WorkerStatus]) -> Iterator[str]:
    if len(sites) > MAX_SITES_LISTED:
        yield from _table(sites)
    else:
        yield from (line for site in sites for line in _in_full(site))
    if workers:
        yield f"Cluster: {counted(len(workers), 'worker')}"
    elif any(site.state == "queued" or site.worker or site.due_at for site in sites):
        yield "Cluster: no worker is running. Start one with: gleanery worker --db URL"


def _in_full(site: SiteStatus) -> Iterator[str]:
    where = f" on {printable(site.worker)}" if site.worker else ""
    yield f"{site.name}: {totals(site)}"
    yield f"  Run {site.run}: {_state(site)}{where}, last active {site.active_at.astimezone():%Y-%m-%d %H:%M}"
    yield f"  Queue: {site.waiting:,} waiting; {site.requests_per_second:g} requests a second"
    yield f"  So far: {changes(site)}" if site.waiting else f"  In all: {changes(site)}"
    yield from outcome_lines(site)
    yield from (f"  {printable(line)}" for line in (site.error, next_step(site)) if line)


def _table(sites: list[SiteStatus]) -> Iterator[str]:
    width = max(cell_len(site.name) for site in sites)
    yield f"{set_cell_size('site', width)}  {'state':10} {'records':>9} {'pages':>9} {'waiting':>9} {'failed':>7}"
    for site in sites:
        figures = f"{site.records:9,} {site.pages:9,} {site.waiting:9,} {sum(site.failed.values()):7,}"
        remark = site.error or ("incomplete" if site.missing else "needs attention" if site.attention else "")
        yield f"{set_cell_size(site.name, width)}  {_state(site):10} {figures}  {printable(remark)[:100]}".rstrip()
    states = ", ".join(f"{count:,} {state}" for state, count in Counter(map(_state, sites)).most_common())
    yield f"{counted(len(sites), 'site')}: {states}. For one in full: gleanery status --site NAME"


def _state(site: SiteStatus) -> str:
    return site.state.replace("_", " ")
