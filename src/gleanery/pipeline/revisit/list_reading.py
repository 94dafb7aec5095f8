"""What a site's lists show at one reading. A list that shifts between two of its pages hides a record that is live."""

from collections.abc import Iterable
from typing import NamedTuple

from gleanery.pipeline.audit.emptied_lists import item_urls
from gleanery.pipeline.audit.list_ends import list_pages
from gleanery.pipeline.process.classify import guide_for
from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE
from gleanery.pipeline.revisit.quarantine import records_before
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema
from gleanery.store.keys import key_of
from gleanery.store.quarantine import keys_to_check, unchecked_at
from gleanery.store.queue import Entry
from gleanery.store.runs import Run
from gleanery.values import json

_SETTLED = 0.05  # if two readings differ by no more, a live record is very unlikely to be missing from both
_FEW = 2


class ListReading(NamedTuple):
    pages: list[Entry]
    items: set[int]
    """Hashes of the listed records, or the keys of the linked targets."""

    def agrees_with(self, other: "ListReading") -> bool:
        return len(self.items ^ other.items) <= max(_FEW, _SETTLED * len(self.items))


def identity_of(record: Record, schema: Schema) -> int:
    return hash(json.dumps([record.data.get(name) for name in schema.key or schema.fields]))


def read_lists(site: Site, recipe: Recipe, run: Run, journal: CrashJournal) -> ListReading:
    """Read the lists' pages as they are stored now."""
    guide, extractor = guide_for(site), Extractor(recipe)
    entries, items = list_pages(site.database, run, guide, is_list=recipe.is_list), set[int]()
    for keys in _batches([entry.key for entry in entries]):
        for page in (each.page() for each in site.pages_at(keys).values()):
            with journal.reading(page.url or "", site.add_notice) as is_safe:
                if is_safe and recipe.is_list:
                    items.update(identity_of(record, recipe.site_schema) for record in extractor.records(page))
                elif is_safe:
                    items.update(map(key_of, item_urls(page, guide)))
    return ListReading(entries, items)


def formerly_listed(site: StoredSite, schema: Schema) -> set[int]:
    """Return what the list pages that some record has left showed before."""
    items = set[int]()
    with site.database.reading() as connection:
        for keys in _batches(keys_to_check(connection, site.id, "")):
            for row in unchecked_at(connection, site.id, keys):
                items.update(identity_of(record, schema) for record in records_before(row, "", schema))
    return items


def _batches(keys: list[int]) -> Iterable[list[int]]:
    return (keys[start : start + PAGE_BATCH_SIZE] for start in range(0, len(keys), PAGE_BATCH_SIZE))
