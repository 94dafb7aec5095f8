"""A filter's value, read as any value of its field's type is, and compared with that field's columns."""

import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, Numeric, Text, and_, cast, func, literal, null, select

from gleanery.errors import InputError
from gleanery.schema import Field
from gleanery.search.analysis import is_unspaced, spelled_out, unmarked, words_of
from gleanery.search.query import Filter
from gleanery.search.typed_values import whole_value
from gleanery.store.db.bulk import is_among
from gleanery.store.records.cells import to_cells
from gleanery.values import json

Columns = Sequence[ColumnElement[Any]]

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, ":": operator.eq,
}  # fmt: skip
TEXTS = ("text", "address", "email", "phone", "url", "image")
_ISO_TEXTS = ("date", "time")
_EXAMPLES = {
    "money": "80000 or $25",
    "date": "2024-03-07",
    "time": "18:30",
    "duration": "30min",
    "boolean": "yes or no",
}


def condition_of(
    connection: Connection, field: Field, columns: Columns, wanted: Filter, languages: Sequence[str]
) -> ColumnElement[bool]:
    """Unknown, in SQL's sense, where the record doesn't state the field."""
    if field.type in TEXTS:
        if wanted.operator not in ":=":
            raise InputError(f'"{wanted.field}" is text, which has no less or more. Write {wanted.field}:VALUE.')
        return _among_values(connection, field, columns[0], _text_test(field, wanted))
    value, compare = _value_of(field, wanted, languages), _COMPARISONS[wanted.operator]
    if field.many:
        return _among_values(connection, field, columns[0], lambda item: _item_passes(field, item, value, compare))
    if isinstance(value, dict):
        return _amount_condition(columns, value, wanted.operator)
    if field.type == "boolean":
        return columns[0].is_(value)
    # A date or a time is compared only as precisely as the filter gives it, so that all of March is <=2024-03.
    is_text = field.type in _ISO_TEXTS
    stored = func.substr(columns[0], 1, len(value)) if is_text else sort_key_of(field, columns)
    passes: ColumnElement[bool] = compare(stored, value if is_text else _number(_size_of(field, value)))
    return passes


def is_bare_amount(field: Field, wanted: Filter, languages: Sequence[str]) -> bool:
    """Tell whether the filter has an amount of money with no currency. Zero is the same in all of them."""
    value = whole_value(field, wanted.value, languages) if field.type == "money" else None
    return bool(value and value["amount"] and not value["currency"])


def currencies_in(connection: Connection, field: Field, columns: Columns, *where: ColumnElement[bool]) -> set[str]:
    """Return the currencies of a money field's amounts, in the rows that meet the conditions."""
    column = cast(columns[0], Text) if field.many else columns[1]
    found = connection.scalars(select(column).where(column.is_not(None), *where).distinct())
    if field.many:
        return {item["currency"] for items in found for item in json.loads(items) if item.get("currency")}
    return set(found)


def sort_group_of(field: Field, columns: Columns) -> ColumnElement[Any]:
    """Return what rows are sorted by first: amounts in one currency stay together, as nothing is converted."""
    return columns[1] if field.type == "money" else cast(null(), Text)


def sort_key_of(field: Field, columns: Columns) -> ColumnElement[Any]:
    return columns[1] if field.type == "duration" else columns[0]


def _value_of(field: Field, wanted: Filter, languages: Sequence[str]) -> Any:
    if field.type == "boolean" and wanted.operator not in ":=":
        raise InputError(f'"{wanted.field}" is yes or no. Write {wanted.field}:yes.')
    if (value := whole_value(field, wanted.value, languages)) is not None:
        return value
    example = _EXAMPLES.get(field.type, "1998" if field.type == "year" else "25")
    raise InputError(f'"{wanted.field}" has the type {field.type}, and "{wanted.value}" is none. Try, say, {example}.')


def _amount_condition(columns: Columns, value: dict[str, Any], comparison: str) -> ColumnElement[bool]:
    """A range passes if any amount in it does. The columns are the amount, its unit, the most, and for money `per`."""
    least, most = columns[0], func.coalesce(columns[2], columns[0])
    low, high = _number(value["amount"]), _number(value.get("max", value["amount"]))
    if comparison in ":=":
        passes = and_(least <= high, most >= low)
    else:
        passes = _COMPARISONS[comparison](*((least, high) if "<" in comparison else (most, low)))
    if unit := value.get("currency") or value.get("unit"):
        passes &= columns[1] == unit
    return passes & (columns[3] == value["per"]) if value.get("per") else passes


def _item_passes(field: Field, item: Any, value: Any, compare: Callable[[Any, Any], Any]) -> bool:
    if isinstance(value, dict):
        return value.get("currency") in (None, item.get("currency")) and compare(item["amount"], value["amount"])
    if field.type in _ISO_TEXTS:
        return bool(compare(item[: len(value)], value))
    return bool(compare(_size_of(field, item), _size_of(field, value)))


def _size_of(field: Field, value: Any) -> Any:
    if field.type == "duration":
        return to_cells(field.model_copy(update={"many": False}), value)[0][1] or 0
    return value


def _number(number: Decimal | int) -> ColumnElement[Any]:
    """Sent as digits: SQLite's driver takes neither a Decimal nor an integer beyond 64 bits."""
    return cast(literal(f"{Decimal(number):f}", Text), Numeric())


def _text_test(field: Field, wanted: Filter) -> Callable[[str], bool]:
    """With `:` the value's words stand in the text, and with `=` they are all of it. Any wording names a choice."""
    typed = _spellings(wanted.value)
    choices = {name for name, wordings in field.choices.items() if any(_spellings(w) == typed for w in wordings)}
    if wanted.operator == ":" and wanted.value.endswith("*"):
        typed = [spelling.rstrip() for spelling in typed]
    if not typed[0].strip():
        raise InputError(f'"{wanted.field}" needs a word or a number to look for.')

    def passes(text: str) -> bool:
        pairs = zip(typed, _spellings(text), strict=True)
        return text in choices or any(
            ours == theirs if wanted.operator == "=" else ours in theirs for ours, theirs in pairs
        )

    return passes


def _spellings(text: str) -> list[str]:
    """The text's words between spaces: without their marks, and with them spelled out."""
    words = [word[0] if is_unspaced(word) else word for word in words_of(text)]
    return [f" {' '.join(map(spell, words))} " for spell in (unmarked, spelled_out)]


def _among_values(
    connection: Connection, field: Field, column: ColumnElement[Any], passes: Callable[[Any], bool]
) -> ColumnElement[bool]:
    """Each distinct value is judged here: the databases differ in how they compare text, and know no language."""
    text = cast(column, Text)
    values = connection.scalars(select(text).where(column.is_not(None)).distinct())
    passing = [value for value in values if any(map(passes, json.loads(value) if field.many else [value]))]
    return is_among(connection, text, passing)
