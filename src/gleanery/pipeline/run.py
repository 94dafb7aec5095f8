"""One site's harvest: its stages in order. Each commits as it goes, so any of them can be cut short and taken up."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection

from gleanery.crawl import Fetcher, SiteStopped
from gleanery.crawl.http.guard import Network
from gleanery.errors import GleaneryError
from gleanery.explore.survey.survey import Verdict
from gleanery.heap import free_memory
from gleanery.pipeline.audit.account import account_for
from gleanery.pipeline.audit.list_ends import ListEnds
from gleanery.pipeline.fetch.crawl import STOPS, Crawl
from gleanery.pipeline.fetch.download import download_files
from gleanery.pipeline.fetch.page_source import PageSource
from gleanery.pipeline.fetch.seed import seed
from gleanery.pipeline.fetch.survey import survey
from gleanery.pipeline.process.history import record_changes, reset_baseline
from gleanery.pipeline.process.index import apply_index_setting, update_index
from gleanery.pipeline.process.inputs import is_settled, needs_classifying, needs_survey
from gleanery.pipeline.process.learn import learn_draft, learn_from_survey
from gleanery.pipeline.refresh import refresh, work_through
from gleanery.pipeline.revisit.moved_pages import follow_move
from gleanery.pipeline.runtime.async_tasks import in_turn
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.pipeline.settle import settle
from gleanery.project.site import Site
from gleanery.project.status import tables_of
from gleanery.store import queue
from gleanery.store.db.errors import StoreError
from gleanery.store.runs import Run, add_counts, last_run, next_run, save_run


@dataclass(frozen=True)
class RunOptions:
    """What holds for this harvest only, unlike a site's settings."""

    max_pages: int | None
    learn_only: bool
    retry_failed: bool
    report: Callable[[Progress], None]
    journal: CrashJournal
    network: Network | None = None


async def harvest_site(site: Site, options: RunOptions) -> None:
    """Run the site's stages. Its failure is written into its run; the database's is every site's, and is raised."""
    await _apply_edits(site, options)
    apply_index_setting(site)
    with site.database.transaction() as connection:
        run = begin_run(connection, site.id, retry_failed=options.retry_failed)
    ends = None
    with _noting_failure(run):
        async with _page_source(site, run, options) as source:
            if not run.seeded:
                await seed(source, options.report)
            is_surveyed = await _survey_and_learn(source, options)
            crawl = partial(_crawl_and_extract, source, options)
            if not options.learn_only and await crawl():
                ends = await settle(site, run, options.journal, options.report, crawl)
            if ends and is_surveyed:
                await download_files(source, options.report)
                run.finished_at = datetime.now(UTC)
    is_finished = bool(run.finished_at and not run.error)
    record_changes(site, is_finished=is_finished)
    await work_through(update_index(site, options.journal), site, options.report, "indexing")
    _end_run(site, run, ends if is_finished else None)
    options.report(Progress(site.name, "finished"))


async def _apply_edits(site: Site, options: RunOptions) -> None:
    """Bring the records in step with the user's edits first, so that the history takes none for the site's change."""
    has_new_targets = needs_classifying(site.state, site.recipe)
    await refresh(site, options.journal, options.report)
    if site.state.has_history and (has_new_targets or not is_settled(site.state, site.recipe)):
        reset_baseline(site)


async def _survey_and_learn(source: PageSource, options: RunOptions) -> bool:
    """Give the site a recipe if it needs a new one; return False if the survey was cut short."""
    site, schema = source.site, source.site.schema
    if not schema or not needs_survey(site, schema):
        return True

    async def store_first_records(draft: Verdict) -> None:
        await in_turn(partial(learn_draft, site, schema, draft))
        await refresh(site, options.journal, lambda progress: None)

    # The history begins when the run ends, so it sees nothing of a draft that the final recipe reads otherwise.
    is_new = site.recipe is None and not site.state.has_history
    wants_draft = is_new and not options.learn_only and not site.examples
    verdict, is_surveyed = await survey(source, schema, options.report, store_first_records if wants_draft else None)
    for warning in verdict.warnings:
        site.add_notice(warning)
    if not verdict.targets:
        hint = "" if is_surveyed else f" The survey stopped at --max-pages {options.max_pages}; allow it more."
        raise GleaneryError(verdict.reason + hint)
    free_memory()  # the survey's pages, before the learner takes its own
    options.report(Progress(site.name, "learning", len(verdict.targets)))
    await in_turn(partial(learn_from_survey, site, schema, verdict, is_final=is_surveyed, is_afresh=is_new))
    await refresh(site, options.journal, options.report)
    return is_surveyed


async def _crawl_and_extract(source: PageSource, options: RunOptions) -> bool:
    """Work through the queue, and store what its pages say; return whether it was emptied."""
    site, run, journal, report = source.site, source.run, options.journal, options.report
    crawl = Crawl(source, report)
    while True:
        is_drained = False
        with _noting_failure(run):  # the pages that came before a failure still give their records
            has_ended = await crawl.run()
            if has_ended and follow_move(site, run, journal):
                crawl = Crawl(source, report)
                has_ended = await crawl.run()
            is_drained = has_ended
        await refresh(site, journal, report)
        # A followed page may hold further links to follow.
        if not is_drained or not crawl.demand_followed():
            return is_drained


@asynccontextmanager
async def _page_source(site: Site, run: Run, options: RunOptions) -> AsyncIterator[PageSource]:
    async with Fetcher(site.start_urls, site.settings, options.network) as fetcher:
        source = PageSource(site, run, fetcher, options.journal, options.max_pages)
        try:
            yield source
        finally:
            if source.rendering.advice:
                site.add_notice(source.rendering.advice)


@contextmanager
def _noting_failure(run: Run) -> Iterator[None]:
    """A site that stopped answering is taken up where it was; after any other failure a harvest starts afresh."""
    try:
        yield
    except StoreError:
        raise
    except GleaneryError as error:
        run.error = queue.storable(str(error))
        run.finished_at = None if isinstance(error, SiteStopped) else datetime.now(UTC)


def _end_run(site: Site, run: Run, ends: ListEnds | None) -> None:
    run.is_active = False
    gaps = account_for(site, run, ends).gaps
    with site.database.transaction() as connection:
        site.save_state(connection, site.state.audited(run.number, gaps))
        if tables := tables_of(connection, site):
            run.records, run.fill_rates = tables.count(connection, site.name), tables.fill_rates(connection, site.name)
        if run.finished_at:
            queue.drop_waiting(connection, site.id)
        save_run(connection, run)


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
