"""Pages to tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection

from gleanery.explore import record_fingerprint
from gleanery.pipeline.copies import link_copies
from gleanery.pipeline.reading import PageReader, PageReading
from gleanery.pipeline.site import Site
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.record import Record
from gleanery.schema import schema_to_data
from gleanery.store.follows import Follow, add_follows
from gleanery.store.keys import digest_of
from gleanery.store.pages import PageFacts, mark_copies_unextracted, save_main_texts
from gleanery.store.records import PageRecords, RecordTables

PAGES_AT_ONCE = 200

_MOST_REPORTED = 5


@dataclass
class _Extracted:
    facts: PageFacts
    records: list[Record]


class Extraction:
    """Gathers what pages say, to be written in the transaction that stores those pages."""

    def __init__(self, site: Site, recipe: Recipe) -> None:
        self.rules = rules_digest(recipe)
        self.main_texts: dict[int, str] = {}
        self._site, self._recipe = site, recipe
        self.extractor, self._tables = Extractor(recipe), RecordTables(recipe.schema)
        self.reader = PageReader(recipe, site.settings.model)
        self._followed = list(recipe.schema.followed())
        self.pages: dict[int, _Extracted] = {}
        self._unchanged: list[str] = []
        self._follows: list[Follow] = []
        self._former_fingerprints: set[str] = set()

    def add(self, facts: PageFacts, reading: PageReading, *, is_target: bool, has_changed: bool = False) -> list[str]:
        """The links that its records follow. `facts.kind` is what the page was before."""
        if is_target and facts.extracted_with == self.rules:
            self._unchanged.append(facts.url)
            return []
        if not is_target and facts.kind != "target":
            return []
        records = reading.records if is_target else []
        if is_target and facts.extracted_with is None:
            self.main_texts[facts.key] = reading.target_text
        facts.extracted_with = self.rules if is_target else None
        if has_changed and not records:
            # More likely a redesign than a record that is gone, so what the page said before stays.
            if facts.kind == "target":
                self._site.tell(
                    "Some pages that held records give none now, as after a redesign. Their rows were kept."
                )
            return []
        return self.put(facts, records)

    def put(self, facts: PageFacts, records: list[Record]) -> list[str]:
        """These are what the page says now. Gives the links that they follow."""
        fingerprint = record_fingerprint(records[0]) if records and self._recipe.schema.per_page == "one" else None
        if facts.fingerprint and facts.fingerprint != fingerprint:
            self._former_fingerprints.add(facts.fingerprint)
        facts.fingerprint, facts.same_as = fingerprint, None
        self.pages[facts.key] = _Extracted(facts, records)
        follows = follows_in(records, self._followed)
        self._follows += follows
        return [follow.url for follow in follows]

    def write(self, connection: Connection) -> None:
        """After the facts of its pages have been saved."""
        site = self._site
        save_main_texts(connection, site.id, self.main_texts)
        mark_copies_unextracted(connection, site.id, self._former_fingerprints)
        said = {
            key: PageRecords(site.name, page.facts.url, page.records, page.facts.seen_at)
            for key, page in self.pages.items()
        }
        said |= link_copies(connection, site, [page.facts for page in self.pages.values()], said)
        write_records(connection, site, self._tables, list(said.values()))
        if self._unchanged:
            self._tables.touch(connection, self._unchanged, datetime.now(UTC))
        add_follows(connection, site.id, set(self._follows))
        for written in (self.main_texts, self.pages, self._unchanged, self._follows, self._former_fingerprints):
            written.clear()


def write_records(connection: Connection, site: Site, tables: RecordTables, pages: list[PageRecords]) -> None:
    for missing in tables.write(connection, pages) if pages else ():
        site.keyless += 1
        if site.keyless <= _MOST_REPORTED:
            site.tell(str(missing))


def rules_digest(recipe: Recipe) -> str:
    """Of all that decides a page's records: not the page patterns, nor the rules for other pages."""
    rules = [rule and rule.model_dump(exclude_defaults=True) for rule in (recipe.records, *recipe.fields.values())]
    return digest_of(repr((schema_to_data(recipe.schema), recipe.language, list(recipe.fields), rules)).encode())


def follows_in(records: Sequence[Record], paths: list[str], within: str = "") -> list[Follow]:
    """The links at those dotted paths, for records that stand at the path `within`."""
    return [
        Follow(path, url)
        for path in paths
        if path.startswith(within)
        for record in records
        for url in _values_at(record.data, path.removeprefix(within))
    ]


def _values_at(data: Any, path: str) -> Iterator[str]:
    """A field's name may have a dot of its own."""
    if isinstance(data, list):
        for item in data:
            yield from _values_at(item, path)
    elif isinstance(data, dict):
        for name in (name for name in data if f"{path}.".startswith(f"{name}.")):
            yield from _values_at(data[name], path[len(name) + 1 :])
    elif not path and isinstance(data, str):
        yield data
