"""Many rows in one statement. Rows are sequences of JSON's scalars, which spares each value a conversion."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    FromClause,
    Table,
    any_,
    cast,
    func,
    literal,
    select,
    text,
)
from sqlalchemy.types import NullType

Rows = Sequence[Sequence[Any]]

_ROWS_AT_ONCE = 2000
# One JSON parameter takes PostgreSQL's driver a fraction of the time that a statement for each row does.
_GIVEN = "jsonb_array_elements(CAST(%s AS jsonb)) AS _given(_row)"


def compact_json(value: Any) -> str:
    return to_json(value).decode()


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    _send(connection, _insert_sql(connection.dialect, table, tuple(columns)), rows)


def update_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    """Each row has the columns' values, and then its primary key."""
    _send(connection, _update_sql(connection.dialect, table, tuple(columns)), rows)


def delete_rows(connection: Connection, table: Table, primary_keys: Rows) -> None:
    _send(connection, _delete_sql(connection.dialect, table), primary_keys)


def is_among(connection: Connection, column: ColumnElement[Any], values: Collection[int | str]) -> ColumnElement[bool]:
    """`IN` with a single parameter, for any number of ids or digests."""
    listed = compact_json(list(values))
    if connection.dialect.name == "sqlite":
        return column.in_(select(func.json_each(listed).table_valued("value")))
    # Were the parameter typed as text, PostgreSQL would parse it anew for every row that it compares.
    return column == any_(cast(literal(f"{{{listed[1:-1]}}}", NullType()), ARRAY(column.type)))


def by_index(connection: Connection, table: Table) -> FromClause:
    """A table of the ledger, searched by its first index by name. SQLite would rather scan by a part of the key."""
    if connection.dialect.name != "sqlite":
        return table
    index = min(table.indexes, key=lambda index: str(index.name))
    query = text(f"SELECT {', '.join(table.c.keys())} FROM {table.name} INDEXED BY {index.name}")
    return query.columns(*(Column(each.name, each.type) for each in table.c)).subquery()


def refresh_statistics(connection: Connection, table: Table, columns: Sequence[str]) -> None:
    """PostgreSQL's own refresh comes a minute late, and until then it plans for a table that is all but empty."""
    if connection.dialect.name == "postgresql":
        quote = connection.dialect.identifier_preparer.quote_identifier
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {quote(table.name)} ({', '.join(map(quote, columns))})")


@lru_cache(maxsize=4096)
def stamp(moment: datetime) -> str:
    """A time as both databases take it, in a form that sorts."""
    return moment.astimezone(UTC).isoformat(" ", "microseconds")


def _send(connection: Connection, sql: str, rows: Rows) -> None:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(sql, list(map(tuple, some)))
        else:
            connection.exec_driver_sql(sql, (compact_json(some),))


@lru_cache(maxsize=512)
def _insert_sql(dialect: Dialect, table: Table, columns: tuple[str, ...]) -> str:
    quote = dialect.identifier_preparer.quote_identifier
    start = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))})"
    values = ", ".join(_values(dialect, table, columns))
    return f"{start} VALUES ({values})" if dialect.name == "sqlite" else f"{start} SELECT {values} FROM {_GIVEN}"


@lru_cache(maxsize=512)
def _update_sql(dialect: Dialect, table: Table, columns: tuple[str, ...]) -> str:
    quote = dialect.identifier_preparer.quote_identifier
    values = _values(dialect, table, (*columns, *table.primary_key.columns.keys()))
    changes = ", ".join(f"{quote(column)} = {next(values)}" for column in columns)
    given = "" if dialect.name == "sqlite" else f"FROM {_GIVEN}"
    return f"UPDATE {quote(table.name)} SET {changes} {given} WHERE {_is_that_row(dialect, table, values)}"


@lru_cache(maxsize=512)
def _delete_sql(dialect: Dialect, table: Table) -> str:
    values = _values(dialect, table, table.primary_key.columns.keys())
    given = "" if dialect.name == "sqlite" else f"USING {_GIVEN}"
    name = dialect.identifier_preparer.quote_identifier(table.name)
    return f"DELETE FROM {name} {given} WHERE {_is_that_row(dialect, table, values)}"


def _is_that_row(dialect: Dialect, table: Table, values: Iterator[str]) -> str:
    quote = dialect.identifier_preparer.quote_identifier
    return " AND ".join(f"{quote(column.name)} = {next(values)}" for column in table.primary_key)


def _values(dialect: Dialect, table: Table, columns: Sequence[str]) -> Iterator[str]:
    for index, column in enumerate(columns):
        yield "?" if dialect.name == "sqlite" else f"CAST(_row ->> {index} AS {table.c[column].type.compile(dialect)})"
