"""Inserts that say what to do about a row that is already there, on either database."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows. Of one whose primary key is there, overwrite the columns that the rows name."""
    if rows:
        insert = insert_into(connection, table)
        changes = {name: insert.excluded[name] for name in rows[0] if name not in table.primary_key.columns}
        connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)
