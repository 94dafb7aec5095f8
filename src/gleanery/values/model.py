"""What goes into reading a value, and what comes out."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal, NamedTuple

Value = str | int | Decimal | bool | dict[str, Any]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]
Period = Literal["near", "past", "any"]


class Format(NamedTuple):
    """How one site writes one field. It settles only what a text leaves open."""

    language: str = "en"
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    currency: str | None = None
    unit: str | None = None
    """The unit of a bare number: `sqft` for an area, `minute` for a duration, `万` for money."""
    now: datetime | None = None
    """When the text was fetched, if that is not just now. "3 days ago" is counted from then."""
    period: Period = "near"
    """When the field's dates lie, which settles the year of "March 7": near now, in the `past`, or at `any` time."""
    dated: date | None = None
    """The time that the page is about, if its URL tells. "March 7" is then near that, and not near now."""
    wants_end: bool = False
    """Of a range of days, the last is read."""


class Reading(NamedTuple):
    """A value, and where in the text it stands."""

    value: Value
    start: int
    end: int
    marked: bool
    """The text itself shows the type (a currency, a unit, a month's name), and is not just any number or string."""
