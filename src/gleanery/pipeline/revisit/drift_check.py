"""The check for drift: a revisit's new and changed targets give their records, after a repair if one is needed."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE, Extraction
from gleanery.pipeline.process.inputs import reading_digest, rules_digest
from gleanery.pipeline.revisit.list_reading import identity_of
from gleanery.pipeline.revisit.quarantine import records_before, with_past
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.heap import free_memory
from gleanery.pipeline.runtime.page_reader import PageReading
from gleanery.project.recipe_files import publish
from gleanery.project.site import Site
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import PageText, PageValues, Visit, statement_of
from gleanery.repair.relearn import Review, review
from gleanery.schema import Schema
from gleanery.store.follows import FollowedPage, carry_follows_over, followed_pages
from gleanery.store.pages import PageFacts, mark_extracted, pages_at, save_facts
from gleanery.store.quarantine import Unchecked, keys_to_check, remove_unchecked, save_unchecked, unchecked_at
from gleanery.store.recipes import recipe_version
from gleanery.store.records import RecordTables
from gleanery.store.revisits import predecessors, steady_keys

_PAGE_BATCH_SIZE = 100  # with their trees, which take ten times the memory of their markup
_KNOWN = 40  # pages of each kind, changed and not, that show what the fields are usually like
_STEADY = 40


class DriftCheck:
    def __init__(self, site: Site, journal: CrashJournal, keeps: Callable[[Record], bool]) -> None:
        self._site, self._journal, self._keeps = site, journal, keeps
        assert site.recipe
        self._recipe: Recipe = site.recipe
        self._former_extractor = Extractor(site.recipe)
        self._known: list[tuple[PageText, PageValues]] = []
        self._done = 0
        with site.database.reading() as connection:
            self._keys = keys_to_check(connection, site.id, rules_digest(site.recipe))
            steady = steady_keys(connection, site.id, _KNOWN) if self._keys else []
            self._steady_pages = pages_at(connection, site.id, steady)
        self._steady: list[tuple[PageText, PageValues]] = []

    def next_pages(self) -> int:
        """Check and commit a batch. Tells how many pages are done, or 0 when none were left."""
        if not (left := self._keys[self._done :]):
            if self._done:
                self._known, self._steady = [], []
                free_memory()
            return 0
        # In batches of one size, since a small last one would show too little.
        keys = left[: -(-len(left) // -(-len(left) // _PAGE_BATCH_SIZE))]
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
            with self._journal.reading(stored.facts.url, self._site.add_notice) as is_safe:
                page = stored.page()
                if is_safe and (said := statement_of(self._former_extractor.records(page))):
                    self._steady.append((PageText(page), said))

    def _pages(self, keys: list[int]) -> dict[Visit, tuple[PageFacts, Unchecked]]:
        site = self._site
        with site.database.reading() as connection:
            rows, stored = unchecked_at(connection, site.id, keys), pages_at(connection, site.id, keys)
            new = [row.key for row in rows if not row.records]
            moved_from = predecessors(connection, site.id, new) if new else {}
            vanished = pages_at(connection, site.id, moved_from.values())
        pages = {}
        for row in (row for row in rows if row.key in stored and stored[row.key].facts.kind == "target"):
            facts, page = stored[row.key].facts, stored[row.key].page()
            with self._journal.reading(facts.url, site.add_notice) as is_safe:
                if is_safe:
                    if moved_from.get(row.key) in vanished:
                        with_past(row, vanished[moved_from[row.key]], self._former_extractor)
                    self._former_extractor.records(page)  # a page that can't be read shows it here, by itself
                    former = PageText(replace(stored[row.key], compressed=row.body).page()) if row.body else None
                    before = records_before(row, facts.url, self._recipe.site_schema)
                    pages[Visit(PageText(page), before, former)] = facts, row
        return pages

    def _write(self, keys: list[int], pages: dict[Visit, tuple[PageFacts, Unchecked]], found: Review) -> None:
        site, schema, extraction = self._site, self._recipe.site_schema, Extraction(self._site, self._recipe)
        waiting = []
        for visit, (facts, row) in pages.items():
            reading = PageReading(visit.now.page, extraction.reader)
            doubts, records = found.doubts.get(visit), reading.records
            missing = [] if doubts else list(filter(self._keeps, _missing_from_list(schema, visit, records)))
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
    present = {identity_of(record, schema) for record in records}
    before = visit.records_before if schema.per_page == "many" else ()
    return [record for record in before if identity_of(record, schema) not in present]


def check_links(site: Site, path: str, journal: CrashJournal) -> set[str]:
    """Repair the path's rules if they need it. Gives the links whose pages are still in doubt."""
    held: dict[str, dict[str, str]] = {}
    after = None
    while site.recipe and site.memory.has_history and not site.accepts_doubts:
        rules = rules_digest(Extractor.for_link(site.recipe, path).recipe)
        with site.database.reading() as connection:
            links = followed_pages(connection, site.id, path, PAGE_BATCH_SIZE, not_with=rules, after=after)
        if not links:
            break
        # With other rules than a page was last read by, it is not the site that has changed.
        if any(link.was_read_by(rules) for link in links):
            held |= _review(site, path, [link for link in links if link.was_read_by(rules) is not False], journal)
        after = links[-1].url
    if (said := _described(path, held)) != site.memory.held_links.get(path):
        with site.database.transaction() as connection:
            site.save_state(connection, site.memory.held_behind(path, said))
    return set(held)


def _review(site: Site, path: str, links: list[FollowedPage], journal: CrashJournal) -> dict[str, dict[str, str]]:
    recipe = site.recipe
    assert recipe
    extractor = Extractor.for_link(recipe, path)
    with site.database.reading() as connection:
        sample = followed_pages(connection, site.id, path, _STEADY)
        stored = pages_at(connection, site.id, [link.page_key for link in (*links, *sample)])
        before = RecordTables(recipe.schema).said_behind(connection, path, [link.url for link in links])
    visits, steady = {}, []
    for link in dict.fromkeys(link for link in (*links, *sample) if link.page_key in stored):
        facts, page = stored[link.page_key].facts, stored[link.page_key].page()
        with journal.reading(facts.url, site.add_notice) as is_safe:
            said = statement_of(extractor.records(page)) if is_safe else None
            if link in links and is_safe:
                visits[Visit(PageText(page), before.get(link.url, ()))] = link.url
            elif said and link.extracted_with == rules_digest(extractor.recipe) + facts.content_hash:
                steady.append((PageText(page), said))
    known = [*steady, *((visit.now, visit.before) for visit in visits if visit.before)]
    found = review(extractor.recipe, list(visits), steady, known, site.settings.model)
    if found.repaired:
        adopt(site, replace(recipe, linked=recipe.linked | {path: found.recipe.fields}), found.repaired)
    return {visits[visit]: doubts for visit, doubts in found.doubts.items()}


def _described(path: str, held: dict[str, dict[str, str]]) -> str | None:
    if not held:
        return None
    url = min(held)
    field, reason = min(held[url].items())
    return f"Held back {len(held):,} of the pages behind {path}, such as {url}. For {field}, {reason}."


def adopt(site: Site, recipe: Recipe, repaired: dict[str, str]) -> Recipe:
    """`repaired` has the sign of each field's drift. Gives the recipe as it was stored."""
    former = site.recipe
    with site.database.transaction() as connection:
        site.save_recipe(connection, recipe, "repaired")
        stored, version = site.recipe, recipe_version(connection, site.id)
        assert former and stored and version
        mark_extracted(connection, site.id, rules_digest(former), rules_digest(stored))
        for path in stored.site_schema.followed():
            old, new = (rules_digest(Extractor.for_link(each, path).recipe) for each in (former, stored))
            carry_follows_over(connection, site.id, path, old, new)
        site.save_state(connection, site.memory.rules_succeeded(reading_digest(former), reading_digest(stored)))
    publish(site)
    for reason in dict.fromkeys(repaired.values()):
        site.add_notice(f"Repaired {', '.join(path for path in repaired if repaired[path] == reason)}: {reason}.")
    site.add_notice(f"To see how: gleanery recipes --site {site.name} --diff {version.version}")
    return stored
