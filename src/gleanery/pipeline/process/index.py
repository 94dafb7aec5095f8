"""Stored pages to the search index. It needs no network, and reads a page again only if its content has changed."""

import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from sqlalchemy import Connection

from gleanery.crawl.scope import Scope
from gleanery.page.links import Link
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import writing_to
from gleanery.project.site import Site, sites_of
from gleanery.project.stored_site import StoredSite
from gleanery.search.storage.documents import Document, clear_index, clear_site, drop_gone, save_documents, unread_pages
from gleanery.search.storage.graph import update_graph
from gleanery.search.storage.segments import IN_A_CRAWL, MAX_WORDS, index_pending, tidy
from gleanery.store.pages import PageFacts, StoredPage, pages_at
from gleanery.store.runs import Run

_PAGE_BATCH_SIZE = 200
_CHARACTERS_WORTH_A_SEGMENT = 4 * MAX_WORDS
_COMMITS_UNSEARCHABLE = 5  # new pages wait for each other, since one large segment costs less than many small


class Indexing:
    """Takes pages from a crawl while they are parsed. Whatever it misses, `update_index` makes up for."""

    def __init__(self, site: StoredSite, run: Run) -> None:
        self._site, self._run = site, run
        self._documents: dict[int, Document] = {}
        self._indexed_at, self._unindexed = time.monotonic(), 0

    def add(self, facts: PageFacts, reading: PageReading, links: Collection[Link]) -> None:
        if facts.kind != "empty" and facts.fetched_at >= self._run.started_at:
            self._documents[facts.key] = _document(facts, reading, links)

    def write(self, connection: Connection) -> None:
        """In the transaction that stores those pages."""
        has_replaced = save_documents(connection, self._site.id, self._documents.values())
        self._unindexed += sum(len(document.text) for document in self._documents.values())
        self._documents.clear()
        seconds = _COMMITS_UNSEARCHABLE * self._site.database.seconds_between_commits
        is_due = self._unindexed > _CHARACTERS_WORTH_A_SEGMENT or time.monotonic() - self._indexed_at > seconds
        if has_replaced or is_due:
            tidy(connection, IN_A_CRAWL)
            self._indexed_at, self._unindexed = time.monotonic(), 0


def apply_index_setting(site: Site) -> None:
    """Take the site's pages out of the index if that has been turned off, since they would go out of date."""
    if site.state.is_indexed != site.settings.index:
        with site.database.transaction() as connection:
            if not site.settings.index:
                clear_site(connection, site.id)
            site.save_state(connection, site.state.chose_indexing(is_indexed=site.settings.index))


def update_index(site: Site, journal: CrashJournal) -> Iterator[int]:
    """Bring the index in step with the site's stored pages. Yields how many it has read, at each commit."""
    if not site.settings.index:
        return
    with site.database.transaction() as connection:
        if drop_gone(connection, site.id):
            tidy(connection)
        unread = unread_pages(connection, site.id)
    scope, reader = Scope(site.start_urls, site.settings), PageReader(site.recipe, site.settings.model)
    for start in range(0, len(unread), _PAGE_BATCH_SIZE):
        with site.database.reading() as connection:
            stored = pages_at(connection, site.id, unread[start : start + _PAGE_BATCH_SIZE])
        documents = [
            document for page in stored.values() if (document := _read(page, reader, scope, journal, site.add_notice))
        ]
        with site.database.transaction() as connection:
            if save_documents(connection, site.id, documents):
                tidy(connection)
        yield len(stored)
    with site.database.transaction() as connection:
        update_graph(connection, site.id)
    while True:
        with site.database.transaction() as connection:
            if not index_pending(connection):
                tidy(connection)
                return
        yield 0


def rebuild_index(
    *, project: str | Path = ".", db: str | None = None, progress: Callable[[Progress], None] = lambda progress: None
) -> int:
    """Build the index anew from the stored pages, with no request. Tells how many pages it has read."""
    total = 0
    with writing_to(project, db) as opened, CrashJournal(opened.folder) as journal:
        sites = sites_of(opened)
        with opened.database.transaction() as connection:
            clear_index(connection)
        for site in sites:
            apply_index_setting(site)
            done = 0
            for size in update_index(site, journal):
                done += size
                progress(Progress(site.name, "indexing", done))
            progress(Progress(site.name, "finished"))
            total += done
    return total


def _read(
    stored: StoredPage, reader: PageReader, scope: Scope, journal: CrashJournal, notify: Callable[[str], None]
) -> Document | None:
    facts = stored.facts
    if journal.is_guilty(facts.url):
        return None
    with journal.holding(facts.url):
        try:
            reading = PageReading(stored.page(), reader)
            links = [] if facts.nofollow else reading.links
            followed = [link for link in links if not link.nofollow and not scope.refusal(link.url)]
            return _document(facts, reading, followed)
        except (ValueError, RecursionError):
            notify(f"{facts.url} could not be read, and is not in the search index.")
            return None


def _document(facts: PageFacts, reading: PageReading, links: Collection[Link]) -> Document:
    text = reading.target_text if facts.kind == "target" else reading.other_text
    return Document(facts.key, facts.url, facts.content_hash, reading.language, reading.title, text, links)
