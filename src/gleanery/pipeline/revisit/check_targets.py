"""A revisit's new and changed targets give their records, or are held back, once they are checked for drift."""

import json
from collections.abc import Callable
from dataclasses import replace

from gleanery.heap import free_memory
from gleanery.pipeline.process.extract import Extraction
from gleanery.pipeline.process.inputs import rules_digest
from gleanery.pipeline.revisit.drift_check import KNOWN_PAGES, DriftCheck
from gleanery.pipeline.revisit.list_reading import identity_of
from gleanery.pipeline.revisit.quarantine import records_before, with_past
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.site import Site
from gleanery.recipe import Record
from gleanery.repair.compare import Visit
from gleanery.schema import Schema
from gleanery.store.pages import PageFacts, pages_at, save_facts
from gleanery.store.quarantine import Unchecked, keys_to_check, remove_unchecked, save_unchecked, unchecked_at
from gleanery.store.revisits import predecessors, steady_keys

_PAGE_BATCH_SIZE = 100  # with their trees, which take ten times the memory of their markup


class TargetCheck:
    def __init__(self, site: Site, journal: CrashJournal, keeps: Callable[[Record], bool]) -> None:
        self._site, self._journal, self._keeps = site, journal, keeps
        assert site.recipe
        self._done = 0
        self._check: DriftCheck | None = None
        with site.database.reading() as connection:
            self._keys = keys_to_check(connection, site.id, rules_digest(site.recipe))
            self._steady = steady_keys(connection, site.id, KNOWN_PAGES) if self._keys else []

    def next_pages(self) -> int:
        """Check and commit a batch. Tells how many pages are done, or 0 when none were left."""
        if not (left := self._keys[self._done :]):
            had_check, self._check = bool(self._check), None
            if had_check and self._done >= _PAGE_BATCH_SIZE:  # a few pages' trees are not worth a whole collection
                free_memory()
            return 0
        # In batches of one size, since a small last one would show too little.
        keys = left[: -(-len(left) // -(-len(left) // _PAGE_BATCH_SIZE))]
        self._check = self._check or DriftCheck(self._site, self._journal, self._steady)
        pages = self._pages(keys, self._check)
        self._write(keys, pages, self._check.doubts_about(list(pages)))
        self._done += len(keys)
        return self._done

    def _pages(self, keys: list[int], check: DriftCheck) -> dict[Visit, tuple[PageFacts, Unchecked]]:
        site = self._site
        with site.database.reading() as connection:
            rows, stored = unchecked_at(connection, site.id, keys), pages_at(connection, site.id, keys)
            new = [row.key for row in rows if not row.records]
            moved_from = predecessors(connection, site.id, new) if new else {}
            vanished = pages_at(connection, site.id, moved_from.values())
        pages = {}
        for row in (row for row in rows if row.key in stored and stored[row.key].facts.kind == "target"):
            facts = stored[row.key].facts
            if moved_from.get(row.key) in vanished:
                with_past(row, vanished[moved_from[row.key]], check.former_extractor)
            before = records_before(row, facts.url, check.recipe.site_schema)
            if visit := check.visit(stored[row.key], before, row.body):
                pages[visit] = facts, row
        return pages

    def _write(
        self, keys: list[int], pages: dict[Visit, tuple[PageFacts, Unchecked]], in_doubt: dict[Visit, dict[str, str]]
    ) -> None:
        site = self._site
        assert site.recipe and self._check
        schema, extraction = site.recipe.site_schema, Extraction(site, site.recipe)
        usual, waiting = self._check.usual_fields, []
        for visit, (facts, row) in pages.items():
            doubts, records = in_doubt.get(visit), visit.records(site.recipe)
            missing = [] if doubts else list(filter(self._keeps, _missing_from_list(schema, visit, records)))
            facts.extracted_with = None if doubts or missing else extraction.rules
            if doubts:
                waiting.append(replace(row, doubts=json.dumps(doubts, sort_keys=True), held_with=extraction.rules))
                if record := _without_doubts(schema, visit, records, doubts, usual):
                    extraction.put(facts, [record])
            else:
                waiting += [replace(row, doubts=None, held_with=None)] if missing else []
                extraction.put(facts, [*records, *missing])
        with site.database.transaction() as connection:
            remove_unchecked(connection, site.id, keys)
            save_unchecked(connection, waiting)
            save_facts(connection, [facts for facts, _ in pages.values()])
            extraction.write(connection)


def _without_doubts(
    schema: Schema, visit: Visit, records: list[Record], doubts: dict[str, str], usual: set[str]
) -> Record | None:
    """Return the record with its former values in place of the doubtful ones.

    None if too little of it can be trusted. The lack of a field that is not `usual` says nothing against the rest.
    """
    held = {path.partition(".")[0] for path in doubts}
    if schema.per_page == "many" or not records or held & set(schema.key):
        return None
    record, before = records[0], next(iter(visit.records_before), Record(None, {}))
    if len(record.text.keys() - held) < len(held & {*usual, *record.text, *before.text}):
        return None
    data = record.data | {name: before.data.get(name, [] if schema.fields[name].many else None) for name in held}
    text = {name: shown for name, shown in record.text.items() if name not in held}
    return replace(record, data=data, text=text | {name: before.text[name] for name in held if name in before.text})


def _missing_from_list(schema: Schema, visit: Visit, records: list[Record]) -> list[Record]:
    """Return the records that have left this page. They may have moved to one that was not read."""
    present = {identity_of(record, schema) for record in records}
    before = visit.records_before if schema.per_page == "many" else ()
    return [record for record in before if identity_of(record, schema) not in present]
