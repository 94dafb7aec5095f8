"""Finds the new records that are gone ones offered again, at another price or another address."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from gleanery.schema import Schema
from gleanery.store.history.changes import Change, Difference, latest_changes
from gleanery.store.records.duplicates import duplicates_among
from gleanery.values import json

_MAX_GONE = 10_000  # of each site, the latest
_OF_THE_OFFER = ("money", "date", "time", "url", "image")
_NUMERIC = ("money", "area", "number", "integer", "year")


class Relisting(NamedTuple):
    """The gone record, and how the new one differs from it."""

    record_id: int
    url: str
    fields: list[Difference]


class Relistings:
    def __init__(self, connection: Connection, schema: Schema) -> None:
        self._connection, self._schema = connection, schema
        self._gone: dict[str, list[Change]] = {}

    def among(self, changes: Sequence[Change]) -> dict[tuple[str, int], Relisting]:
        """Return the relistings among these changes, by each change's site and number."""
        new = defaultdict(list)
        for change in changes:
            if change.kind == "new" and (gone := self._gone_from(change.site)) and gone[-1].at <= change.at:
                new[change.site].append(change)
        found: dict[tuple[str, int], Relisting] = {}
        for site, its_new in new.items():
            for alike in self._groups([*self._gone[site], *its_new]):
                gone = sorted((each for each in alike if each.kind == "gone"), key=lambda each: -each.number)
                for change in (each for each in alike if each.kind == "new"):
                    if former := next((each for each in gone if each.at <= change.at), None):
                        found.setdefault((site, change.number), _relisting(former, change))
        return found

    def _gone_from(self, site: str) -> list[Change]:
        """Return the site's gone records, the latest first."""
        if site not in self._gone:
            name = self._schema.name
            _, self._gone[site] = latest_changes(self._connection, name, site=site, kind="gone", limit=_MAX_GONE)
        return self._gone[site]

    def _groups(self, changes: list[Change]) -> Iterator[list[Change]]:
        """Yield the changes that are about one thing, by the surest sign first."""
        for key_of in (lambda change: change.record_id, self._thing_of):
            groups = defaultdict(list)
            for change in changes:
                groups[key_of(change)].append(change)
            yield from (group for key, group in groups.items() if key is not None)
        if duplicates := self._schema.duplicates:
            records = [self._comparable(change.data) for change in changes]
            for indexes in duplicates_among(self._schema.fields, duplicates, records):
                yield [changes[index] for index in indexes]

    def _thing_of(self, change: Change) -> str | None:
        """Return the values that stay when a thing is offered anew, if a text is among them."""
        fields = self._schema.fields
        stated = {name: value for name, value in change.data.items() if name in fields and value not in (None, [])}
        lasting = {name: value for name, value in stated.items() if fields[name].type not in _OF_THE_OFFER}
        return json.dumps(lasting) if any(isinstance(value, str) for value in lasting.values()) else None

    def _comparable(self, data: dict[str, Any]) -> dict[str, Any]:
        """Leave out the values from before their field had its present type."""
        numeric = {name for name, field in self._schema.fields.items() if field.type in _NUMERIC}
        return {name: value for name, value in data.items() if not (name in numeric and isinstance(value, str | list))}


def _relisting(former: Change, change: Change) -> Relisting:
    pairs = ((name, former.data[name], value) for name, value in change.data.items() if name in former.data)
    return Relisting(former.record_id, former.url, [Difference(*pair) for pair in pairs if pair[1] != pair[2]])
