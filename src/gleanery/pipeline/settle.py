"""The stage after a crawl has emptied its queue: learn rare layouts, audit it, and decide which records are gone."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from gleanery.pipeline.audit.account import UNSETTLED_LISTS, Account, account_for
from gleanery.pipeline.audit.list_ends import ListEnds, list_ends
from gleanery.pipeline.audit.shared_pages import fail_shared_pages
from gleanery.pipeline.process.extract import extract_stored
from gleanery.pipeline.refresh import refresh, work_through
from gleanery.pipeline.revisit.gone_pages import unlisted_keys, withdraw_vanished
from gleanery.pipeline.revisit.list_reading import ListReading, formerly_listed, identity_of, read_lists
from gleanery.pipeline.revisit.rare_layouts import learn_rare_layouts
from gleanery.pipeline.runtime.async_tasks import in_turn
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.site import Site
from gleanery.recipe import Recipe, Record
from gleanery.store import queue
from gleanery.store.db.engine import Database
from gleanery.store.runs import Run, add_counts, counts_of

_REREADINGS = "list_rereadings"
_MAX_REREADINGS = 3


async def settle(
    site: Site,
    run: Run,
    journal: CrashJournal,
    report: Callable[[Progress], None],
    crawl: Callable[[], Awaitable[bool]],
) -> ListEnds | None:
    """Remove the records that are gone. Return how the lists end, or None if a further `crawl` was cut short.

    Before a record counts as gone because the lists lack it, they are read again until two readings agree.
    """
    if await in_turn(partial(learn_rare_layouts, site, run, journal)):
        await refresh(site, journal, report)
    if not site.schema or not (recipe := site.recipe):
        return ListEnds()
    account = _audit(site, run, journal)
    former = formerly_listed(site, recipe.site_schema) if recipe.is_list else set()
    has_lost_pages = bool(account.unread.ended or unlisted_keys(site, run))
    trusts_lists, readings = account.has_read_lists, list[ListReading]()
    if former or account.is_short or (has_lost_pages and trusts_lists):
        readings.append(read_lists(site, recipe, run, journal))
        has_lost = trusts_lists and (has_lost_pages or not former <= readings[0].items)
        is_settled = len(readings[0].pages) == 1 or not (has_lost or account.is_short)
        while not is_settled and _reopen(site.database, run, readings[-1]):
            if not await crawl():
                return None
            account = _audit(site, run, journal)
            readings.append(read_lists(site, site.recipe, run, journal))
            is_settled = readings[-1].agrees_with(readings[-2])
        trusts_lists = is_settled and account.has_read_lists
        if not is_settled:
            with site.database.transaction() as connection:
                add_counts(connection, run, {UNSETTLED_LISTS: 1})
    if recipe.is_list and readings:
        await refresh(site, journal, report, keeps=_keeping(recipe, readings, trusts_lists=trusts_lists))
    if withdraw_vanished(site, run, account, trusts_lists=trusts_lists):
        await work_through(extract_stored(site, site.recipe, journal), site, report)  # copies take their places
    return account.ends


def _audit(site: Site, run: Run, journal: CrashJournal) -> Account:
    fail_shared_pages(site, run)
    return account_for(site, run, list_ends(site, run, journal))


def _reopen(database: Database, run: Run, reading: ListReading) -> bool:
    """Queue the lists' pages again; return False if they have been read often enough."""
    with database.transaction() as connection:
        if counts_of(connection, run).get(_REREADINGS, 0) >= _MAX_REREADINGS:
            return False
        add_counts(connection, run, {_REREADINGS: 1})
        queue.save_entries(connection, [replace(entry, state="waiting", fetched_run=None) for entry in reading.pages])
    return True


def _keeping(recipe: Recipe, readings: list[ListReading], *, trusts_lists: bool) -> Callable[[Record], bool]:
    """A record that has left its page stays there, unless another page shows it or no reading does."""

    def keeps(record: Record) -> bool:
        identity = identity_of(record, recipe.site_schema)
        may_be_live = not trusts_lists or any(identity in reading.items for reading in readings)
        return may_be_live and identity not in readings[-1].items

    return keeps
