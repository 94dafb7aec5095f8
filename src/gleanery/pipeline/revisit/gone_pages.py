"""A record is gone only on evidence: its page is said to be no more, or a list that was read to its end lacks it."""

from gleanery.explore.state import read_survey_state
from gleanery.pipeline.process.classify import guide_for
from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE, Extraction
from gleanery.project.site import Site
from gleanery.store import queue
from gleanery.store.pages import count_pages, facts_at, save_facts
from gleanery.store.quarantine import remove_unchecked
from gleanery.store.revisits import GONE, count_new_targets, vanished_keys
from gleanery.store.runs import Run

_FEW = 5  # so many pages may vanish at once from a site of any size


def has_read_lists(site: Site, run: Run) -> bool:
    """For a run with nothing left in its queue: no page failed that may list records."""
    if not site.schema or not site.recipe or run.number == 1:
        return False
    with site.database.reading() as connection:
        failed = list(queue.failed_urls(connection, run))
    if not failed:
        return True
    guide, lists_records = guide_for(site), site.recipe.is_list
    for page in failed:
        is_target = guide.place(page.url, 1).role == "target"
        if guide.list_only and (lists_records or not is_target):
            return False
        if lists_records and is_target and page.reason not in GONE:
            return False
    return True


def withdraw_vanished(site: Site, run: Run, *, has_read_lists: bool) -> bool:
    """For a run with nothing left in its queue. Whether any page has given up its records."""
    if not site.schema or not site.recipe:
        return False
    list_only = (
        read_survey_state(site.memory.guide).list_only if site.settings.list_only is None else site.settings.list_only
    )
    with site.database.transaction() as connection:
        keys = vanished_keys(connection, run, or_unmet=list_only and has_read_lists)
        staying = count_pages(connection, site.id).get("target", 0) - len(keys)
        has_moved = 2 * count_new_targets(connection, run) >= len(keys)
        # A broken deployment answers 404 too.
        is_doubtful = len(keys) > max(_FEW, staying) and not has_moved and site.memory.vanished_in in (None, run.number)
        site.save_state(connection, site.memory.doubted_vanishing(run.number if is_doubtful else None))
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
