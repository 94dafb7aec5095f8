"""What goes into the record tables, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from gleanery.recipe import Record


@dataclass(frozen=True, slots=True)
class PageRecords:
    """All that one page says now. It replaces what the page said before."""

    site: str
    url: str
    records: Sequence[Record]
    seen_at: datetime
    path: str = ""
    """For the page behind a `follow` field, that field's dotted path. `url` is then the link as the record has it."""
    same_as: str | None = None
    """The address of another page that shows this very record."""
    is_list: bool = False
    """The page lists these records, and is the own page of none."""


@dataclass(frozen=True, slots=True)
class MissingKey:
    table: str
    key: tuple[str, ...]
    page: str

    def __str__(self) -> str:
        key = " or ".join(self.key)
        return f'{self.page}: a record of "{self.table}" has no {key}, so it was stored apart and matched to no other.'


@dataclass(slots=True, kw_only=True)
class StoredRecord(Record):
    id: int
    site: str
    first_seen: datetime
    last_seen: datetime
    group: int | None = None
    """Shared by likely duplicates."""

    def as_dict(self, *, exact: bool = False) -> dict[str, Any]:
        """With no times, so that it stays the same for as long as the site does."""
        return Record.as_dict(self, exact=exact) | {"site": self.site, "group": self.group}
