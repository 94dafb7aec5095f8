"""What Babel knows about a locale. Babel is imported on first use, because most texts never need it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from gleanery.values.folding import phrase_of
from gleanery.values.model import DateOrder, DecimalMark

if TYPE_CHECKING:
    from babel import Locale

_TIME_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_AREA_UNITS = {"square-meter": "m2", "square-foot": "sqft", "hectare": "ha", "acre": "acre", "square-kilometer": "km2"}


def split_tag(language: str) -> tuple[str, str | None]:
    """The language and the region of a tag such as `en-GB`."""
    primary, *rest = language.replace("_", "-").split("-")
    return primary.lower(), next((part.upper() for part in rest if len(part) == 2), None)


@lru_cache(maxsize=256)
def known_locale(language: str) -> Locale | None:
    from babel import Locale, UnknownLocaleError

    primary, region = split_tag(language)
    for name in (f"{primary}_{region}", primary) if region else (primary,):
        try:
            return Locale.parse(name)
        except (UnknownLocaleError, ValueError):
            continue
    return None


def _locale(language: str) -> Locale:
    """Pages declare all sorts of things, so a tag that Babel does not know reads as English."""
    locale = known_locale(language) or known_locale("en")
    assert locale
    return locale


@lru_cache(maxsize=256)
def decimal_mark(language: str) -> DecimalMark:
    return "," if _locale(language).number_symbols["latn"]["decimal"] == "," else "."


@lru_cache(maxsize=256)
def date_order(language: str) -> DateOrder:
    pattern = _locale(language).date_formats["short"].pattern
    if pattern.find("d") < pattern.find("M"):
        return "dmy"
    return "ymd" if pattern.find("y") < pattern.find("M") else "mdy"


@lru_cache(maxsize=256)
def local_currency(language: str) -> str | None:
    """The currency of the tag's region, or of the region where most of the language's speakers live."""
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    primary, region = split_tag(language)
    region = region or split_tag(str(get_global("likely_subtags").get(primary, "")))[1]
    return next(iter(get_territory_currencies(region)), None) if region else None


@lru_cache(maxsize=1)
def current_currencies() -> frozenset[str]:
    from babel.core import get_global

    periods = (period for territory in get_global("territory_currencies").values() for period in territory)
    return frozenset(code for code, _, end, is_tender in periods if is_tender and end is None)


@lru_cache(maxsize=512)
def minor_digits(currency: str) -> int:
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency)


def currency_signs(language: str) -> dict[str, str]:
    """The locale's signs for currencies, and its names for its own."""
    locale = _locale(language)
    signs = {sign: code for code, sign in locale.currency_symbols.items() if code in current_currencies()}
    if own := local_currency(language):
        names = [locale.currencies.get(own, own), *locale._data["currency_names_plural"].get(own, {}).values()]
        signs |= dict.fromkeys(names, own)
    return {sign: code for sign, code in signs.items() if sign != code and phrase_of(sign)}


def month_names(language: str) -> dict[str, int]:
    months = _locale(language).months
    return {
        phrase_of(name): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in months[context][width].items()
        if not any(char.isdigit() for char in name)
    }


def weekday_names(language: str) -> dict[str, int]:
    """Monday is 0."""
    days = _locale(language).days["format"]
    return {phrase_of(name): number for width in ("wide", "abbreviated") for number, name in days[width].items()}


def relative_times(language: str) -> dict[str, tuple[str, int]]:
    """Return phrases such as `{0} days ago`, each with its unit, and -1 for the past or 1 for the future."""
    fields = _locale(language)._data["date_fields"]
    return {
        phrase_of(phrase): (unit, sign)
        for unit in _TIME_UNITS
        for length in ("", "-short")
        for direction, sign in (("past", -1), ("future", 1))
        for phrase in fields.get(unit + length, {}).get(direction, {}).values()
        if "{0}" in phrase and not phrase.startswith(("+", "-"))
    }


def dates_without_month_names(language: str) -> list[str]:
    """The long form as a regular expression, where it is like `y년 M월 d일`."""
    locale = _locale(language)
    pattern = locale.date_formats["long"].pattern.replace("MMMM", locale.months["format"]["wide"][1].replace("1", "M"))
    if not (parts := re.fullmatch(r"y(\W*\w) ?M(\w) ?d(\w)", pattern)):
        return []
    year, month, day = map(re.escape, parts.groups())
    return [rf"(?P<year>\d{{4}}){year} ?(?P<month>\d\d?){month}(?: ?(?P<day>\d\d?){day})?"]


def conjunctions(language: str) -> dict[str, bool]:
    word = phrase_of(_locale(language).list_patterns["standard"]["end"].format("", ""))
    return {word: True} if word else {}


def time_units(language: str) -> dict[str, str]:
    return _unit_words(language, {f"duration-{unit}": unit for unit in _TIME_UNITS})


def area_units(language: str) -> dict[str, str]:
    return _unit_words(language, {f"area-{name}": unit for name, unit in _AREA_UNITS.items()})


def _unit_words(language: str, units: dict[str, str]) -> dict[str, str]:
    # Babel formats units but has no public way to list their patterns.
    patterns = _locale(language)._data["unit_patterns"]
    return {
        word: unit
        for name, unit in units.items()
        for length in ("long", "short")
        for pattern in patterns.get(name, {}).get(length, {}).values()
        if pattern.startswith("{0}") and (word := phrase_of(pattern.removeprefix("{0}")))
    }


def multipliers(language: str) -> dict[str, int]:
    """The words for thousands, millions and so on, from patterns such as `0 mln`."""
    formats = _locale(language).compact_decimal_formats
    found = {}
    for length in ("long", "short"):
        for patterns in formats.get(length, {}).values():
            for size, pattern in patterns.items():
                text = pattern.pattern.replace("'", "")
                if text.startswith("0") and text.count("0") == 1 and (word := phrase_of(text[1:])):
                    found[word] = int(size)
    return found
