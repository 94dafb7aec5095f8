"""A field's value as the cells of its columns, and back."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gleanery.schema import Field
from gleanery.schema.layout import PARTS
from gleanery.values import json
from gleanery.values.numerals import tidy

Cell = str | int | bool | None

_SURE_DIGITS = 15  # SQLite keeps a fraction as a double
_INTEGERS = range(-(2**63), 2**63)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_DURATION_PART = re.compile(r"([0-9.]+)([A-Z])")
_DATE_SECONDS = {"Y": 31_556_952, "M": 2_629_746, "W": 604_800, "D": 86_400}  # the Gregorian calendar's means
_TIME_SECONDS = {"H": 3600, "M": 60, "S": 1}


def to_cells(field: Field, value: Any) -> tuple[Sequence[Cell], str | None]:
    """The cells, with fractions as digits. Where a column may not hold the value exactly, also the value as JSON."""
    if field.many:
        return [json.dumps(storable(value))], None
    if field.type in PARTS:
        parts = [value.get(part) for part in PARTS[field.type]]
        cells = [part if part is None or isinstance(part, str) else digits_of(part) for part in parts]
        return cells, json.dumps(value) if any(map(_is_too_fine, cells)) else None
    if field.type == "number":
        digits = digits_of(value)
        return [digits], digits if _is_too_fine(digits) else None
    if field.type == "duration":
        return [value, _seconds_of(value)], None
    if isinstance(value, str):
        return [storable(value)], None
    return ([value], None) if int(value) in _INTEGERS else ([None], str(value))


def from_cells(field: Field, cells: Sequence[Any], exact: str | None) -> Any:
    if exact is not None:
        return _with_decimals(field, json.loads(exact))
    if field.many:
        return [_with_decimals(field, item) for item in json.loads(cells[0] or "[]")]
    if cells[0] is None:
        return None
    if field.type in PARTS:
        parts = zip(PARTS[field.type], cells, strict=True)
        return _with_decimals(field, {part: cell for part, cell in parts if cell is not None or part == "currency"})
    return _with_decimals(field, cells[0])


def usual_text(value: Any) -> Any:
    """What a value was most likely read from, and so need not be stored beside it: itself, on one line."""
    return value.replace("\n", " ") if isinstance(value, str) else value


def storable(value: Any) -> Any:
    """PostgreSQL's text can hold no NUL, and UTF-8 no half of a character."""
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else _UNSTORABLE.sub("\ufffd", value)
    return [storable(item) for item in value] if isinstance(value, list) else value


def digits_of(number: Decimal | int | float) -> str:
    """One spelling for each number."""
    return str(number) if isinstance(number, int) else f"{_decimal(number):f}"


def _decimal(number: Decimal | int | float) -> Decimal:
    return tidy(Decimal(f"{number:.{_SURE_DIGITS}g}" if isinstance(number, float) else number))


def _with_decimals(field: Field, value: Any) -> Any:
    if field.type in PARTS:
        return value | {part: _decimal(value[part]) for part in ("amount", "max") if value.get(part) is not None}
    return _decimal(value) if field.type == "number" else value


def _is_too_fine(cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) > _SURE_DIGITS and len(cell.replace(".", "").lstrip("-0")) > _SURE_DIGITS


def _seconds_of(duration: str) -> int | None:
    date, _, time = duration.partition("T")
    seconds = sum(
        float(number) * sizes.get(letter, 0)
        for text, sizes in ((date, _DATE_SECONDS), (time, _TIME_SECONDS))
        for number, letter in _DURATION_PART.findall(text)
    )
    return round(seconds) if round(seconds) in _INTEGERS else None
