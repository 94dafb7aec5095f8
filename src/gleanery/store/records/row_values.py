"""Stores a text once: where a sighting says just what its row holds, it has an empty list in place of the value.

Only a sighting that decides does so. Those are all read, and written anew, whenever their row is.
"""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Connection, Dialect, select

from gleanery.store.db.bulk import compact_json, is_among
from gleanery.store.records.claims import Says
from gleanery.store.records.sql_tables import RecordTable


class RowValues:
    """The values that a table gives back letter for letter, in the form in which a sighting says them."""

    def __init__(self, table: RecordTable, dialect: Dialect) -> None:
        self._sql = table.sql
        self._column_of = {
            name: columns[0]
            for name, columns in table.field_columns.items()
            if len(columns) == 1 and table.sql.c[columns[0]].type.compile(dialect) == "TEXT"
        }

    def of_row(self, row: Mapping[Any, Any]) -> Says:
        texts = from_json(row["_text"]) if row["_text"] else {}
        cells = ((name, row[column]) for name, column in self._column_of.items())
        return {name: [texts.get(name), None, cell] for name, cell in cells if cell}

    def load(self, connection: Connection, row_ids: Collection[int]) -> dict[int, Says]:
        if not (row_ids and self._column_of):
            return {}
        query = select(*(self._sql.c[name] for name in ("_id", "_text", *self._column_of.values())))
        rows = connection.execute(query.where(is_among(connection, self._sql.c["_id"], row_ids))).mappings()
        return {row["_id"]: self.of_row(row) for row in rows}


def stored_says(says: Says, in_row: Says) -> str:
    return compact_json(says | {name: [] for name, value in in_row.items() if says.get(name) == value})


def whole_says(stored: str, in_row: Says) -> Says:
    """A value that someone has deleted from the row counts as not said, until its page is read again."""
    says = from_json(stored)
    return {name: in_row[name] if said == [] else said for name, said in says.items() if said != [] or name in in_row}
