"""A field such as `weight_kg` or `runtime_minutes` takes its number in that unit, whichever the page writes."""

import re
import tomllib
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gleanery.values.dates.relative import words_apart
from gleanery.values.folding import fold
from gleanery.values.model import Format
from gleanery.values.numerals import NUMERAL, tidy
from gleanery.values.reading import find

_LONGEST = 100
_DECIMALS = 3
_WITHIN_A_DAY = re.compile(r"PT(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?")
_SECONDS = (3600, 60, 1)
_RANGE = re.compile(r"\d ?(?:[-~x×*]|to|bis) ?\d")


class Unit(NamedTuple):
    measure: str
    size: Decimal


@cache
def _units() -> dict[str, Unit]:
    tables = tomllib.loads(files(__package__).joinpath("units.toml").read_text(encoding="utf-8"))
    return {
        word: Unit(measure, Decimal(size))
        for measure, table in tables.items()
        for size, words in table.items()
        for word in words
    }


@cache
def _quantity() -> re.Pattern[str]:
    words = "|".join(map(re.escape, sorted(_units(), key=len, reverse=True)))
    return re.compile(rf"(?<![\d/])(?P<number>{NUMERAL.pattern}) ?(?P<unit>{words})(?![^\W_])")


@cache
def unit_named(field_name: str) -> Unit | None:
    """Return the unit that a field's name ends with. `price_per_kg` is no weight, and `check_in` no length."""
    words = words_apart(field_name).replace("_", " ").split()
    if "per" in words or words[-1:] == ["in"]:
        return None
    return _units().get(" ".join(words[-2:])) or _units().get("".join(words[-1:]))


def in_unit(unit: Unit, text: str, format: Format) -> Decimal | None:
    """Return the text's quantity in that unit, or else its first of that measure, converted.

    None if its first number will do as it is: the text has no other unit, or is a range or a box's sides.
    """
    if len(text) > _LONGEST or _RANGE.search(text := fold(text).lower()):
        return None
    total = _seconds_in(text, format) if unit.measure == "time" else _total_for(unit, text, format)
    return None if total is None else tidy(round(total / unit.size, _DECIMALS))


def _seconds_in(text: str, format: Format) -> Decimal | None:
    """A bare 3:45 may be hours or minutes, so it is left alone."""
    found = find("duration", text, format._replace(unit=None))
    if not (found and found.marked and (parts := _WITHIN_A_DAY.fullmatch(str(found.value)))):
        return None
    return sum((Decimal(part or 0) * size for part, size in zip(parts.groups(), _SECONDS, strict=True)), Decimal(0))


def _total_for(unit: Unit, text: str, format: Format) -> Decimal | None:
    totals = _totals_in(text, unit.measure, format)
    if not totals or [_units()[it["unit"]] for it in _quantity().finditer(text)] == [unit]:
        return None
    return next((total for size, total in totals if size == unit.size), None) or totals[0][1]


def _totals_in(text: str, measure: str, format: Format) -> list[tuple[Decimal, Decimal]]:
    """Return each quantity's unit and its amount in the measure's base. "5 ft 11 in" is one quantity."""
    totals: list[tuple[Decimal, Decimal]] = []
    end = 0
    for found in _quantity().finditer(text):
        unit, number = _units()[found["unit"]], find("number", found["number"], format)
        if unit.measure == measure and number:
            amount = Decimal(str(number.value)) * unit.size
            if totals and amount < totals[-1][0] and not text[end : found.start()].strip():
                totals[-1] = totals[-1][0], totals[-1][1] + amount
            else:
                totals.append((unit.size, amount))
            end = found.end()
    return totals
