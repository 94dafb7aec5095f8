"""Dates that state their year, in ISO 8601 and as precise as the text is; and years."""

import datetime
import re
from collections.abc import Iterator

from gleanery.values import locales
from gleanery.values.currencies import has_currency
from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.lexicon import is_letter
from gleanery.values.model import DateOrder, Format, Reading
from gleanery.values.numerals import DIGIT

NUMERIC = re.compile(r"(?<![0-9])(?<![0-9][./-])([0-9]{1,4})([./-]) ?([0-9]{1,2})\2 ?([0-9]{1,4})(?![0-9]|\2[0-9])")
_YEARS = range(1000, 2200)
_YEAR = re.compile(r"(?<![0-9])(?<![0-9][.,])[12][0-9]{3}(?![0-9]|[.,][0-9]{3})")
_YEAR_MONTH = re.compile(
    r"(?<![0-9./-])(?:(?P<year>(?:19|20)[0-9]{2})[./-](?P<month>[0-9]{1,2})"
    r"|(?P<month2>[0-9]{1,2}) ?[./-] ?(?P<year2>(?:19|20)[0-9]{2}))(?![0-9]|[./-][0-9])"
)
# A calendar's leaf has the day or the year on a line of its own.
_IN_TWO_PARTS = re.compile(
    r"(?P<d>[0-9]{1,2})\s(?P<m>[0-9]{1,2})[./-](?P<y>20[0-9]{2})"
    r"|(?P<y2>20[0-9]{2})\s(?P<m2>[0-9]{1,2})[./](?P<d2>[0-9]{1,2})"
)
_COMPACT = re.compile(r" *((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])? *")
# The vowel signs of Thai and the Indic scripts are no letters to `re`.
WORD = re.compile(r"[\u0e01-\u0e4e]++(?:\.[\u0e01-\u0e4e]\b)?|[\u0900-\u0dff]{2,}+|[^\W\d_]{3,}+")
ORDINAL = r"(?:st|nd|rd|th|er|º|°|\.)?"
DAY_BEFORE = re.compile(rf"(?<![0-9:])([0-9]{{1,2}}){ORDINAL}(?: of | de |[ /-]?)$")
_YEAR_BEFORE = re.compile(r"(?<![0-9])([0-9]{4})[., -]{1,2}$")
_DAY_YEAR_AFTER = re.compile(
    rf"\.?[ /-]?([0-9]{{1,2}}){ORDINAL}(?: ?(?:-|to) ?[0-9]{{1,2}}{ORDINAL}(?=[, ]))?"
    r"(?: ?, ?|[ /-])([0-9]{4})(?![0-9])"
)
_DAY_CLOCK_YEAR_AFTER = re.compile(r" {1,2}([0-9]{1,2}) [0-9:]{8}(?: [a-z]{3,4}| [+-][0-9]{4})? ([0-9]{4})(?![0-9])")
_YEAR_AFTER = re.compile(r"\.?(?: del? | of | ?, ?|[ /-]?)([0-9]{4})(?![0-9])")
_SHORT_YEAR_AFTER = re.compile(r"(?:[/-]|,? '|\.? (?=[0-9]{2} *$))([0-9]{2})(?![0-9:])")
_DAY_AFTER = re.compile(r"\.?[ -]([0-9]{1,2})(?![0-9:])")
_CLOCK = re.compile(
    r"(?:t|(?: ?\(\w{1,3}\))?,? ?(?:at |um |lúc |- |\| |@ )?)"
    r"([0-9]{1,2})[:時]([0-9]{2})分?(?::([0-9]{2})(?:\.[0-9]{1,9})?)?"
    r"(?![0-9])(?: ?([ap])\.?m\b\.?)?(?: ?(z|utc|gmt)\b(?![+-][0-9]))?"
    r"(?:(?: ?(?:utc|gmt)| (?=[+-][0-9]{4}))?([+-])([01][0-9]):?(00|30|45)(?![0-9]))?"
)
_ERA_DATE = re.compile(
    r" ?(?:年(?: ?\([^()]{1,8}\))?(?: ?([0-9]{1,2}) ?月(?: ?([0-9]{1,2}) ?日)?)?|[./]([0-9]{1,2})(?:[./]([0-9]{1,2}))?)"
)
_ERA_YEAR = re.compile(r"(?<![0-9])[0-9]{1,2}(?![0-9])|元")
_LONGEST_ERA = 64
# A year of two digits is the latest such year before this one.
_CENTURY_ENDS = 2050


def find_date(text: str, format: Format) -> Reading | None:
    """The first date that has a month, or else a year."""
    words = glossary_of(format.language)
    lower = (text := _in_common_era(text, words)).lower()
    if not DIGIT.search(text):
        return next(_with_era(lower, words), None)
    candidates = (
        _numeric(lower, format),
        _with_month_name(lower, words),
        _from_tables(lower, words),
        _with_era(lower, words),
    )
    found = [reading for readings in candidates if (reading := next(readings, None))]
    if found:
        with_month = [reading for reading in found if "-" in str(reading.value)]
        return with_clock(lower, min(with_month or found, key=lambda reading: reading.start))
    if compact := _compact(text):
        return compact
    if (parts := _IN_TWO_PARTS.fullmatch(lower)) and (date := iso_date(*(parts[n] or parts[f"{n}2"] for n in "ymd"))):
        return Reading(date, 0, len(text), False)
    for match in _YEAR_MONTH.finditer(lower):
        if date := iso_date(match["year"] or match["year2"], match["month"] or match["month2"]):
            return Reading(date, *match.span(), "." not in match[0])
    if NUMERIC.search(lower) or any(word in words.months for word in WORD.findall(lower)):
        return None  # An impossible date is not its year.
    year = _plain_year(text, lower, words)
    return year._replace(value=str(year.value), marked=False) if year else None


def find_year(text: str, format: Format) -> Reading | None:
    words = glossary_of(format.language)
    lower = (text := _in_common_era(text, words)).lower()
    era = next(_with_era(lower, words), None)
    if not DIGIT.search(text):
        plain = None
    elif not (plain := _plain_year(text, lower, words)):
        plain = next(_numeric(lower, format), None) or _compact(text)
    found = min(filter(None, (era, plain)), key=lambda reading: reading.start, default=None)
    return found._replace(value=int(str(found.value)[:4])) if found else None


def _in_common_era(text: str, words: Glossary) -> str:
    """Rewrite the years of a calendar that is centuries ahead, as the Buddhist one is."""
    if not (ahead := words.table.get("years_ahead")):
        return text
    return _YEAR.sub(lambda year: year[0] if int(year[0]) in _YEARS else str(int(year[0]) - ahead), text)


def _compact(text: str) -> Reading | None:
    match = _COMPACT.fullmatch(text)
    date = iso_date(*match.groups()) if match else None
    return Reading(date, match.start(1), len(text.rstrip()), False) if match and date else None


def _plain_year(text: str, lower: str, words: Glossary) -> Reading | None:
    first = None
    for match in _YEAR.finditer(lower):
        start, end = match.span()
        if int(match[0]) not in _YEARS:
            continue
        if suffix := words.lexicon("year_suffixes").after(lower, end):
            return Reading(int(match[0]), start, suffix.end, True)
        if words.lexicon("year_cues").before(lower, start, gap=" :"):
            return Reading(int(match[0]), start, end, True)
        if lower[start - 1 : start] == "(" and lower[end : end + 1] == ")":
            return first if first and first.end >= start - 2 else Reading(int(match[0]), start, end, True)
        is_amount = has_currency(text, start, end, words.language) or words.other_units.after(lower, end)
        if not first and not is_amount and not is_letter(lower, start - 1):
            first = Reading(int(match[0]), start, end, False)
    return first


def iso_date(year: str | int, month: str | int | None = None, day: str | None = None) -> str | None:
    if isinstance(year, str) and len(year) == 2:
        year = _CENTURY_ENDS - 1 - (_CENTURY_ENDS - 1 - int(year)) % 100
    try:
        date = datetime.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return None
    return date.isoformat()[: 10 if day else 7 if month else 4] if date.year in _YEARS else None


def numeric_date(match: re.Match[str], order: DateOrder) -> str | None:
    """A match of NUMERIC as a date, if it is one in this order."""
    parts = dict(zip(order, (match[1], match[3], match[4]), strict=True))
    fits = len(parts["y"]) in (2, 4) and len(parts["m"]) <= 2 and len(parts["d"]) <= 2
    return iso_date(parts["y"], parts["m"], parts["d"]) if fits else None


def _numeric(text: str, format: Format) -> Iterator[Reading]:
    for match in NUMERIC.finditer(text):
        usual = locales.date_order(format.language)
        # Those who put the month first do not write dates with points.
        first = format.date_order or ("dmy" if usual == "mdy" and match[2] == "." else usual)
        orders: tuple[DateOrder, ...] = (first, "dmy", "mdy", "ymd") if len(match[1]) > 1 else (first, "dmy", "mdy")
        if date := next(filter(None, (numeric_date(match, order) for order in orders)), None):
            like_version = match[2] == "." and len(match[0]) < 8
            yield Reading(date, *match.span(), not like_version)


def _with_month_name(text: str, words: Glossary) -> Iterator[Reading]:
    for name in WORD.finditer(text):
        if not (month := words.months.get(name[0])):
            continue
        start, end = name.span()
        day = DAY_BEFORE.search(text, max(start - 10, 0), start)
        date = None
        if after := _DAY_YEAR_AFTER.match(text, end) or _DAY_CLOCK_YEAR_AFTER.match(text, end):
            date = iso_date(after[2], month, after[1])
        elif day and (after := _YEAR_AFTER.match(text, end) or _SHORT_YEAR_AFTER.match(text, end)):
            date, start = iso_date(after[1], month, day[1]), day.start()
        elif after := _YEAR_AFTER.match(text, end):
            date = iso_date(after[1], month)
        elif (year := _YEAR_BEFORE.search(text, max(start - 8, 0), start)) and (after := _DAY_AFTER.match(text, end)):
            date, start = iso_date(year[1], month, after[1]), year.start()
        if date and after:
            yield Reading(date, start, after.end(), True)


def _from_tables(text: str, words: Glossary) -> Iterator[Reading]:
    for pattern in words.dates:
        for match in pattern.finditer(text):
            if date := iso_date(match["year"], match["month"], match["day"]):
                yield Reading(date, *match.span(), True)


def _with_era(text: str, words: Glossary) -> Iterator[Reading]:
    if text.isascii() and "eras" not in words.table:
        return
    for number in _ERA_YEAR.finditer(text):
        era = words.lexicon("eras").before(text, number.start(), gap=" .")
        count = 1 if number[0] == "元" else int(number[0])
        if not era or not 0 < count <= _LONGEST_ERA:
            continue
        rest = _ERA_DATE.match(text, number.end())
        if rest and (date := iso_date(era.meaning + count, rest[1] or rest[3], rest[2] or rest[4])):
            yield Reading(date, era.start, rest.end(), True)
        elif era.end - era.start > 1 or text[number.end() :].strip() in ("", "築"):
            yield Reading(str(era.meaning + count), era.start, number.end(), era.end - era.start > 1)


def with_clock(text: str, date: Reading) -> Reading:
    clock = _CLOCK.match(text, date.end) if len(str(date.value)) == len("2000-01-01") else None
    if not clock:
        return date
    hour, minute, second, half, utc, sign, zone_hours, zone_minutes = clock.groups()
    hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    if hours > 23 or int(minute) > 59 or int(second or 0) > 59:
        return date
    # In 10:00-12:00 the second time is no zone.
    is_zone = sign and (second or sign == "+" or text[date.end] == "t")
    zone = f"{sign}{zone_hours}:{zone_minutes}" if is_zone else "Z" if utc else ""
    return Reading(
        f"{date.value}T{hours:02}:{minute}{f':{second}' if second else ''}{zone}", date.start, clock.end(), True
    )
