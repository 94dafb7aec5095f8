"""The main job: take the user's sites into a project, and run them all at once."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from gleanery.crawl import Fetcher, start_url
from gleanery.crawl.scope import site_of
from gleanery.errors import InputError
from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.progress import Progress
from gleanery.pipeline.project import Project, writing_to
from gleanery.pipeline.recipe_copy import reconcile
from gleanery.pipeline.schemas import schemas_of
from gleanery.pipeline.settings import Settings
from gleanery.pipeline.site import Site, begin_sites
from gleanery.pipeline.stages import Orders, harvest_site
from gleanery.pipeline.summary import SiteSummary, Summary, summary_of
from gleanery.pipeline.tasks import all_of, run_to_end
from gleanery.schema import load_schema
from gleanery.store.records import RecordTables, prepare_tables
from gleanery.store.sites import remove_site

_HOSTS_AT_ONCE = 50


def harvest(
    urls: str | Sequence[str] = (),
    schema: str | Path | None = None,
    *,
    project: str | Path = ".",
    db: str | None = None,
    settings: Settings | None = None,
    max_pages: int | None = None,
    learn_only: bool = False,
    retry_failed: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Explore, learn, crawl, extract and store. Run again, it resumes an unfinished run, or else revisits.

    With no `urls` it takes the project's sites. The schema, and the settings that are given, are remembered for each
    site. A site that fails doesn't stop the others: its summary has an `error`.
    """
    roots = list(dict.fromkeys(start_url(url) for url in ([urls] if isinstance(urls, str) else urls)))
    if max_pages is not None and max_pages < 1:
        raise InputError("The most pages to fetch must be 1 or more.")
    if schema is not None:
        load_schema(schema)
    with writing_to(project, db, create=bool(roots)) as opened:
        known = {entry.name for entry in opened.file.sites()}
        entries = opened.file.enrol(roots, schema, settings or Settings())
        if settings and settings.has_credentials and len({site_of(entry.url) for entry in entries}) > 1:
            raise InputError(
                "These credentials would go to several hosts. Give them with the URL of their own site alone."
            )
        sites = begin_sites(opened, entries)
        _prepare(sites, learn_only=learn_only)
        opened.file.save()
        with CrashJournal(opened.folder, forgive=retry_failed) as journal:
            run_to_end(_harvest_all(sites, Orders(max_pages, learn_only, retry_failed, progress, journal)))
        _group_duplicates(opened, sites)
        summaries = [summary_of(site, learn_only=learn_only) for site in sites]
        for site, summary in zip(sites, summaries, strict=True):
            if site.name not in known:
                _forget_if_never_reached(site, summary)
        return Summary(opened.folder, summaries)


def _prepare(sites: list[Site], *, learn_only: bool) -> None:
    """Every mistake in the user's files is found before the first request, and before a setting is remembered."""
    for site in sites:
        if site.schema is None and (learn_only or site.settings.examples or site.settings.like):
            raise InputError(f"{site.name}: --learn-only, --like and --examples need a schema. Give one with --schema.")
        if site.settings.model and not any(site.settings.model.glob("*.npz")):
            raise InputError(f"{site.settings.model} holds no model. Name a folder that `gleanery train` wrote.")
        run_to_end(_check_access(site))
        reconcile(site)
    schemas = schemas_of(sites)
    if sites:
        with sites[0].database.transaction() as connection:
            for schema in schemas:
                prepare_tables(connection, schema)


async def _check_access(site: Site) -> None:
    """Opening a fetcher reads the credentials and the certificates, and asks the site nothing."""
    async with Fetcher(site.start_urls, site.settings) as fetcher:
        for url in site.steering.like:
            if fetcher.refusal(url) and not f".{site_of(url)}".endswith(f".{site_of(site.url)}"):
                raise InputError(
                    f"{url} is no page of {site_of(site.url)}. If it belongs to the site, add --allow-host."
                )


async def _harvest_all(sites: list[Site], orders: Orders) -> None:
    """Sites on one host take turns, so that its rate limit holds."""
    by_host, room = defaultdict(list), asyncio.Semaphore(_HOSTS_AT_ONCE)
    for site in sites:
        by_host[site_of(site.url)].append(site)

    async def in_turn(same_host: list[Site]) -> None:
        async with room:
            for site in same_host:
                await harvest_site(site, orders)

    await all_of(map(in_turn, by_host.values()))


def _group_duplicates(project: Project, sites: list[Site]) -> None:
    with project.database.transaction() as connection:
        for schema in schemas_of(sites):
            RecordTables(schema).group_duplicates(connection)


def _forget_if_never_reached(site: Site, summary: SiteSummary) -> None:
    """A mistyped address would otherwise fail every later harvest of the project."""
    if summary.error and not summary.pages:
        site.project.file.remove(site.name)
        site.project.file.save()
        with site.database.transaction() as connection:
            remove_site(connection, site.id)
