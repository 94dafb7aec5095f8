"""Tries a change to a site's recipe, and shows some of the values that it would alter."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from gleanery.project.site import Site
from gleanery.project.status import tables_of
from gleanery.project.stored_site import StoredSite
from gleanery.store.rebuild.effect import Effect
from gleanery.store.records import StoredRecord

_MAX_RECORDS, _MAX_OF_A_FIELD, _MAX_LETTERS = 20_000, 2, 200

Attempt = Callable[[Callable[[Effect], bool]], Effect]
"""It makes the change, and keeps it only if its argument agrees."""


class Example(NamedTuple):
    """One value of one record, as its page writes it."""

    url: str | None
    field: str
    before: str
    after: str


class Preview(NamedTuple):
    losses: list[str]
    others: list[str]
    examples: list[Example]


def preview(site: Site, attempt: Attempt) -> Preview:
    """Nothing is stored. The examples are taken from the site's first records."""
    before = {record.id: _texts(record) for record in _first_records(site)}
    examples: list[Example] = []

    def look(_: Effect) -> bool:
        counts = Counter[str]()
        for record in _first_records(site):
            texts = _texts(record)
            for field, former in before.get(record.id, {}).items():
                if former != (now := texts.get(field, "")) and counts[field] < _MAX_OF_A_FIELD:
                    counts[field] += 1
                    examples.append(Example(record.url, field, former, now))
        return False

    effect = attempt(look)
    return Preview(effect.losses, effect.others, sorted(examples, key=lambda example: example.field))


def _first_records(site: StoredSite) -> Iterator[StoredRecord]:
    with site.database.reading() as connection:
        if tables := tables_of(connection, site):
            yield from islice(tables.records(connection, site.name), _MAX_RECORDS)


def _texts(record: StoredRecord) -> dict[str, str]:
    return {name: _joined(record.text.get(name))[:_MAX_LETTERS] for name in record.data}


def _joined(text: Any) -> str:
    if isinstance(text, dict | list):
        return ", ".join(map(_joined, text.values() if isinstance(text, dict) else text))
    return text or ""
