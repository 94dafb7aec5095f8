"""Dates and years that are counted from when a page was fetched, and so may differ a little at the next visit."""

from datetime import date, timedelta
from typing import Any, Self

_DAYS_BY_LENGTH = {len("2024"): 366, len("2024-03"): 31}


class Counted:
    """`slack` is by how many days the value may be off. It is None for a day whose year alone is unsure."""

    slack: int | None

    def allows(self, known: str | int) -> bool:
        """Whether this may be the same date as one that was read earlier."""
        if self.slack is None:
            return str(known)[4:] == str(self)[4:]
        (first, last), (known_first, known_last) = _span(str(self)), _span(str(known))
        slack = timedelta(self.slack)
        return first - slack <= known_last and known_first <= last + slack

    @property
    def steady_part(self) -> str | None:
        """What is the same at every visit."""
        return str(self)[5:] if self.slack is None else None


class CountedDate(Counted, str):
    def __new__(cls, value: Any, slack: int | None = None) -> Self:
        counted = super().__new__(cls, value)
        counted.slack = slack
        return counted


class CountedYear(Counted, int):
    def __new__(cls, value: Any, slack: int | None = None) -> Self:
        counted = super().__new__(cls, value)
        counted.slack = slack
        return counted


def counted(value: str | int, slack: int | None) -> Counted:
    return CountedDate(value, slack) if isinstance(value, str) else CountedYear(value, slack)


def _span(iso: str) -> tuple[date, date]:
    """Return the first and last day of a year, a month or a day."""
    first = date.fromisoformat(iso[:10] + "-01-01"[len(iso) - 4 :])
    following = first + timedelta(_DAYS_BY_LENGTH.get(len(iso), 1))
    return first, (following.replace(day=1) if len(iso) in _DAYS_BY_LENGTH else following) - timedelta(1)
