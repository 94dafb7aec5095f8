"""Reading a project's history of records. It works while a harvest runs."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import get_args

from sqlalchemy import Connection

from gleanery.errors import InputError, likely_fix
from gleanery.project.location import database_of
from gleanery.project.schedule import interval_of
from gleanery.store.history.changes import Change, Kind, read_changes
from gleanery.store.records import stored_schemas
from gleanery.store.sites import all_sites


def changes(
    project: str | Path = ".",
    *,
    db: str | None = None,
    since: str | date | timedelta | None = None,
    site: str | None = None,
    kind: Kind | None = None,
    field: str | None = None,
) -> Iterator[Change]:
    """The oldest first. `since` is a date or a time, in local time unless it has a zone, or a span such as `7d`.

    With `field`, only the records in which that field changed, and of each only that difference.
    """
    if kind is not None and kind not in get_args(Kind):
        raise InputError(f'"{kind}" is not a kind of change. {likely_fix(kind, get_args(Kind))}')
    start = None if since is None else _moment(since)
    with database_of(project, db) as database, database.snapshot() as connection:
        if site and site not in (names := all_sites(connection)):
            raise InputError(f'The project has no site "{site}". It has: {", ".join(names)}.')
        if field is not None:
            _check_field(connection, field)
        for change in read_changes(connection, site, start):
            differences = [difference for difference in change.fields if field in (None, difference.field)]
            if kind in (None, change.kind) and (differences or field is None):
                yield replace(change, fields=differences)


def _check_field(connection: Connection, field: str) -> None:
    names = [name for schema in stored_schemas(connection).values() for name in schema.fields]
    if field not in names:
        raise InputError(f'The records have no field "{field}" at their top level. {likely_fix(field, names)}')


def _moment(since: str | date | timedelta) -> datetime:
    if isinstance(since, timedelta):
        return datetime.now(UTC) - since
    text = since if isinstance(since, str) else since.isoformat()
    try:
        if span := interval_of(text):
            return datetime.now(UTC) - span
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(f'"{text}" is neither a span, such as 7d or 12h, nor a date, such as 2025-03-01.') from None
