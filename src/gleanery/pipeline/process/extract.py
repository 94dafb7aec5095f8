"""Extracts the records of pages, and writes them to their tables."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice, tee
from typing import Any

from sqlalchemy import Connection

from gleanery.explore.pages.same_record import record_fingerprint
from gleanery.parallel import map_on_cores, usable_cores
from gleanery.pipeline.process.inputs import rules_digest
from gleanery.pipeline.process.same_record import link_copies
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading, Parts, ReadTask
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.record import Record
from gleanery.store.follows import Follow, add_follows, mark_unfollowed
from gleanery.store.pages import (
    PageFacts,
    StoredPage,
    count_unextracted,
    mark_copies_unextracted,
    mark_unextracted,
    save_extractions,
)
from gleanery.store.records import PageRecords, RecordTables

PAGE_BATCH_SIZE = 200

_MAX_REPORTED = 5
_WORTH_MORE_CORES = 1500  # pages


@dataclass
class _Extracted:
    facts: PageFacts
    records: list[Record]


class Extraction:
    """Gathers what pages say, to be written in the transaction that stores those pages."""

    def __init__(self, site: Site, recipe: Recipe) -> None:
        self.rules = rules_digest(recipe)
        self._site, self._recipe = site, recipe
        self.extractor, self._tables = Extractor(recipe), RecordTables(recipe.schema)
        self.reader = PageReader(recipe, site.settings.model)
        self._followed = list(recipe.site_schema.followed())
        self.pages: dict[int, _Extracted] = {}
        self._unchanged: list[str] = []
        self._follows: list[Follow] = []
        self._former_fingerprints: set[str] = set()

    def add(self, facts: PageFacts, reading: PageReading, *, is_target: bool, has_changed: bool = False) -> list[str]:
        """Take in a page; return the links that its records follow. `facts.kind` is what the page was before."""
        if is_target and facts.extracted_with == self.rules:
            self._unchanged.append(facts.url)
            return []
        if not is_target and facts.kind != "target":
            return []
        records = reading.records if is_target else []
        facts.extracted_with = self.rules if is_target else None
        if has_changed and not records:
            # More likely a redesign than a record that is gone, so what the page said before stays.
            if facts.kind == "target":
                self._site.add_notice(
                    "Some pages that held records give none now, as after a redesign. Their rows were kept."
                )
            return []
        return self.put(facts, records)

    def put(self, facts: PageFacts, records: list[Record]) -> list[str]:
        """Replace the page's records with these; return the links that they follow."""
        fingerprint = record_fingerprint(records[0]) if records and not self._recipe.is_list else None
        if facts.fingerprint and facts.fingerprint != fingerprint:
            self._former_fingerprints.add(facts.fingerprint)
        facts.fingerprint, facts.same_as = fingerprint, None
        self.pages[facts.key] = _Extracted(facts, records)
        follows = follows_in(records, self._followed)
        self._follows += follows
        return [follow.url for follow in follows]

    def write(self, connection: Connection) -> None:
        """Write what was gathered. The facts of its pages must have been saved."""
        site = self._site
        mark_copies_unextracted(connection, site.id, self._former_fingerprints)
        said = {
            key: PageRecords(site.name, page.facts.url, page.records, page.facts.seen_at, is_list=self._recipe.is_list)
            for key, page in self.pages.items()
        }
        said |= link_copies(connection, site, [page.facts for page in self.pages.values()], said)
        write_records(connection, site, self._tables, list(said.values()))
        if self._unchanged:
            self._tables.touch(connection, self._unchanged, datetime.now(UTC))
        add_follows(connection, site.id, set(self._follows))
        for written in (self.pages, self._unchanged, self._follows, self._former_fingerprints):
            written.clear()


def write_records(connection: Connection, site: Site, tables: RecordTables, pages: list[PageRecords]) -> None:
    for missing in tables.write(connection, pages) if pages else ():
        site.keyless += 1
        if site.keyless <= _MAX_REPORTED:
            site.add_notice(str(missing))


def follows_in(records: Sequence[Record], paths: list[str], within: str = "") -> list[Follow]:
    """Return the links at those dotted paths, for records that stand at the path `within`."""
    return [
        Follow(path, url)
        for path in paths
        if path.startswith(within)
        for record in records
        for url in _values_at(record.data, path.removeprefix(within))
    ]


def _values_at(data: Any, path: str) -> Iterator[str]:
    """Yield the texts at a dotted path. A field's name may have a dot of its own."""
    if isinstance(data, list):
        for item in data:
            yield from _values_at(item, path)
    elif isinstance(data, dict):
        for name in (name for name in data if f"{path}.".startswith(f"{name}.")):
            yield from _values_at(data[name], path[len(name) + 1 :])
    elif not path and isinstance(data, str):
        yield data


def mark_for_extraction(connection: Connection, site: StoredSite) -> None:
    """Mark all the site's pages."""
    mark_unextracted(connection, site.id)
    mark_unfollowed(connection, site.id)


def extract_stored(site: Site, recipe: Recipe, journal: CrashJournal) -> Iterator[int]:
    """Extract the target pages whose records come from other rules. Yields the size of each batch, once committed."""
    extraction = Extraction(site, recipe)
    # More than once, since a page's new record may leave its copies without theirs.
    while (yield from _extract_all(site, extraction, journal)):
        pass


def _extract_all(site: Site, extraction: Extraction, journal: CrashJournal) -> Generator[int, None, bool]:
    """Extract the pages that wait for it, yielding each batch's size; return whether there were any."""
    has_extracted = False
    with closing(_with_parts(site, extraction)) as pages:
        while batch := [
            _extract(*page, extraction, journal, site.add_notice) for page in islice(pages, PAGE_BATCH_SIZE)
        ]:
            with site.database.transaction() as connection:
                save_extractions(connection, [page.facts for page in batch])
                extraction.write(connection)
            has_extracted = True
            yield len(batch)
    return has_extracted


def _extract(
    stored: StoredPage,
    parts: Parts | None,
    extraction: Extraction,
    journal: CrashJournal,
    notify: Callable[[str], None],
) -> StoredPage:
    facts = stored.facts
    if parts is None:
        notify(f"{facts.url}: it crashes the parser.")
    elif parts:
        extraction.put(facts, parts["records"])
    else:
        with journal.reading(facts.url, notify) as is_safe:
            if is_safe:
                reading = PageReading(stored.page(), extraction.reader)
                extraction.put(facts, reading.records)
    facts.extracted_with = extraction.rules
    return stored


def _with_parts(site: StoredSite, extraction: Extraction) -> Generator[tuple[StoredPage, Parts | None], None, None]:
    """Yield each page with what other cores have read from it, or with None if it crashed them."""
    with site.database.reading() as connection:
        count = count_unextracted(connection, site.id, extraction.rules)
    pages = site.stored_pages("target", not_with=extraction.rules)
    if count < _WORTH_MORE_CORES or usable_cores() == 1:
        yield from ((page, {}) for page in pages)
        return
    pages, ordered = tee(pages)
    with closing(_read_elsewhere(extraction.reader, ordered)) as parts:
        yield from zip(pages, parts, strict=True)


def _read_elsewhere(reader: PageReader, pages: Iterator[StoredPage]) -> Generator[Parts | None, None, None]:
    def task_for(page: StoredPage) -> ReadTask:
        return ReadTask(
            page.compressed,
            page.facts.url,
            page.facts.content_type,
            ("records",),
            page.dictionary,
            is_compressed=True,
            fetched_at=page.facts.fetched_at,
        )

    return map_on_cores(reader.parts_of, map(task_for, pages), crashed=lambda _: None, least=1, batch=100)
