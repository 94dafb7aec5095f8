"""The main job: take the user's sites into a project, and run them all at once."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from gleanery.api.summary import Summary, summary_of
from gleanery.crawl.scope import site_of
from gleanery.pipeline.run import RunOptions, harvest_site
from gleanery.pipeline.runtime.async_tasks import all_of, run_to_end
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.add_sites import check_access, checked_roots, enrol, take_in_files
from gleanery.project.config import ProjectFile
from gleanery.project.location import PROJECT_FILE
from gleanery.project.project import Project, harvesting_in
from gleanery.project.settings import SettingsSource, as_settings
from gleanery.project.site import Site, schemas_of
from gleanery.schema.sources import SchemaSource
from gleanery.store.records import RecordTables
from gleanery.store.sites import remove_site

_HOSTS_AT_ONCE = 50


def harvest(
    urls: str | Sequence[str] = (),
    schema: SchemaSource | None = None,
    *,
    project: str | Path = ".",
    db: str | None = None,
    settings: SettingsSource = None,
    max_pages: int | None = None,
    learn_only: bool = False,
    retry_failed: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Explore, learn, crawl, extract and store. Run again, it resumes an unfinished run, or else revisits.

    With no `urls` it takes the project's sites. The schema, and the settings that are given, are remembered for each
    site. A site that fails doesn't stop the others: its summary has an `error`.
    """
    roots, settings = checked_roots(urls, schema, max_pages), as_settings(settings)
    with harvesting_in(project, db, create=bool(roots)) as opened:
        known = {entry.name for entry in opened.file.sites()}
        sites = enrol(opened, roots, schema, settings, learn_only=learn_only)
        run_to_end(check_access(sites))
        take_in_files(opened, sites)
        with CrashJournal(opened.folder, forgive=retry_failed) as journal:
            run_to_end(_harvest_all(sites, RunOptions(max_pages, learn_only, retry_failed, progress, journal)))
        with opened.database.transaction() as connection:
            for each in schemas_of(sites):
                RecordTables(each).group_duplicates(connection)
        summaries = [summary_of(site, learn_only=learn_only) for site in sites]
        never_reached = {summary.name for summary in summaries if summary.error and not summary.pages} - known
        _forget(opened, [site for site in sites if site.name in never_reached])
        return Summary(opened.folder, summaries)


async def _harvest_all(sites: list[Site], orders: RunOptions) -> None:
    """Sites on one host take turns, so that its rate limit holds."""
    by_host, room = defaultdict(list), asyncio.Semaphore(_HOSTS_AT_ONCE)
    for site in sites:
        by_host[site_of(site.url)].append(site)

    async def in_turn(same_host: list[Site]) -> None:
        async with room:
            for turn, site in enumerate(same_host):
                await asyncio.sleep(site.settings.delay if turn else 0)
                await harvest_site(site, orders)

    await all_of(map(in_turn, by_host.values()))


def _forget(project: Project, sites: list[Site]) -> None:
    """A mistyped address would otherwise fail every later harvest of the project."""
    if not sites:
        return
    file = ProjectFile(project.folder / PROJECT_FILE)  # it may have been edited during the harvest
    with project.database.transaction() as connection:
        for site in sites:
            file.remove(site.name)
            remove_site(connection, site.id)
        file.save()
