"""What some pages came to. Pages, links, records and the state of the queue are committed together or not at all."""

import time

from sqlalchemy import Connection

from gleanery.pipeline.extracting import Extraction
from gleanery.pipeline.source import Arrival, Source
from gleanery.store import queue
from gleanery.store.pages import Content, PageFacts, content_of, save_contents, save_facts
from gleanery.store.queue import Entry
from gleanery.store.runs import add_counts, save_run

_MOST_PAGES, _MOST_LINKS, _MOST_SECONDS = 200, 20_000, 2.0


class Batch:
    def __init__(self, source: Source, extraction: Extraction | None = None) -> None:
        self.found: dict[int, Entry] = {}
        self.settled: dict[int, Entry] = {}
        self.facts: dict[int, PageFacts] = {}
        self._contents: dict[int, Content] = {}
        self._source = source
        self._extraction = extraction
        self._committed_at = time.monotonic()
        self._seconds = float(source.run.seconds)

    @property
    def is_due(self) -> bool:
        is_old = time.monotonic() - self._committed_at > _MOST_SECONDS
        return len(self.settled) >= _MOST_PAGES or len(self.found) >= _MOST_LINKS or (is_old and bool(self.settled))

    def keep(self, arrival: Arrival) -> None:
        facts = self.facts[arrival.facts.key] = arrival.facts
        if arrival.change != "unchanged":
            self._contents[facts.key] = content_of(facts, arrival.page)

    def commit(self) -> None:
        with self._source.site.database.transaction() as connection:
            self._write(connection)
        for written in (self.found, self.settled, self.facts, self._contents, self._source.counts):
            written.clear()

    def _write(self, connection: Connection) -> None:
        source, site, now = self._source, self._source.site, time.monotonic()
        queue.save_entries(connection, self.settled.values())
        queue.offer(connection, self.found.values(), depth_matters=site.settings.depth is not None)
        save_facts(connection, self.facts.values())
        texts = self._extraction.main_texts if self._extraction else {}
        save_contents(connection, [row._replace(main_text=texts.pop(key, None)) for key, row in self._contents.items()])
        if self._extraction:
            self._extraction.write(connection)
        if (rendering := source.rendering.memory()) != site.memory.rendering:
            site.memory.rendering = rendering
            site.save_memory(connection)
        self._seconds += now - self._committed_at
        self._committed_at, source.run.seconds = now, round(self._seconds)
        add_counts(connection, source.run, source.counts)
        save_run(connection, source.run)
