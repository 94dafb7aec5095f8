"""Dates, years and times of day."""

from gleanery.values.dates.absolute import NUMERIC, numeric_date
from gleanery.values.dates.counted import Counted
from gleanery.values.dates.relative import date_in, find_date, find_year, names_an_end, period_of
from gleanery.values.dates.times import clock_pattern, find_time

__all__ = [
    "NUMERIC",
    "Counted",
    "clock_pattern",
    "date_in",
    "find_date",
    "find_time",
    "find_year",
    "names_an_end",
    "numeric_date",
    "period_of",
]
