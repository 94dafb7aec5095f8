"""The words that one language uses around values: its table in `languages/`, or else Babel's data."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

from gleanery.values import locales
from gleanery.values.lexicon import Lexicon

T = TypeVar("T")
Table = dict[str, Any]


class Multiplier(NamedTuple):
    scale: int
    remainder: str | None
    """What a number that follows it is: `units` (3万5000), a `fraction` (3tr5), or none of its business."""
    currency: str | None = None
    """That of the word's language."""


@cache
def tables() -> dict[str, Table]:
    """Each language's table."""
    paths = sorted(files(__package__).joinpath("languages").iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".toml"): tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)
        for path in paths
        if path.name.endswith(".toml")
    }


@lru_cache(maxsize=256)
def glossary_of(language: str | None) -> Glossary:
    """With no language, the words of every table."""
    return Glossary(language)


def _entries(table: Table, key: str) -> dict[str, Any]:
    """A list of words, a map from words to meanings, or a map from meanings to lists of words."""
    entry: Any = table
    for part in key.split("."):
        entry = entry.get(part, {})
    if isinstance(entry, list):
        return dict.fromkeys(entry, True)
    if any(isinstance(words, list) for words in entry.values()):
        return {word: meaning for meaning, words in entry.items() for word in words}
    return dict(entry)


class Glossary:
    """A language's own words, the English ones, and those of other tables that are not ASCII.

    Pages mix languages and declare the wrong one, and 万円 or triệu can mean nothing else.
    """

    def __init__(self, language: str | None) -> None:
        self.language = language or "en"
        self._primary = locales.split_tag(language)[0] if language else None
        self.table: Table = tables().get(self._primary or "", {})

    def _words(self, key: str) -> Iterator[tuple[str, Any, Table]]:
        """Later words outrank earlier ones."""
        for name, table in sorted(tables().items(), key=lambda item: (item[0] == self._primary, item[0] == "en")):
            for word, meaning in _entries(table, key).items():
                if self._primary in (name, None) or name == "en" or not word.isascii():
                    yield word, meaning, table

    def meanings(self, key: str) -> dict[str, Any]:
        return {word: meaning for word, meaning, _ in self._words(key)}

    def _from_babel(self, key: str, source: Callable[[str], dict[str, T]]) -> dict[str, T]:
        return {} if key in self.table else source(self.language)

    @cache  # noqa: B019  # A glossary lives as long as the process.
    def lexicon(self, key: str) -> Lexicon[Any]:
        return Lexicon(self.meanings(key))

    @cached_property
    def multipliers(self) -> Lexicon[Multiplier]:
        listed = {
            word: Multiplier(scale, table.get("remainder"), table.get("currency"))
            for word, scale, table in self._words("multipliers")
        }
        local = {
            word: Multiplier(scale, None if word.isascii() else "units")
            for word, scale in self._from_babel("multipliers", locales.multipliers).items()
        }
        return Lexicon(listed | local)

    @cached_property
    def areas(self) -> Lexicon[str]:
        return Lexicon(self._from_babel("areas", locales.area_units) | self.meanings("areas"))

    @cached_property
    def times(self) -> Lexicon[str]:
        return Lexicon(self.meanings("times") | self._from_babel("times", locales.time_units))

    @cached_property
    def per_units(self) -> Lexicon[str]:
        return Lexicon({**self.times.meanings, **self.areas.meanings, **self.meanings("per.units")})

    @cached_property
    def other_units(self) -> Lexicon[Any]:
        """The words that show a number to be a count or a measure of something."""
        times = {word: unit for word, unit in self.times.meanings.items() if len(word) > 1 or not word.isascii()}
        return Lexicon({**times, **self.areas.meanings, **self.meanings("measures"), **self.meanings("counters")})

    @cached_property
    def months(self) -> dict[str, int]:
        return locales.month_names("en") | self.meanings("months") | locales.month_names(self.language)

    @cached_property
    def weekdays(self) -> Lexicon[int]:
        return Lexicon(locales.weekday_names("en") | locales.weekday_names(self.language))

    @cached_property
    def between_days(self) -> Lexicon[bool]:
        return Lexicon(self.meanings("range") | self.meanings("range_of_days"))

    @cached_property
    def dates(self) -> list[re.Pattern[str]]:
        """Every table's patterns: none can mean something else in another language."""
        dates = [date for table in tables().values() for date in table.get("dates", ())]
        dates += [] if "dates" in self.table else locales.dates_without_month_names(self.language)
        return [re.compile(rf"(?<!\d){date}(?!\d)") for date in dates]

    @cached_property
    def conjunctions(self) -> Lexicon[bool]:
        return Lexicon(self.meanings("conjunctions") | self._from_babel("conjunctions", locales.conjunctions))
