"""A record table as plain rows of exact, typed values."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from gleanery.schema import Field
from gleanery.schema.layout import PARTS, file_name
from gleanery.store.downloads import paths_of
from gleanery.store.records.reader import Reader, values_of
from gleanery.store.records.sql_tables import RecordTable
from gleanery.values.json import dumps

Kind = Literal["text", "integer", "decimal", "boolean", "time", "float", "datetime"]
"""A `time` is in UTC, and a `datetime` has no zone."""

_KINDS: dict[str, Kind] = {"integer": "integer", "year": "integer", "number": "decimal", "boolean": "boolean"}
_ADDED: dict[str, Kind] = {"_site": "text", "_page": "text", "_first_seen": "time", "_last_seen": "time"}
_BETWEEN_ITEMS = " | "


@dataclass(frozen=True)
class FlatColumn:
    name: str
    kind: Kind
    many: bool = False
    is_date: bool = False
    """Its text is a date in ISO 8601."""


class FlatTable:
    """It has the table's columns, but for those that only Gleanery needs."""

    def __init__(self, reader: Reader, table: RecordTable, has_also_at: bool) -> None:
        self.name = table.name
        self._reader, self._table = reader, table
        numbers = [
            *table.plan.references,
            *(c for c in ("_position", "_reverse_position", "_group") if c in table.sql.c),
        ]
        self.columns = [
            *(FlatColumn(name, "integer") for name in ("_id", *table.plan.owners)),
            *(
                FlatColumn(name, kind, field.many, field.type == "date")
                for field in table.plan.fields.values()
                for name, kind in zip(table.field_columns[field.name], _kinds_of(field), strict=True)
            ),
            *(
                FlatColumn(file_name(field), "text", field.many)
                for field in table.plan.fields.values()
                if field.download
            ),
            *(FlatColumn(name, "integer") for name in numbers),
            *(FlatColumn(name, kind) for name, kind in _ADDED.items()),
            *([FlatColumn("_also_at", "text", many=True)] if has_also_at else []),
        ]

    def rows(self) -> Iterator[list[Any]]:
        table = self._table
        for stored in self._reader.rows(table):
            row = dict(stored)
            for name, value in values_of(table, stored)[0].items():
                field, columns = table.plan.fields[name], table.field_columns[name]
                if field.download:
                    paths = paths_of(self._reader.connection, value)
                    row[file_name(field)] = [path or "" for path in paths] if isinstance(paths, list) else paths
                if field.type not in PARTS or value is None:
                    row[columns[0]] = value
                elif field.many:
                    row[columns[0]] = [dumps(item) for item in value]
                else:
                    row.update(zip(columns, map(value.get, PARTS[field.type]), strict=True))
            yield [row[column.name] for column in self.columns]


def joined(items: list[Any]) -> str:
    """A list for a format that has one value to a cell."""
    return _BETWEEN_ITEMS.join(item if isinstance(item, str) else dumps(item) for item in items)


def _kinds_of(field: Field) -> list[Kind]:
    if field.type in PARTS and not field.many:
        return ["decimal" if part in ("amount", "max") else "text" for part in PARTS[field.type]]
    return ["text", "integer"] if field.type == "duration" and not field.many else [_KINDS.get(field.type, "text")]
