"""A list's page that had items and now gives none. Usually the site has a fault; sometimes the list has shrunk."""

from gleanery.explore.guide.guide import Guide
from gleanery.explore.list_size import notice_on_list
from gleanery.explore.listings import is_later_page
from gleanery.explore.pages.segments import segments_of
from gleanery.explore.pages.soft_errors import emptiness_of
from gleanery.explore.urls.patterns import parse_url
from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.paging import next_page
from gleanery.project.stored_site import StoredSite
from gleanery.store import queue
from gleanery.store.keys import key_of
from gleanery.store.pages import StoredPage, pages_at
from gleanery.store.queue import Entry
from gleanery.store.revisits import GONE
from gleanery.store.runs import Run, all_runs

LIST_ERROR, NO_RESULTS = "list_error", "no_results"


def item_urls(page: Page, guide: Guide) -> list[str]:
    """Return the page's links to targets."""
    return [link.url for link in links_of(page) if guide.place(link.url, 1).role == "target"]


def is_a_notice(stored: StoredPage, guide: Guide) -> bool:
    """Whether a wall or an error stands in place of a list. Past its end, a list has nothing or offers another page."""
    if stored.facts.kind == "target":
        return False
    page = stored.page()
    if (reason := emptiness_of(page, segments_of(page))) in ("not_found", "blank", "moved"):
        return False
    return bool(reason) or (notice_on_list(page, item_urls(page, guide)) == "message" and not next_page(page))


class EmptiedLists:
    def __init__(self, site: StoredSite, run: Run, guide: Guide) -> None:
        self._site, self._run, self._guide = site, run, guide
        with site.database.reading() as connection:
            earlier = [each for each in all_runs(connection, site.id) if each.number < run.number]
        self._last_run_began = earlier[0].started_at if earlier else run.started_at

    def has_ended(self, entry: Entry) -> bool:
        """Whether the list is believed to end before this page, which failed and is stored as it last was."""
        is_later, says_so = is_later_page(parse_url(entry.url)), entry.reason in (*GONE, NO_RESULTS)
        if entry.is_unlisted and (is_later or says_so):
            return True
        if not (says_so or entry.reason == LIST_ERROR):
            return False
        with self._site.database.reading() as connection:
            stored = pages_at(connection, self._site.id, [entry.key]).get(entry.key)
        if stored is None:
            return False
        if stored.facts.kind == "other" and self._has_lost_nothing(stored.page()):
            return True
        is_confirmed = says_so and stored.facts.seen_at < self._last_run_began
        return is_confirmed and not (is_later and self._went_on(stored.page()))

    def _has_lost_nothing(self, page: Page) -> bool:
        """The items that it listed are gone by the word of their own pages."""
        if notice_on_list(page) == "message":
            return False  # it has never shown anything else
        keys = set(map(key_of, item_urls(page, self._guide)))
        with self._site.database.reading() as connection:
            items = queue.entries_at(connection, self._run, keys).values()
        return all(item.reason in GONE for item in items)

    def _went_on(self, page: Page) -> bool:
        """The list had a further page with items."""
        keys = [key_of(following)] if (following := next_page(page)) else []
        with self._site.database.reading() as connection:
            return any(not notice_on_list(each.page()) for each in pages_at(connection, self._site.id, keys).values())
