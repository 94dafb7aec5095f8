"""A record is gone only on evidence about it: its own page says so, or lists that were read to their ends lack it."""

from dataclasses import replace

from sqlalchemy import Connection

from gleanery.explore.state import read_survey_state
from gleanery.pipeline.audit.account import Account
from gleanery.pipeline.audit.emptied_lists import is_a_notice
from gleanery.pipeline.audit.shared_pages import REDIRECTED, destination_of
from gleanery.pipeline.process.classify import guide_for
from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE, Extraction
from gleanery.project.site import Site
from gleanery.store import queue
from gleanery.store.keys import key_of
from gleanery.store.pages import count_pages, facts_at, pages_at, save_facts
from gleanery.store.quarantine import remove_unchecked
from gleanery.store.queue import Entry
from gleanery.store.revisits import count_new_targets, unmet_keys, vanished_keys
from gleanery.store.runs import Run

_FEW = 5  # so many pages may vanish at once from a site of any size


def unlisted_keys(site: Site, run: Run) -> list[int]:
    """If only one list is harvested, return the stored targets that it no longer leads to."""
    asked = site.settings.list_only
    if not (read_survey_state(site.state.guide).list_only if asked is None else asked):
        return []
    with site.database.reading() as connection:
        return unmet_keys(connection, run)


def withdraw_vanished(site: Site, run: Run, account: Account, *, trusts_lists: bool) -> bool:
    """Remove the records whose pages are gone; return whether there were any. The run's queue must be drained."""
    if not site.schema or not site.recipe or (site.recipe.is_list and not trusts_lists):
        return False
    keys, ended = (unlisted_keys(site, run), account.unread.ended) if trusts_lists else ([], [])
    with site.database.transaction() as connection:
        if account.has_read_lists:
            _note_delisted(connection, site, account.unread.records)
        queue.save_entries(connection, [replace(entry, reason="withdrawn") for entry in ended])
        keys = list(dict.fromkeys([*keys, *vanished_keys(connection, run)]))
        staying = count_pages(connection, site.id).get("target", 0) - len(keys)
        has_moved = 2 * count_new_targets(connection, run) >= len(keys)
        # A broken deployment answers 404 too.
        is_doubtful = len(keys) > max(_FEW, staying) and not has_moved and site.state.vanished_in in (None, run.number)
        site.save_state(connection, site.state.doubted_vanishing(run.number if is_doubtful else None))
    if is_doubtful:
        return False
    extraction = Extraction(site, site.recipe)
    for start in range(0, len(keys), PAGE_BATCH_SIZE):
        with site.database.transaction() as connection:
            pages = facts_at(connection, site.id, keys[start : start + PAGE_BATCH_SIZE])
            for facts in pages.values():
                facts.kind, facts.extracted_with = "empty", None
                extraction.put(facts, [])
            remove_unchecked(connection, site.id, pages)
            save_facts(connection, pages.values())
            extraction.write(connection)
    return bool(keys)


def _note_delisted(connection: Connection, site: Site, unread: list[Entry]) -> None:
    """Mark as withdrawn each record that redirects to a shared page, once nothing links to it.

    It doesn't if that page is a notice, or if listed records redirect there too.
    """
    redirects = [entry for entry in unread if entry.reason in (REDIRECTED, "moved", "off_site")]
    walls = {entry.detail for entry in redirects if not entry.is_unlisted}
    if not (delisted := [entry for entry in redirects if entry.is_unlisted and entry.detail not in walls]):
        return
    keys = {key_of(destination_of(entry)) for entry in delisted if entry.reason == REDIRECTED}
    guide, reached = guide_for(site), pages_at(connection, site.id, keys).values()
    notices = {page.facts.url for page in reached if guide.place(page.facts.url, 1).depth and is_a_notice(page, guide)}
    for entry in (entry for entry in delisted if destination_of(entry) not in notices):
        entry.fail("withdrawn", f"nothing links to it any more, and {entry.detail}")
    queue.save_entries(connection, delisted)
