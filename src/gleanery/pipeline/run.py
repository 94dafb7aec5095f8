"""One site's harvest: its stages in order. Each commits as it goes, so any of them can be cut short and taken up."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection

from gleanery.crawl import Fetcher, SiteStopped
from gleanery.crawl.guard import Network
from gleanery.errors import GleaneryError
from gleanery.pipeline.fetch.crawl import STOPS, Crawl
from gleanery.pipeline.fetch.page_source import WRONG_DATES, PageSource
from gleanery.pipeline.fetch.seed import seed
from gleanery.pipeline.fetch.survey import survey
from gleanery.pipeline.process.fingerprints import is_settled, patterns_digest, survey_inputs
from gleanery.pipeline.process.history import SURVEYED_AGAIN, record_changes, reset_baseline
from gleanery.pipeline.process.index import update_index
from gleanery.pipeline.process.learn import learn_from_survey
from gleanery.pipeline.refresh import in_turn, refresh, work_through
from gleanery.pipeline.revisit.gone_pages import has_read_lists, withdraw_vanished
from gleanery.pipeline.revisit.moved_pages import follow_move
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.site import Site
from gleanery.project.status import tables_of
from gleanery.store import queue
from gleanery.store.db.errors import StoreError
from gleanery.store.runs import Run, add_counts, counts_of, last_run, next_run, save_run


@dataclass(frozen=True)
class RunOptions:
    """What holds for this harvest only, unlike a site's settings."""

    max_pages: int | None
    learn_only: bool
    retry_failed: bool
    report: Callable[[Progress], None]
    journal: CrashJournal
    network: Network | None = None


async def harvest_site(site: Site, orders: RunOptions) -> None:
    """A failure of this site is written into its run. The database's trouble is every site's, and is raised."""
    was_rejudged = bool(site.recipe and site.memory.judged_with != patterns_digest(site.recipe))
    await refresh(site, orders.journal, orders.report)
    if site.memory.noted_with and (was_rejudged or not is_settled(site)):
        reset_baseline(site)
    with site.database.transaction() as connection:
        run = begin_run(connection, site.id, retry_failed=orders.retry_failed)
    try:
        async with Fetcher(site.start_urls, site.settings, orders.network) as fetcher:
            source = PageSource(site, run, fetcher, orders.journal, orders.max_pages)
            with site.database.reading() as connection:
                source.trusts_dates = WRONG_DATES not in counts_of(connection, run)
            try:
                is_finished = await _stages(source, orders)
            finally:
                if source.rendering.advice:
                    site.add_notice(source.rendering.advice)
    except StoreError:
        raise
    except GleaneryError as error:
        # A site that stopped answering is taken up where it was; after any other failure a harvest starts afresh.
        run.error, is_finished = queue.storable(str(error)), not isinstance(error, SiteStopped)
        await refresh(site, orders.journal, orders.report)
    record_changes(site, is_finished=is_finished and not run.error)
    await work_through(update_index(site, orders.journal), site, orders.report, "indexing")
    run.finished_at, run.is_active = datetime.now(UTC) if is_finished else None, False
    with site.database.transaction() as connection:
        if tables := tables_of(connection, site):
            run.records, run.fill_rates = tables.count(connection, site.name), tables.fill_rates(connection, site.name)
        if is_finished:
            queue.drop_waiting(connection, site.id)
        save_run(connection, run)
    orders.report(Progress(site.name, "finished"))


async def _stages(source: PageSource, orders: RunOptions) -> bool:
    """Whether the run is finished."""
    site, schema, report = source.site, source.site.schema, orders.report
    if not source.run.seeded:
        await seed(source, report)
    is_surveyed = True
    if schema and (site.recipe is None or site.memory.surveyed_with != survey_inputs(site, schema)):
        verdict, is_surveyed = await survey(source, schema, report)
        for warning in verdict.warnings:
            site.add_notice(warning)
        if not verdict.targets:
            hint = "" if is_surveyed else f" The survey stopped at --max-pages {orders.max_pages}; allow it more."
            raise GleaneryError(verdict.reason + hint)
        report(Progress(site.name, "learning", len(verdict.targets)))
        await in_turn(partial(learn_from_survey, site, schema, verdict, is_final=is_surveyed))
        await refresh(site, orders.journal, report)
        if site.memory.noted_with:
            site.memory.noted_with = SURVEYED_AGAIN
    if orders.learn_only:
        return False
    crawl, may_have_moved = Crawl(source, report), True
    while True:
        is_drained = await crawl.run()
        if is_drained and may_have_moved and follow_move(site, source.run, orders.journal):
            crawl, may_have_moved = Crawl(source, report), False
            continue
        is_whole = is_drained and has_read_lists(site, source.run)
        await refresh(site, orders.journal, report, has_read_lists=is_whole)
        # A followed page may hold further links to follow.
        if not is_drained or not crawl.demand_followed():
            break
    if is_drained and withdraw_vanished(site, source.run, has_read_lists=is_whole):
        await refresh(site, orders.journal, report)  # a copy of a vanished page takes its place
    return is_drained and is_surveyed


def begin_run(connection: Connection, site_id: int, *, retry_failed: bool = False) -> Run:
    """The unfinished run, or else a new one that revisits the site."""
    run = last_run(connection, site_id)
    if run and retry_failed and not (run.finished_at and run.error):
        queue.reopen(connection, run, "failed")
    elif run is None or run.finished_at:
        run = next_run(site_id, run)
    elif run.error:
        add_counts(connection, run, {STOPS: 1})
    run.finished_at = run.error = None
    run.is_active = True
    save_run(connection, run)
    return run
