"""Harvests each site on its schedule. All that it knows is in the project, so it can be stopped at any time."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import sleep

from sqlalchemy import Connection

from gleanery.api.harvest import harvest
from gleanery.api.summary import Summary
from gleanery.api.webhooks import deliver, webhook_url, write_messages
from gleanery.errors import GleaneryError, InputError
from gleanery.pipeline.runtime.async_tasks import run_to_end
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.config import SiteEntry
from gleanery.project.location import PROJECT_FILE
from gleanery.project.project import Project, ProjectBusy, harvesting_in
from gleanery.project.schedule import next_time
from gleanery.project.site import begin_sites
from gleanery.store.runs import last_run

_LONGEST_SLEEP = timedelta(minutes=1)  # then an edit to the project is seen, and whatever failed is tried again


def watch(
    project: str | Path = ".",
    *,
    db: str | None = None,
    once: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
    harvested: Callable[[Summary], None] = lambda summary: None,
    report: Callable[[str], None] = lambda message: None,
) -> None:
    """Runs until it is stopped, or with `once` until the sites that are due have been harvested.

    A wrong file at the start is raised. Later trouble is told, and tried again.
    """
    is_first = True
    while True:
        wake_at = datetime.now(UTC) + _LONGEST_SLEEP
        try:
            times = _post_and_plan(project, db, report)
            if due := [url for url, at in times.items() if at <= datetime.now(UTC)]:
                harvested(harvest(due, project=project, db=db, progress=progress))
                times = _post_and_plan(project, db, report)
            wake_at = min(wake_at, *times.values())
        except GleaneryError as error:
            if once or (is_first and not isinstance(error, ProjectBusy)):
                raise
            report(str(error))
        if once:
            return
        is_first = False
        sleep(max(0, (wake_at - datetime.now(UTC)).total_seconds()))


def scheduled_entries(project: Project) -> list[SiteEntry]:
    if not (entries := [entry for entry in project.file.sites() if entry.settings.schedule]):
        raise InputError(f'{project.folder / PROJECT_FILE} gives no site a schedule. Add one, as in "schedule: 6h".')
    return entries


def _post_and_plan(project: str | Path, db: str | None, report: Callable[[str], None]) -> dict[str, datetime]:
    """When each site is due, by its address."""
    with harvesting_in(project, db) as opened:
        sites = begin_sites(opened, scheduled_entries(opened))
        for site in (site for site in sites if site.settings.webhook):
            webhook_url(site.name, site.settings)
            write_messages(site)
            run_to_end(deliver(site, site.settings, report))
        with opened.database.reading() as connection:
            return {site.url: due_at(connection, site.id, site.settings.schedule) for site in sites}


def due_at(connection: Connection, site_id: int, schedule: str | None) -> datetime:
    """Return when the next run is due. Times missed, while Gleanery was stopped or busy, make one run at most."""
    run = last_run(connection, site_id)
    if run is None or not (run.finished_at or run.error):
        return datetime.now(UTC)
    return next_time(schedule or "", run.active_at)
