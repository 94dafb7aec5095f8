"""The check for drift: a revisit's new and changed targets give their records, after a repair if one is needed."""

import json
from dataclasses import replace
from itertools import islice
from typing import Any

from gleanery.learn.comparing import Statement, Visit, Wording, statement_of
from gleanery.learn.repair import Review, review
from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.extracting import Extraction, rules_digest
from gleanery.pipeline.freeing import free_memory
from gleanery.pipeline.reading import PageReading
from gleanery.pipeline.repairing import adopt
from gleanery.pipeline.setting_aside import records_before, with_past
from gleanery.pipeline.site import Site
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema
from gleanery.store.pages import PageFacts, pages_at, save_facts
from gleanery.store.unchecked import Unchecked, keys_to_check, remove_unchecked, save_unchecked, unchecked_at
from gleanery.store.vanished import predecessors, steady_keys

_PAGES_AT_ONCE = 100  # with their trees, which take ten times the memory of their markup
_KNOWN = 40  # pages of each kind, changed and not, that show what the fields are usually like


class Check:
    def __init__(self, site: Site, journal: CrashJournal, has_read_lists: bool) -> None:
        self._site, self._journal, self._has_read_lists = site, journal, has_read_lists
        assert site.recipe
        self._recipe: Recipe = site.recipe
        self._former_extractor = Extractor(site.recipe)
        self._known: list[tuple[Wording, Statement]] = []
        self._done = 0
        with site.database.reading() as connection:
            self._keys = keys_to_check(connection, site.id, rules_digest(site.recipe))
            steady = steady_keys(connection, site.id, _KNOWN) if self._keys else []
            self._steady_pages = pages_at(connection, site.id, steady)
        self._steady: list[tuple[Wording, Statement]] = []

    def next_pages(self) -> int:
        """Check and commit a batch. Tells how many pages are done, or 0 when none were left."""
        if not (left := self._keys[self._done :]):
            if self._done:
                self._known, self._steady = [], []
                free_memory()
            return 0
        # In batches of one size, since a small last one would show too little.
        keys = left[: -(-len(left) // -(-len(left) // _PAGES_AT_ONCE))]
        self._read_steady()
        pages = self._pages(keys)
        formers = ((visit.former, visit.before) for visit in pages if visit.former and visit.before)
        self._known += islice(formers, _KNOWN - len(self._known))
        known = [*self._steady, *self._known]
        found = review(self._recipe, list(pages), self._steady, known, self._site.settings.model)
        if found.repaired:
            self._recipe = adopt(self._site, found.recipe, found.repaired)
        self._write(keys, pages, found)
        self._done += len(keys)
        return self._done

    def _read_steady(self) -> None:
        while self._steady_pages:
            _, stored = self._steady_pages.popitem()
            with self._journal.reading(stored.facts.url, self._site.tell) as is_safe:
                page = stored.page()
                if is_safe and (said := statement_of(self._former_extractor.records(page))):
                    self._steady.append((Wording(page), said))

    def _pages(self, keys: list[int]) -> dict[Visit, tuple[PageFacts, Unchecked]]:
        site = self._site
        with site.database.reading() as connection:
            rows, stored = unchecked_at(connection, site.id, keys), pages_at(connection, site.id, keys)
            new = [row.key for row in rows if not row.records]
            moved_from = predecessors(connection, site.id, new) if new else {}
            vanished = pages_at(connection, site.id, moved_from.values())
        pages = {}
        for row in (row for row in rows if stored[row.key].facts.kind == "target"):
            facts, page = stored[row.key].facts, stored[row.key].page()
            with self._journal.reading(facts.url, site.tell) as is_safe:
                if is_safe:
                    if row.key in moved_from:
                        with_past(row, vanished[moved_from[row.key]], self._former_extractor)
                    self._former_extractor.records(page)  # a page that can't be read shows it here, by itself
                    former = Wording(replace(stored[row.key], compressed=row.body).page()) if row.body else None
                    before = records_before(row, facts.url, self._recipe.schema)
                    pages[Visit(Wording(page), before, former)] = facts, row
        return pages

    def _write(self, keys: list[int], pages: dict[Visit, tuple[PageFacts, Unchecked]], found: Review) -> None:
        site, schema, extraction = self._site, self._recipe.schema, Extraction(self._site, self._recipe)
        waiting = []
        for visit, (facts, row) in pages.items():
            reading = PageReading(visit.now.page, extraction.reader)
            doubts, records = found.doubts.get(visit), reading.records
            missing = [] if self._has_read_lists or doubts else _missing_from_list(schema, visit, records)
            extraction.main_texts[facts.key] = reading.target_text
            facts.extracted_with = None if doubts or missing else extraction.rules
            if doubts:
                waiting.append(replace(row, doubts=json.dumps(doubts, sort_keys=True), held_with=extraction.rules))
                if record := _without_doubts(schema, visit, records, doubts):
                    extraction.put(facts, [record])
            else:
                waiting += [replace(row, doubts=None, held_with=None)] if missing else []
                extraction.put(facts, [*records, *missing])
        with site.database.transaction() as connection:
            remove_unchecked(connection, site.id, keys)
            save_unchecked(connection, waiting)
            save_facts(connection, [facts for facts, _ in pages.values()])
            extraction.write(connection)


def _without_doubts(schema: Schema, visit: Visit, records: list[Record], doubts: dict[str, str]) -> Record | None:
    """The record with its former values in place of the doubtful ones. None if too little of it can be trusted."""
    held = {path.partition(".")[0] for path in doubts}
    if schema.per_page == "many" or not records or held & set(schema.key):
        return None
    record, before = records[0], next(iter(visit.records_before), Record(None, {}))
    if len(record.text.keys() - held) < len(held):
        return None
    data = record.data | {name: before.data.get(name, [] if schema.fields[name].many else None) for name in held}
    text = {name: shown for name, shown in record.text.items() if name not in held}
    return replace(record, data=data, text=text | {name: before.text[name] for name in held if name in before.text})


def _missing_from_list(schema: Schema, visit: Visit, records: list[Record]) -> list[Record]:
    """The records that have left this page. They may have moved to one that was not read."""

    def identity(record: Record) -> list[Any]:
        return [record.data.get(name) for name in schema.key or schema.fields]

    present = [identity(record) for record in records]
    return [record for record in visit.records_before if schema.per_page == "many" and identity(record) not in present]
