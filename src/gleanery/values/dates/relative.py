"""Dates that a page gives from where it stands in time: "3 days ago", "March 7", 築15年."""

import math
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cache

from gleanery.values import locales
from gleanery.values.dates import absolute
from gleanery.values.dates.counted import CountedDate, CountedYear
from gleanery.values.dates.ranges import end_of_range
from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.lexicon import Lexicon, is_within_word
from gleanery.values.model import Format, Period, Reading
from gleanery.values.numerals import DIGIT

_LONGEST = 80
_LONGEST_WITH_NAME = 30
_MAX_COUNT = 400
_ANY_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_COUNT = re.compile(r"(?<![0-9.,])[0-9]{1,3}(?![0-9])|[^\W\d]+(?= )")
_SPAN_OF_YEARS = re.compile(
    r" ?[-~] ?(?:(?P<year>[12][0-9]{3})(?![0-9])|(?![0-9]| [0-9]))"
)  # or one that is still open
_NO_YEAR = re.compile(r"\.?,? 000[01]\b")  # as a site's generator writes a date that is not set
_DAY_AFTER = re.compile(r"\.? ([0-9]{1,2})(?:st|nd|rd|th)?(?![0-9:a-z]|[.,][0-9])")
_WITH_WEEKDAY = re.compile(r"(?<![0-9./])([0-9]{1,2})[/.]([0-9]{1,2})(?![0-9]|[./][0-9])")
_MORE_WORDS = re.compile(r"(?: |')?[^\W\d]+(?![^\d]{0,5}\d)")  # "today only", but not "today at 5"
_DATE_IN_PATH = re.compile(r"(?<!/)/(20[0-9]{2})(?:[/-](0[1-9]|1[0-2])(?![0-9])|/)")
_DAYS = {"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}
_PRECISION = {"month": len("2024-03"), "year": len("2024")}


def find_date(text: str, format: Format) -> Reading | None:
    """Find the date that the text states, or else the one that it means at the time `format.now`."""
    found = _single_date(text, format)
    return end_of_range(text, found, format, _single_date) if found else None


def _single_date(text: str, format: Format) -> Reading | None:
    return absolute.find_date(text, format) or _counted(text, format)


def find_year(text: str, format: Format) -> Reading | None:
    if found := absolute.find_year(text, format):
        span = _SPAN_OF_YEARS.match(text, found.end) if format.wants_end else None
        if span and span["year"]:
            return Reading(int(span["year"]), *span.span("year"), found.marked)
        return None if span else found
    found = _counted(text, format)
    if not found or not isinstance(year := found.value, CountedDate) or len(year) > len("2024"):
        return None  # "3 days ago" is no answer to "which year?"
    return found._replace(value=CountedYear(year, year.slack))


@cache
def period_of(field_name: str) -> Period:
    """Tell from a field's name when its dates lie."""
    periods = glossary_of(None).lexicon("periods")
    period: Period = next((word.meaning for word in periods.within(words_apart(field_name))), "near")
    return period


@cache
def names_an_end(field_name: str) -> bool:
    """Tell from a field's name whether it wants the last day of a range."""
    return any(glossary_of(None).lexicon("ends").within(words_apart(field_name)))


def date_in(url: str, period: Period, now: datetime | None) -> date | None:
    """Give the middle of the month or year that a URL is filed under, as `/2024/03/` and `/2024/talks` are."""
    found = _DATE_IN_PATH.search(url.partition("?")[0])
    # A year alone may be a car's or a film's, which says nothing of when its page was posted.
    if not found or int(found[1]) > (now or datetime.now(UTC)).year + 1 or (period == "past" and not found[2]):
        return None
    return date(int(found[1]), int(found[2]), 15) if found[2] else date(int(found[1]), 7, 2)


def words_apart(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _counted(text: str, format: Format) -> Reading | None:
    if len(text) > _LONGEST or _ANY_YEAR.search(text):
        return None
    lower, words, now = text.lower(), glossary_of(format.language), format.now or datetime.now(UTC)
    if offset := next(_offsets(lower, words, now), None):
        return offset
    for reading in _without_year(lower, format, now.date()) if format.period != "any" else ():
        timed = absolute.with_clock(lower, reading)
        return timed._replace(value=CountedDate(timed.value, None), marked=reading.marked)
    for name in words.lexicon("days").within(lower) if len(text) <= _LONGEST_WITH_NAME else ():
        if not _MORE_WORDS.match(lower, name.end):
            day = now.date() + timedelta(name.meaning)
            return Reading(CountedDate(day.isoformat(), 1), name.start, name.end, False)
    return None


def _offsets(text: str, words: Glossary, now: datetime) -> Iterator[Reading]:
    """The date is as precise as the unit: "2 months ago" is a month."""
    endings, numbers = _phrases(words.language), _number_words(words)
    for number in _COUNT.finditer(text):
        count = int(number[0]) if number[0].isdecimal() else numbers.get(number[0])
        if count is None or count > _MAX_COUNT or not (ending := endings.after(text, number.end())):
            continue
        lead = text[: number.start()].rstrip()
        opening = max((each for each in ending.meaning if _ends_with_words(lead, each)), key=len, default=None)
        if opening is None or _ends_with_length(lead, words):
            continue
        (unit, sign), start = ending.meaning[opening], len(lead) - len(opening) if opening else number.start()
        if unit in _PRECISION:
            year, month = divmod(12 * now.year + now.month - 1 + sign * count * (12 if unit == "year" else 1), 12)
            day = date(year, month + 1, 1)
        else:
            day = (now + timedelta(sign * count * _DAYS[unit])).date()
        value = day.isoformat()[: _PRECISION.get(unit)]
        yield Reading(
            CountedDate(value, math.ceil(_DAYS[unit])), start, ending.end, 2 * (ending.end - start) >= len(text)
        )


def _ends_with_length(text: str, words: Glossary) -> bool:
    """In "1 year 2 months ago", the last part alone would mislead."""
    unit = words.times.before(text, len(text), gap=" ,")
    return unit is not None and text[: unit.start].rstrip()[-1:].isdecimal()


def _ends_with_words(text: str, words: str) -> bool:
    return text.endswith(words) and not is_within_word(text, len(text) - len(words))


@cache
def _number_words(words: Glossary) -> dict[str, int]:
    return words.meanings("numbers") | dict.fromkeys(words.meanings("articles"), 1)


@cache
def _phrases(language: str) -> Lexicon[dict[str, tuple[str, int]]]:
    """By what follows the count, and then by what stands before it: the unit, and -1 for the past or 1."""
    words = glossary_of(language)
    phrases = locales.relative_times(language) | locales.relative_times("en")
    for phrase in words.meanings("past"):
        phrases |= {phrase.replace("{unit}", word): (unit, -1) for word, unit in words.times.meanings.items()}
    endings: dict[str, dict[str, tuple[str, int]]] = {}
    for phrase, meaning in phrases.items():
        opening, _, ending = map(str.strip, phrase.partition("{0}"))
        for spelling in {ending, ending.replace(" ", "")} - {""}:
            endings.setdefault(spelling, {})[opening] = meaning
    return Lexicon(endings)


def _without_year(text: str, format: Format, today: date) -> Iterator[Reading]:
    """Take the year that puts the day nearest to the page's date, or else to today. A weekday beside it must fit."""
    near = format.dated or today
    for month, day, start, end in _days_of_year(text, format):
        if _NO_YEAR.match(text, end):
            continue
        weekday = _weekday_beside(text, start, end, format.language)
        isos = (absolute.iso_date(near.year + step, month, day) for step in (-1, 0, 1))
        dates = [date.fromisoformat(iso) for iso in isos if iso]
        if weekday is not None:
            dates = [each for each in dates if each.weekday() == weekday]
        elif format.period == "past":  # the site's day may be ahead of ours
            dates = [each for each in dates if each <= today + timedelta(1)]
        if dates:
            nearest = min(dates, key=lambda each: abs(each - near))
            yield Reading(nearest.isoformat(), start, end, weekday is not None)


def _days_of_year(text: str, format: Format) -> Iterator[tuple[int, str, int, int]]:
    """Yield each month and day, with their span."""
    if not DIGIT.search(text):
        return
    words = glossary_of(format.language)
    for name in absolute.WORD.finditer(text):
        if month := words.months.get(name[0]):
            if day := absolute.DAY_BEFORE.search(text, max(name.start() - 10, 0), name.start()):
                yield month, day[1], day.start(), name.end()
            elif day := _DAY_AFTER.match(text, name.end()):
                yield month, day[1], name.start(), day.end()
    for pattern in words.lexicon("days_of_year").meanings:
        for match in re.finditer(pattern, text):
            yield int(match["month"]), match["day"], *match.span()
    for match in _WITH_WEEKDAY.finditer(text):
        if _weekday_beside(text, *match.span(), format.language) is not None:
            is_day_first = (format.date_order or locales.date_order(format.language)) == "dmy"
            yield int(match[1 + is_day_first]), match[2 - is_day_first], *match.span()


def _weekday_beside(text: str, start: int, end: int, language: str) -> int | None:
    weekdays = glossary_of(language).weekdays
    after = len(text) - len(text[end:].lstrip(" .,(["))
    found = weekdays.before(text, start, gap=" .,") or weekdays.after(text, after)
    return found.meaning if found else None
