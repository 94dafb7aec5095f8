"""Rows in the types that pandas and Polars calculate with."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from gleanery.store.export.flat import FlatColumn


def for_data_frame(
    columns: list[FlatColumn], rows: Iterable[list[Any]]
) -> tuple[list[FlatColumn], Iterator[list[Any]]]:
    """Turn exact numbers into floats, and dates into datetimes; return the new columns and the new rows."""
    columns = [
        replace(column, kind="datetime" if column.is_date else "float" if column.kind == "decimal" else column.kind)
        for column in columns
    ]
    converters = [_CONVERTERS.get(column.kind) for column in columns]
    return columns, (list(map(_convert, row, converters)) for row in rows)


def _convert(value: Any, converter: Callable[[Any], Any] | None) -> Any:
    if converter is None or value is None:
        return value
    return list(map(converter, value)) if isinstance(value, list) else converter(value)


def _as_datetime(text: str) -> datetime:
    """A year or a month becomes its first day. A column can't mix zones, so a time that has one is given in UTC."""
    moment = datetime.fromisoformat(text if len(text) >= len("2024-03-07") else f"{text}-01-01"[:10])
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


_CONVERTERS: dict[str, Callable[[Any], Any]] = {"float": float, "datetime": _as_datetime}
