"""A hit's records as lines of text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gleanery.search.model import Hit

_MAX_RECORDS, _MAX_LETTERS = 3, 120


def record_lines(hit: Hit, fields: tuple[str, ...]) -> Iterator[str]:
    """Show, of each record, the fields that the query is about."""
    for record in hit.records[:_MAX_RECORDS]:
        yield "; ".join(f"{name}: {_value(value):.{_MAX_LETTERS}}" for name, value in _telling(record, fields))
    if (more := len(hit.records) - _MAX_RECORDS) > 0:
        yield f"and {more:,} more record{'s' * (more > 1)}"


def _telling(record: dict[str, Any], asked: tuple[str, ...]) -> list[tuple[str, Any]]:
    """Return the first field, which tends to name the record, and those that the query is about."""
    found: dict[str, list[Any]] = defaultdict(list)
    for number, (path, value) in enumerate(_values_in(record, asked)):
        if (number == 0 or path.casefold() in asked) and value not in (None, []):
            found[path].append(value)
    return list(found.items())


def _values_in(record: dict[str, Any], asked: tuple[str, ...], within: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each value with its dotted path, going into the nested records that were asked about."""
    for name, value in record.items():
        if any(path.startswith(f"{within}{name}.".casefold()) for path in asked):
            for nested in filter(None, value if isinstance(value, list) else [value]):
                yield from _values_in(nested, asked, f"{within}{name}.")
        else:
            yield within + name, value


def _value(value: Any) -> str:
    if isinstance(value, dict):
        amount = "–".join(f"{value[part]:,}" for part in ("amount", "max") if part in value)
        per = f"per {value['per']}" if "per" in value else None
        return " ".join(filter(None, (amount, value.get("currency"), value.get("unit"), per)))
    return ", ".join(map(_value, value)) if isinstance(value, list) else str(value)
