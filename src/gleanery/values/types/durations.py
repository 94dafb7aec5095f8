"""Lengths of time in ISO 8601, and amounts that are given in months of rent."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from gleanery.values.currencies import currency_lexicon
from gleanery.values.folding import fold
from gleanery.values.glossary import Glossary, glossary_of
from gleanery.values.lexicon import Word, is_letter, skip_spaces
from gleanery.values.model import Format, Reading
from gleanery.values.numerals import DIGIT, NUMERAL, fraction_after, is_number, tidy, to_decimal

_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
UNITS = ("year", "month", *_SECONDS)
_PART = r"(?:([0-9]{1,9}(?:[.,][0-9]{1,9})?)%s)?"
_ISO = re.compile(r"(?<!\w)p(?=t?[0-9])%s%s%s%s(?:t%s%s%s)?(?!\w)" % tuple(_PART % letter for letter in "ymwdhms"))  # noqa: UP031
_CLOCK = re.compile(r"(?<![0-9:])([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))?(?![0-9:]| ?[ap]\.?m\b| uhr)")
_START = re.compile(rf"[½¼¾⅓⅔]|(?<![0-9/])[1-3]/[2-4](?![0-9/])|{NUMERAL.pattern}")
_MINUTES = re.compile(r"[0-5][0-9](?![0-9.,a-z])| [0-5]?[0-9](?![0-9.,]| ?[^\W\d])")
_TIMES = re.compile(r" ?(?:x|×|-|-?fache?)")
_LONGEST_WITH_WORDS = 40
_LONGEST_NUMERAL = 12
_MAX_MONTHS = 120

Parts = dict[str, Decimal]


def find_duration(text: str, format: Format) -> Reading | None:
    """Of a range such as 20-25 min, the upper end."""
    text, words = text.lower(), glossary_of(format.language)
    if not _START.search(text) and len(text) > _LONGEST_WITH_WORDS:
        return None
    if (iso := _ISO.search(text)) and any(iso.groups()):
        parts = {unit: Decimal(part.replace(",", ".")) for unit, part in zip(UNITS, iso.groups(), strict=True) if part}
        return Reading(_iso(parts), *iso.span(), True)
    if clock := _CLOCK.search(text):
        stated = words.times.after(text, clock.end())
        short = not clock[3] and (stated.meaning if stated else format.unit) == "minute" and int(clock[1]) > 0
        numbers = map(Decimal, filter(None, clock.groups()))
        parts = dict(zip(("minute", "second") if short else ("hour", "minute", "second"), numbers, strict=False))
        from_clock = Reading(_iso(parts), clock.start(), stated.end if stated else clock.end(), stated is not None)
        if stated:
            return from_clock
    for number in _numbers(text, words):
        parts, end = _parts_from(text, number, words)
        if parts:
            return _ranged(text, parts, number.start, end, words)
    if clock:
        return from_clock
    bare = text.strip()
    if format.unit in UNITS and NUMERAL.fullmatch(bare) and is_number(bare) and len(bare) <= _LONGEST_NUMERAL:
        start = text.index(bare)
        return Reading(_iso({format.unit: to_decimal(bare, format.decimal)}), start, start + len(bare), False)
    return None


def _number_at(text: str, match: re.Match[str]) -> Word[Decimal] | None:
    if fraction := fraction_after(" " + match[0], 0):
        return Word(fraction[0], *match.span())
    if len(match[0]) > _LONGEST_NUMERAL or not NUMERAL.fullmatch(match[0]) or not is_number(match[0]):
        return None
    fraction = fraction_after(text, match.end()) or (Decimal(0), match.end())
    return Word(to_decimal(match[0], None) + fraction[0], match.start(), fraction[1])


def _numbers(text: str, words: Glossary) -> Iterator[Word[Decimal]]:
    for match in _START.finditer(text):
        if not is_letter(text, match.start() - 1) and (number := _number_at(text, match)):
            yield number
    if len(text) <= _LONGEST_WITH_WORDS:
        for word in words.lexicon("numbers").within(text):
            yield Word(Decimal(word.meaning), word.start, word.end)


def _parts_from(text: str, number: Word[Decimal], words: Glossary) -> tuple[Parts, int]:
    """The run of ever smaller units that begins with the number: 1 hr 20 mins."""
    parts: Parts = {}
    end, last = number.end, -1
    following: Word[Decimal] | None = number
    while following:
        unit = words.times.after(text, following.end + text.startswith("-", following.end))
        if not unit or UNITS.index(unit.meaning) <= last or (not parts and _is_no_time(text, following, unit, words)):
            break
        parts[unit.meaning], end, last = following.meaning, unit.end, UNITS.index(unit.meaning)
        if half := words.lexicon("half").after(text, end):
            parts[unit.meaning] += Decimal("0.5")
            return parts, half.end
        at = end + text.startswith(".", end)
        joint = words.conjunctions.after(text, at)
        match = _START.match(text, skip_spaces(text, joint.end if joint else at))
        following = _number_at(text, match) if match else None
    if parts and UNITS[last] == "hour" and (minutes := _MINUTES.match(text, end)):
        return {**parts, "minute": Decimal(minutes[0])}, minutes.end()
    return parts, end


def _is_no_time(text: str, number: Word[Decimal], unit: Word[str], words: Glossary) -> bool:
    """The year 2020年, the day of 3月5日, the 1990s, 500m, 3d and $5m."""
    if unit.meaning == "year":
        return number.meaning >= 1000 or words.lexicon("eras").before(text, number.start) is not None
    if unit.meaning == "day" and text[number.start - 1 : number.start] == "月":
        return True
    if unit.end - unit.start > 1 or not text[unit.start].isascii() or unit.meaning == "hour":
        return False
    if DIGIT.match(text, skip_spaces(text, unit.end)):
        return text[unit.end].isdigit() and not DIGIT.match(text, unit.end + 1)
    alone = not text[unit.end : unit.end + 3].strip() and not currency_lexicon(words.language).before(
        text, number.start
    )
    return not alone or unit.meaning == "day" or number.meaning >= 100


def _ranged(text: str, parts: Parts, start: int, end: int, words: Glossary) -> Reading:
    dash = words.lexicon("range").after(text, end)
    match = _START.match(text, skip_spaces(text, dash.end)) if dash else None
    if match and (number := _number_at(text, match)):
        upper, upper_end = _parts_from(text, number, words)
        if upper:
            parts, end = upper, upper_end
    elif (dash := words.lexicon("range").before(text, start)) and (
        lower := re.search(r"[0-9]{1,4} ?$", text[max(dash.start - 5, 0) : dash.start])
    ):
        start = dash.start - len(lower[0])
    one_letter = len(parts) == 1 and text[end - 1] in "ms" and not is_letter(text, end - 2)
    return Reading(_iso(parts), start, end, not one_letter)


def _total(parts: Parts, units: tuple[str, ...]) -> Decimal:
    return sum((parts[unit] * _SECONDS[unit] for unit in units if unit in parts), Decimal(0))


def _iso(parts: Parts) -> str:
    """Equal lengths give equal texts: 80 minutes is PT1H20M. Hours stay hours, since not every day has 24."""
    in_months = 12 * parts.get("year", Decimal(0)) + parts.get("month", Decimal(0))
    days, rest = divmod(_total(parts, ("week", "day")), _SECONDS["day"])
    rest += _total(parts, ("hour", "minute", "second"))
    if any(parts.get(unit, 0) % 1 for unit in ("hour", "minute")):
        rest = rest.to_integral_value()
    date = zip((*divmod(in_months, 12), days), "YMD", strict=True)
    time = zip((rest // 3600, rest % 3600 // 60, rest % 60), "HMS", strict=True)
    before, after = ("".join(f"{tidy(number):f}{letter}" for number, letter in run if number) for run in (date, time))
    return f"P{before}T{after}" if after else f"P{before}" if before else "PT0S"


def months(text: str) -> Decimal | None:
    """How many months of rent a deposit or fee is: 1ヶ月, 2 tháng, 3 Kaltmieten, 5 weeks' rent.

    None if the text states the amount itself.
    """
    text = fold(unicodedata.normalize("NFC", text))
    lower, words, signs = text.lower(), glossary_of(None), currency_lexicon("en")
    found = None
    for number in _numbers(lower, words):
        scaled = words.multipliers.after(lower, number.end)
        if signs.after(text, scaled.end if scaled else number.end) or (scaled and scaled.meaning.remainder):
            return None
        if signs.before(text, number.start):
            return None
        times = _TIMES.match(lower, number.end)
        at = times.end() if times else number.end
        unit = words.times.after(lower, at)
        if found is None and number.meaning <= _MAX_MONTHS:
            if words.lexicon("rent_words").after(lower, at) or (unit and unit.meaning == "month"):
                found = tidy(number.meaning)
            elif unit and unit.meaning == "week":
                found = number.meaning * 12 / 52
    return found
