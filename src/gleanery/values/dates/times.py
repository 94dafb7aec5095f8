"""Times of day, on the 24-hour clock."""

import re
from functools import cache

from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.lexicon import Word
from gleanery.values.model import Format, Reading

_HOUR = re.compile(r"(?<![0-9])(?<![0-9][:.,/])[0-9]{1,2}(?![0-9])")
_AFTER_HOUR = re.compile(r"([:.])([0-5][0-9])(?::([0-5][0-9]))?(?![0-9]|[.:/][0-9])")
_MINUTES = re.compile(r" ?([0-5]?[0-9]) ?(?=分|phút)|([0-5][0-9])(?![0-9:./])")
_END_OF_RANGE = re.compile(r" ?(?:-|~|to) ?([0-9]{1,2})(?:[:.][0-5][0-9])?")
_NEXT_NUMBER = re.compile(r" ?[0-9]")
_LONGEST_WITH_NAME = 30


def find_time(text: str, format: Format) -> Reading | None:
    """Find the first time of day. Of a range, that is its start."""
    lower, words = text.lower(), glossary_of(format.language)
    found = (reading for hour in _HOUR.finditer(lower) if (reading := _time_at(lower, hour, words)))
    if reading := next(found, None):
        return reading
    names = words.lexicon("clock.names").within(lower) if len(text) <= _LONGEST_WITH_NAME else ()
    return next((Reading(f"{name.meaning:02}:00", name.start, name.end, False) for name in names), None)


@cache
def clock_pattern(language: str) -> str:
    """Return a regular expression, for a recipe, that matches the usual ways of writing a time in this language."""
    own = glossary_of(language).table.get("clock", {}).get("pattern")
    return r"(?<![\d:：])\d\d?(?:[:：]\d\d(?![\d:])(?: ?[APap]\.?[Mm]\b)?| ?[APap]\.?[Mm]\b" + (
        f"|{own})" if own else ")"
    )


def _time_at(text: str, digits: re.Match[str], words: Glossary) -> Reading | None:
    (start, end), hour, minute, second = digits.span(), int(digits[0]), 0, None
    if rest := _AFTER_HOUR.match(text, end):
        end, minute, second = rest.end(), int(rest[2]), rest[3]
    mark, unit = words.lexicon("clock.marks").after(text, end), words.times.after(text, end)
    if unit and unit.end > (mark.end if mark else 0) and len(text[unit.start : unit.end]) > 1:
        return None  # a length of time
    if mark:
        end = mark.end
        if not rest and (minutes := _MINUTES.match(text, end)):
            minute, end = int(minutes[1] or minutes[2]), minutes.end()
            end = unit.end if (unit := words.times.after(text, end)) else end
        elif not rest and (half := words.lexicon("half").after(text, end)):
            minute, end = 30, half.end
        elif not rest and unit and _NEXT_NUMBER.match(text, end):
            return None  # 2h 30m
    if period := _period_after(text, end, words):
        end = period.end
    elif (rest or mark) and (period := words.lexicon("clock.before").before(text, start)):
        start = period.start
    is_past_noon = period.meaning == "pm" if period else _is_past_noon_in_range(text, end, hour, words)
    if is_past_noon is not None and hour <= 12:
        hour = hour % 12 + 12 * is_past_noon
    is_time = is_past_noon is not None or mark or (rest and rest[1] == ":") or _ends_with_mark(text, end, words)
    if not is_time or hour > words.table.get("clock", {}).get("last_hour", 24):
        return None
    seconds = f":{second}" if second and second != "00" else ""
    may_be_length = unit is not None and mark is not None and end == mark.end  # 2h
    return Reading(f"{hour % 24:02}:{minute:02}{seconds}", start, end, not may_be_length)


def _period_after(text: str, at: int, words: Glossary) -> Word[str] | None:
    """Find "am" or "pm", unless it is a preposition of the page's language: `12:30 am Bahnhof`."""
    period = words.lexicon("clock.after").after(text, at)
    return None if period and text[period.start : period.end] in words.table.get("prepositions", ()) else period


def _is_past_noon_in_range(text: str, end: int, hour: int, words: Glossary) -> bool | None:
    """In `9-11am` and `11-1pm`, the end says which half of the day the start is in."""
    until = _END_OF_RANGE.match(text, end)
    if hour > 12 or not until or not (period := _period_after(text, until.end(), words)):
        return None
    return bool(period.meaning == "pm") != (hour % 12 > int(until[1]) % 12)


def _ends_with_mark(text: str, end: int, words: Glossary) -> bool:
    """In `18.30-20.00 Uhr`, only the end shows that these are times."""
    until = _END_OF_RANGE.match(text, end)
    return bool(until and words.lexicon("clock.marks").after(text, until.end()))
