"""What some pages came to. They, their records and their state in the queue are committed together or not at all."""

import time

from sqlalchemy import Connection

from gleanery.pipeline.fetch.page_source import FetchedPage, PageSource
from gleanery.pipeline.process.extract import Extraction
from gleanery.pipeline.process.index import Indexing
from gleanery.pipeline.revisit.quarantine import quarantine
from gleanery.store import queue
from gleanery.store.pages import Content, PageFacts, StoredPage, add_versions, save_contents, save_facts, save_visits
from gleanery.store.queue import Entry
from gleanery.store.runs import add_counts, save_run

_MAX_PAGES, _MAX_LINKS = 400, 20_000


class Batch:
    def __init__(
        self, source: PageSource, extraction: Extraction | None = None, indexing: Indexing | None = None
    ) -> None:
        self.unchecked: set[int] = set()
        """Target pages whose records wait for the check for drift."""
        self.replaced: list[StoredPage] = []
        """The former contents of changed targets."""
        self.followed: list[StoredPage] = []
        """The former contents of changed pages that records may link to, which the check for drift needs."""
        self.found: dict[int, Entry] = {}
        self.settled: dict[int, Entry] = {}
        self.facts: dict[int, PageFacts] = {}
        self._contents: dict[int, Content] = {}
        self._source = source
        self._extraction = extraction
        self._indexing = indexing
        self._failure: BaseException | None = None
        self._committed_at = time.monotonic()
        self._seconds = float(source.run.seconds)

    @property
    def is_due(self) -> bool:
        is_old = time.monotonic() - self._committed_at > self._source.site.database.seconds_between_commits
        return len(self.settled) >= _MAX_PAGES or len(self.found) >= _MAX_LINKS or (is_old and bool(self.settled))

    def keep(self, arrival: FetchedPage) -> None:
        facts, reading = arrival.facts, arrival.reading
        self.facts[facts.key] = facts
        if arrival.change != "unchanged":
            self._contents[facts.key] = Content(facts.site_id, facts.key, reading.title, reading.compressed)
        if self._indexing:
            self._indexing.add(facts, reading, arrival.links)

    def queue_found(self) -> None:
        """Put the links in the queue ahead of their pages. If those are then lost, the same links are found again."""
        if keys := self.found.keys() - self.settled.keys():
            site = self._source.site
            with site.database.transaction() as connection:
                entries = [self.found[key] for key in keys]
                queue.offer(connection, entries, depth_matters=site.settings.depth is not None)
            self.found = {key: entry for key, entry in self.found.items() if key not in keys}

    def commit(self) -> None:
        """A commit that fails has used up part of the batch, so none follows: the next harvest redoes its pages."""
        database = self._source.site.database
        if failure := self._failure or database.last_error:
            raise failure
        try:
            with database.transaction() as connection:
                self._write(connection)
        except BaseException as error:
            self._failure = error
            raise
        for written in (self.found, self.settled, self.facts, self.unchecked, self._contents, self._source.counts):
            written.clear()
        self.replaced.clear()
        self.followed.clear()

    def _write(self, connection: Connection) -> None:
        source, site, now = self._source, self._source.site, time.monotonic()
        queue.save_entries(connection, self.settled.values())
        queue.offer(connection, self.found.values(), depth_matters=site.settings.depth is not None)
        if self._extraction and self.unchecked:
            self.replaced += quarantine(connection, site.id, self._extraction.extractor, self.unchecked, self._contents)
        add_versions(connection, [*self.followed, *(self.replaced if site.settings.keep_versions else ())])
        # What an untouched page's record is a copy of may have changed since its facts were read.
        touched = self._contents.keys() | (self._extraction.pages if self._extraction else ())
        save_facts(connection, [facts for key, facts in self.facts.items() if key in touched])
        save_visits(connection, [facts for key, facts in self.facts.items() if key not in touched])
        save_contents(connection, self._contents.values())
        if self._indexing:
            self._indexing.write(connection)
        # Last, since from here on the schema's tables are locked against a cluster's other workers.
        if self._extraction:
            self._extraction.write(connection)
        source.save_rendering(connection)
        self._seconds += now - self._committed_at
        self._committed_at, source.run.seconds = now, round(self._seconds)
        add_counts(connection, source.run, source.counts)
        save_run(connection, source.run)
