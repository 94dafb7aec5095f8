"""Ranges of days, whose ends state what they share only once: "24-26 July 2026", 2026年7月24日〜26日."""

import re
from collections.abc import Callable
from datetime import date

from gleanery.values.dates import absolute
from gleanery.values.dates.counted import CountedDate
from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.model import Format, Reading

_DAY = len("2024-03-07")
_REACH = 45  # characters from one end to the far side of the other
_NUMBER = rf"(?<![0-9:#/.,-])(?P<day>[0-9]{{1,2}}){absolute.ORDINAL}"
_NAME = rf"(?P<name>{absolute.WORD.pattern})\.?"
_STARTS = (
    re.compile(rf"{_NUMBER}(?: of | de | )?{_NAME} ?$"),
    re.compile(rf"{_NAME} {_NUMBER} ?$"),
    re.compile(r"(?<![0-9.])(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{1,2})\. ?$"),
)
_BARE_START = re.compile(rf"{_NUMBER} ?$")
_WORD_BEFORE = re.compile(r"[^\W\d]+ $")
_INNER_END = re.compile(r"[^\W\d]+\.? [0-9]{1,2}(?:st|nd|rd|th)? ?(?:-|to) ?([0-9]{1,2})(?![0-9])")
_BARE_END = re.compile(r" ?([0-9]{1,2}) ?[日일]")
_DASH_AND_DAY = re.compile(r" ?([0-9]{1,2})(?:st|nd|rd|th)?(?=$|[,;)|])")
_ASIDE = re.compile(r" ?\([^()]{1,8}\)")


def end_of_range(text: str, found: Reading, format: Format, find: Callable[[str, Format], Reading | None]) -> Reading:
    """If `found` is one end of a range, give the end that the format asks for. `find` reads a single date."""
    if len(str(found.value)) < _DAY:
        return found
    words, lower, day = glossary_of(format.language), text.lower(), date.fromisoformat(str(found.value)[:_DAY])
    if format.wants_end:
        return _last_day(lower, found, day, format, find) or found
    return _first_day(lower, found, day, words) or found


def _first_day(text: str, found: Reading, last: date, words: Glossary) -> Reading | None:
    weekday = words.weekdays.before(text, found.start, gap=" .,")
    if not (mark := words.between_days.before(text, weekday.start if weekday else found.start)):
        return None
    since = max(0, mark.start - _REACH)
    for match in filter(None, (pattern.search(text, since, mark.start) for pattern in _STARTS)):
        parts = match.groupdict()
        if month := int(parts.get("month") or words.months.get(parts.get("name") or "", 0)):
            first = absolute.iso_date(last.year - (month > last.month), month, match["day"])
            return _like(found, first, match.start(), found.end) if first and first < last.isoformat() else None
    bare = _BARE_START.search(text, since, mark.start)
    if not bare or int(bare["day"]) >= last.day:
        return None
    # In "Part 2 - 14 March", the number belongs to its word.
    is_anothers = text[mark.start - 1 : mark.end] == " -" and _WORD_BEFORE.search(text, since, bare.start())
    if is_anothers and not words.weekdays.before(text, bare.start()):
        return None
    return _like(found, absolute.iso_date(last.year, last.month, bare["day"]), bare.start(), found.end)


def _last_day(
    text: str, found: Reading, first: date, format: Format, find: Callable[[str, Format], Reading | None]
) -> Reading | None:
    if inner := _INNER_END.match(text, found.start, found.end):
        return _in_same_month(found, first, inner)
    words, aside = glossary_of(format.language), _ASIDE.match(text, found.end)
    if not (mark := words.between_days.after(text, aside.end() if aside else found.end)):
        return None
    if bare := _BARE_END.match(text, mark.end) or _DASH_AND_DAY.match(text, mark.end):
        return _in_same_month(found, first, bare)
    rest = text[mark.end : mark.end + _REACH]
    # Without its year, the last day is the next such day after the first.
    middle = date.fromordinal(first.toordinal() + 182)
    other = find(rest, format._replace(dated=middle, period="near"))
    if not other or str(other.value) < first.isoformat():
        return None
    lead = rest[: other.start].strip(" .,")
    if lead and not words.weekdays.after(lead, 0):
        return None
    return _like(found, str(other.value), found.start, mark.end + other.end)


def _in_same_month(found: Reading, first: date, day: re.Match[str]) -> Reading | None:
    last = absolute.iso_date(first.year, first.month, day[1]) if int(day[1]) > first.day else None
    return _like(found, last, found.start, max(found.end, day.end()))


def _like(found: Reading, value: str | None, start: int, end: int) -> Reading | None:
    """The other end's year is as sure as this one's."""
    if not value:
        return None
    return Reading(CountedDate(value) if isinstance(found.value, CountedDate) else value, start, end, found.marked)
