"""Reading a project's history of records. It works while a harvest runs."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from gleanery.errors import InputError
from gleanery.pipeline.location import database_of
from gleanery.pipeline.schedule import interval_of
from gleanery.store.history import Change, read_changes
from gleanery.store.sites import all_sites


def changes(
    project: str | Path = ".", *, db: str | None = None, since: str | datetime | None = None, site: str | None = None
) -> Iterator[Change]:
    """The oldest first. `since` is a time, in local time unless it has a zone, or a span such as `7d`."""
    start = _moment(since) if isinstance(since, str) else since
    with database_of(project, db) as database, database.snapshot() as connection:
        if site and site not in (names := all_sites(connection)):
            raise InputError(f'The project has no site "{site}". It has: {", ".join(names)}.')
        yield from read_changes(connection, site, start)


def _moment(text: str) -> datetime:
    try:
        if span := interval_of(text):
            return datetime.now(UTC) - span
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(f'"{text}" is neither a span, such as 7d or 12h, nor a date, such as 2025-03-01.') from None
