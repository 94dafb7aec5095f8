"""Where each site of a project stands. It only reads, so it works while a harvest runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection

from gleanery.errors import InputError, NotFound
from gleanery.project.config import SiteEntry
from gleanery.project.project import Project, has_writer, open_project
from gleanery.project.schema_files import schema_files
from gleanery.project.site import Site, site_named, sites_of
from gleanery.project.stored_site import StoredSite
from gleanery.project.verdict import Verdict, findings_of
from gleanery.store import queue
from gleanery.store.cluster import Submission, submission_of
from gleanery.store.pages import count_pages
from gleanery.store.queue import FailedUrl
from gleanery.store.records import RecordTables
from gleanery.store.records.migrate import stored_tables
from gleanery.store.runs import Run, all_runs, counts_of, last_run, next_run

RunState = Literal["queued", "running", "unfinished", "finished", "failed", "set_aside"]
"""Only a cluster queues a site, or sets one aside."""

_COUNTERS = ("requests", "new", "changed", "unchanged")


@dataclass(frozen=True)
class SiteStatus:
    """From `waiting` on, the figures are those of the latest run."""

    name: str
    url: str
    schema: str | None
    state: RunState
    error: str | None
    pages: int
    targets: int
    records: int
    run: int
    active_at: datetime
    waiting: int
    requests_per_second: float
    counts: dict[str, int]
    """`requests` for pages, and the pages that were `new`, `changed` and `unchanged`."""
    skipped: dict[str, int]
    """How many addresses were left out, for each reason."""
    failed: dict[str, int]
    verdict: Verdict
    missing: list[str]
    """The records that are known to be missing or unread: which, why, and what to do."""
    attention: list[str]
    """The doubts, such as values that are held back until a person has looked at them."""
    worker: str | None
    """In a cluster, the worker that has the site now."""
    due_at: datetime | None
    """When a cluster will go on: with the next run of the schedule, after a failure, or after the host's pause."""
    failures: int
    """How often in a row the site has failed in a cluster."""


def status(project: str | Path = ".", *, site: str | None = None, db: str | None = None) -> list[SiteStatus]:
    with open_project(project, db) as opened:
        sites = [site_named(opened, site)] if site else sites_of(opened)
        with opened.database.snapshot() as connection:
            busy = has_writer(opened, connection)
            return [status_of(connection, each, is_busy=busy) for each in sites]


def failed_urls(project: str | Path = ".", *, site: str | None = None, db: str | None = None) -> Iterator[FailedUrl]:
    """Yield the addresses that failed in each site's latest run."""
    with open_project(project, db) as opened, opened.database.reading() as connection:
        for each in [site_named(opened, site)] if site else sites_of(opened):
            if run := last_run(connection, each.id):
                yield from queue.failed_urls(connection, run)


def status_of(connection: Connection, site: Site, *, is_busy: bool = False) -> SiteStatus:
    run = last_run(connection, site.id) or next_run(site.id, None)
    pages, tables = count_pages(connection, site.id), tables_of(connection, site)
    counts = dict.fromkeys(_COUNTERS, 0) | counts_of(connection, run)
    submission = submission_of(connection, site.id)
    records = tables.count(connection, site.name) if tables else 0
    findings = findings_of(connection, site, run, tables, records)
    return SiteStatus(
        name=site.name,
        url=site.url,
        schema=tables.schema.name if tables else None,
        state=_state(run, submission, is_busy),
        error=run.error,
        pages=sum(pages.values()),
        targets=pages.get("target", 0),
        records=records,
        run=run.number,
        active_at=run.active_at,
        waiting=queue.count_waiting(connection, run),
        requests_per_second=round(counts["requests"] / max(run.seconds, 1), 2),
        counts=counts,
        skipped=queue.count_outcomes(connection, run, "dropped", "refused"),
        failed=queue.count_outcomes(connection, run, "failed"),
        verdict=findings.verdict,
        missing=findings.missing,
        attention=findings.attention,
        worker=submission.worker if submission else None,
        due_at=submission.due_at if submission else None,
        failures=submission.failures if submission else 0,
    )


def _state(run: Run, submission: Submission | None, is_busy: bool) -> RunState:
    if submission and (submission.state == "queued" or submission.state == "running"):
        return submission.state
    if run.error:
        return "set_aside" if submission and submission.state == "set_aside" else "failed"
    return "finished" if run.finished_at else "running" if is_busy and run.is_active else "unfinished"


def tables_of(connection: Connection, site: StoredSite) -> RecordTables | None:
    """Return the site's tables as they are in the database, whatever the schema's file says by now."""
    return stored_tables(connection, site.schema_name) if site.schema_name else None


@dataclass(frozen=True)
class SiteOverview:
    """A site that only the database knows has no `entry`, and one that only gleanery.yaml knows has no `status`."""

    name: str
    url: str
    entry: SiteEntry | None
    schema_id: str | None
    status: SiteStatus | None


def site_addresses(project: Project) -> dict[str, str]:
    """Return each site's URL by its name, in the order of the project's file."""
    listed = {entry.name: entry.url for entry in project.file.sites()}
    return listed | {site.name: site.url for site in sites_of(project) if site.name not in listed}


def overviews(project: Project, names: list[str]) -> list[SiteOverview]:
    entries, sites = {entry.name: entry for entry in project.file.sites()}, {s.name: s for s in sites_of(project)}
    schema_ids = {entry.name: file.id for file in schema_files(project).values() for entry in file.sites}
    found = []
    with project.database.snapshot() as connection:
        busy = has_writer(project, connection)
        for name in names:
            entry, site = entries.get(name), sites.get(name)
            if not (known := entry or site):
                raise NotFound(f'The project has no site "{name}".')
            status = status_of(connection, site, is_busy=busy) if site else None
            found.append(SiteOverview(name, known.url, entry, schema_ids.get(name), status))
    return found


def runs_of(site: StoredSite) -> list[Run]:
    """Return the site's runs, the newest first."""
    with site.database.reading() as connection:
        return all_runs(connection, site.id)


def failures_of(site: StoredSite, reason: str | None) -> list[FailedUrl]:
    """Return the URLs that failed in the latest run."""
    with site.database.reading() as connection:
        run = last_run(connection, site.id)
        return [url for url in queue.failed_urls(connection, run) if reason in (None, url.reason)] if run else []


def is_outdated(site: Site) -> bool:
    """Tell whether the schema has changed in a way that the stored pages are enough for."""
    try:
        schema, recipe = site.schema, site.recipe
    except InputError:
        return False
    return bool(schema and recipe and schema.name == recipe.schema.name and schema != recipe.schema)
