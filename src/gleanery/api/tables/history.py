"""The changes to a table's records: a window of them, one record's, or all in a file."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection

from gleanery.api.tables.catalogue import Table, table_named
from gleanery.api.tables.relistings import Relisting, Relistings
from gleanery.errors import InputError, likely_fix
from gleanery.project.project import Project
from gleanery.search.substrings import pattern_of, typed_words
from gleanery.store.export.csv_file import write_rows
from gleanery.store.history.changes import Change, Difference, Kind, latest_changes, read_changes, sites_with
from gleanery.values import json

_CHANGE_BATCH_SIZE = 5000
_MAX_OF_A_RECORD = 500
_COLUMNS = ("at", "site", "kind", "record_id", "name", "url", "field", "before", "before_unit", "after", "after_unit")


@dataclass(frozen=True)
class ShownChange(Change):
    relisting: Relisting | None

    @property
    def differences(self) -> list[Difference]:
        return self.relisting.fields if self.relisting else self.fields


@dataclass(frozen=True)
class HistoryView:
    site: str | None = None
    record_id: int | None = None
    kind: Kind | Literal["relisted"] | None = None
    field: str | None = None
    """Only the changes to this field, and of each only that difference."""
    since: datetime | None = None
    words: str = ""
    """Each must stand in the record's address or values."""


def some_changes(
    project: Project, table: str, view: HistoryView, offset: int, limit: int
) -> tuple[int, list[ShownChange]]:
    """Return how many changes the view has, and some of them, the newest first."""
    with project.database.snapshot() as connection:
        schema = (found := _main_table(connection, table, view)).tables.schema
        if view.kind == "relisted" or view.field or view.words:
            numbered = deque(enumerate(_changes(connection, found, view), 1), maxlen=offset + limit)
            return numbered[-1][0] if numbered else 0, [change for _, change in reversed(numbered)][offset:]
        total, changes = latest_changes(
            connection, schema.name, site=view.site, record_id=view.record_id, kind=view.kind, since=view.since,
            offset=offset, limit=limit,
        )  # fmt: skip
        return total, _shown(changes, Relistings(connection, schema))


def history_of(connection: Connection, table: Table, record_id: int) -> list[ShownChange]:
    """Return a record's changes and then those of the records that it relists, the newest first."""
    schema, found = table.tables.schema, list[ShownChange]()
    relistings, wanted = Relistings(connection, schema), record_id
    while all(change.record_id != wanted for change in found):
        _, changes = latest_changes(connection, schema.name, record_id=wanted, limit=_MAX_OF_A_RECORD)
        found += _shown(changes, relistings)
        if not changes or not found[-1].relisting:
            break
        wanted = found[-1].relisting.record_id
    return found


def export_changes(project: Project, table: str, view: HistoryView, path: Path) -> int:
    """Write the view's changes, the oldest first, as CSV or JSON Lines by the file's ending; return their number."""
    count = 0

    def counted(changes: Iterator[ShownChange]) -> Iterator[ShownChange]:
        nonlocal count
        for change in changes:
            count += 1
            yield change

    with project.database.snapshot() as connection, path.open("wb") as stream:
        changes = counted(_changes(connection, _main_table(connection, table, view), view))
        if path.suffix == ".csv":
            write_rows(_COLUMNS, (row for change in changes for row in _rows(change)), stream)
        else:
            stream.writelines(f"{json.dumps(_line(change))}\n".encode() for change in changes)
    return count


def _main_table(connection: Connection, table: str, view: HistoryView) -> Table:
    found = table_named(connection, table, view.site)
    schema = found.tables.schema
    if not found.is_main:
        raise InputError(f'"{table}" is nested in the records of "{schema.name}". Its changes are among theirs.')
    if view.field and view.field not in schema.fields:
        raise InputError(f'"{table}" has no field "{view.field}". {likely_fix(view.field, schema.fields)}')
    return found


def _changes(connection: Connection, table: Table, view: HistoryView) -> Iterator[ShownChange]:
    """Yield the view's changes, the oldest first."""
    schema, words = table.tables.schema, [re.compile(pattern_of(word)) for word in typed_words(view.words)]
    sites, relistings = sites_with(connection, schema.name), Relistings(connection, schema)
    changes = (
        change
        for change in read_changes(connection, view.site, view.since)
        if change.site in sites and view.record_id in (None, change.record_id) and _has_words(change, words)
    )
    while some := list(islice(changes, _CHANGE_BATCH_SIZE)):
        for change in _shown(some, relistings):
            is_of_kind = view.kind in (None, change.kind) or (view.kind == "relisted" and change.relisting)
            if is_of_kind and (narrowed := _narrowed(change, view.field) if view.field else change):
                yield narrowed


def _shown(changes: Sequence[Change], relistings: Relistings) -> list[ShownChange]:
    found = relistings.among(changes)
    return [ShownChange(**vars(change), relisting=found.get((change.site, change.number))) for change in changes]


def _narrowed(change: ShownChange, field: str) -> ShownChange | None:
    if not (kept := [difference for difference in change.differences if difference.field == field]):
        return None
    if change.relisting:
        return replace(change, relisting=change.relisting._replace(fields=kept))
    return replace(change, fields=kept)


def _has_words(change: Change, words: list[re.Pattern[str]]) -> bool:
    text = "\n".join([change.url, *_texts(change.data)]) if words else ""
    return all(word.search(text) for word in words)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)


def _line(change: ShownChange) -> dict[str, Any]:
    relisting = change.relisting and change.relisting._asdict() | {"fields": [f._asdict() for f in change.differences]}
    return change.as_dict(exact=True) | {"relisting": relisting}


def _rows(change: ShownChange) -> Iterator[list[Any]]:
    """Yield a row for each difference, or a single one where there is none."""
    name = next((value for value in change.data.values() if isinstance(value, str)), None)
    kind = "relisted" if change.relisting else change.kind
    about = [change.at, change.site, kind, change.record_id, name, change.url]
    for field, before, after in change.differences or [Difference("", None, None)]:
        yield [*about, field, *_with_unit(before), *_with_unit(after)]


def _with_unit(value: Any) -> tuple[Any, str | None]:
    """Split an amount, so that a spreadsheet can calculate with it. A range stays whole."""
    if not isinstance(value, dict) or "amount" not in value or value.get("max") is not None:
        return value, None
    return value["amount"], "/".join(filter(None, map(value.get, ("currency", "unit", "per")))) or None
