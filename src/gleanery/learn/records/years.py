"""An archive states the year or the month once, in a heading, and each record has only the rest of its date."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.sample import find_value
from gleanery.values import Format, Reading
from gleanery.values.dates import Counted

_LONGEST_DAY, _LONGEST_PERIOD, _LONGEST_WEEKDAY = 20, 16, 6  # characters
_MOST = 0.8
_JOINTS = ((False, " "), (True, ""), (False, "/"), (True, "-"), (True, "."), (True, "/"))
"""Whether the heading comes first, and what stands between the two."""


def dates_under_headings(columns: Sequence[Column], inherited: Sequence[Column], language: str) -> Iterator[Column]:
    """Yield each column of days joined to the column of their periods. It is the days' `trimmed`."""
    format = Format(language)

    def share_of(texts: list[str], *, with_day: bool) -> float:
        dates = (date for text in texts if (date := find_value("date", text, format)) and _is_most(date, text))
        stated = [str(date.value) for date in dates if not isinstance(date.value, Counted)]
        return sum((len(date) >= len("2024-03-07")) == with_day for date in stated) / len(texts)

    periods = [it for it in inherited if _is_short(it, _LONGEST_PERIOD) and share_of(it.texts, with_day=False) == 1]
    for period in periods[:1]:
        for days in (it for it in columns if _is_short(it, _LONGEST_DAY) and it.first.box and not it.trimmed):
            if not days.cells.keys() <= period.cells.keys() or share_of(days.texts, with_day=True):
                continue
            joined = (_joined(days, period, *joint) for joint in _JOINTS)
            whole = next((it for it in joined if it.locators and share_of(it.texts, with_day=True) >= _MOST), None)
            if whole and not all(text.isdigit() for text in days.texts):  # a bare number may be any count
                days.trimmed = whole
            yield from filter(None, [whole])


def _is_most(date: Reading, text: str) -> bool:
    return len(text) - (date.end - date.start) <= _LONGEST_WEEKDAY


def _is_short(column: Column, length: int) -> bool:
    is_whole = column.first.source == CellSource.NODE and not (column.is_list or column.locators[0].pattern)
    return is_whole and all(len(text) <= length and any(map(str.isdigit, text)) for text in column.texts)


def _joined(days: Column, period: Column, is_first: bool, joint: str) -> Column:
    order = -1 if is_first else 1
    cells = {
        at: [replace(day, text=joint.join([day.text, period.cells[at][0].text][::order]).replace("\n", " "))]
        for at, (day,) in days.cells.items()
    }

    def xpath_for(day: str) -> str:
        first, second = (day, period.locators[0].xpath)[::order]
        return f"concat(normalize-space({first}), '{joint}', normalize-space({second}))"

    return Column(cells, [way._replace(xpath=xpath_for(way.xpath)) for way in days.locators if way.xpath])
