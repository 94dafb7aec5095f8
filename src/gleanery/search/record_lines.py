"""A hit's records as lines of text."""

from collections.abc import Iterator
from typing import Any

from gleanery.search.model import Hit

_MAX_RECORDS = 3


def record_lines(hit: Hit, fields: tuple[str, ...]) -> Iterator[str]:
    """Show, of each record, the fields that the query is about."""
    for record in hit.records[:_MAX_RECORDS]:
        yield "; ".join(f"{name}: {_value(record[name]):.60}" for name in _telling(record, fields))
    if (more := len(hit.records) - _MAX_RECORDS) > 0:
        yield f"and {more:,} more record{'s' * (more > 1)}"


def _telling(record: dict[str, Any], asked: tuple[str, ...]) -> list[str]:
    """The first field, which tends to name the record, and those that the query is about."""
    names = [name for number, name in enumerate(record) if number == 0 or name.casefold() in asked]
    return [name for name in names if record[name] not in (None, [])]


def _value(value: Any) -> str:
    if isinstance(value, dict):
        amount = "–".join(f"{value[part]:,}" for part in ("amount", "max") if part in value)
        per = f"per {value['per']}" if "per" in value else None
        return " ".join(filter(None, (amount, value.get("currency"), value.get("unit"), per)))
    return ", ".join(map(_value, value)) if isinstance(value, list) else str(value)
