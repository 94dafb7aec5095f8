"""Many rows in one statement, on either database."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    FromClause,
    Insert,
    Table,
    any_,
    cast,
    func,
    literal,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.types import NullType

NamedRows = Sequence[Mapping[str, Any]]
Rows = Sequence[Sequence[Any]]

_ROW_BATCH_SIZE = 2000
# One JSON parameter takes PostgreSQL's driver a fraction of the time that a statement for each row does.
_GIVEN = "jsonb_array_elements(CAST(%s AS jsonb)) AS _given(_row)"


class _Parameter(NamedTuple):
    """Unless the rows name it, it is a constant of the statement."""

    name: str
    constant: Any
    convert: Callable[[Any], Any] | None

    def values_in(self, rows: NamedRows) -> Iterable[Any]:
        values = map(itemgetter(self.name), rows) if self.name in rows[0] else repeat(self.constant, len(rows))
        return map(self.convert, values) if self.convert else values


def insert_into(dialect: Dialect, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: NamedRows) -> None:
    """Insert the rows. Of one whose primary key is there, overwrite the columns that the rows name."""
    if rows:
        insert_many(connection, _overwriting(connection.dialect, table, tuple(rows[0])), rows)


def insert_many(connection: Connection, statement: Insert, rows: NamedRows) -> None:
    """Like `execute`, which takes longer over each row than SQLite does. The caller keeps the statement for reuse."""
    if rows and connection.dialect.name == "sqlite":
        sql, parameters = _compiled(connection.dialect, statement, tuple(rows[0]))
        connection.exec_driver_sql(sql, list(zip(*(each.values_in(rows) for each in parameters), strict=True)))
    elif rows:
        connection.execute(statement, rows)


@lru_cache(maxsize=128)
def _overwriting(dialect: Dialect, table: Table, names: tuple[str, ...]) -> Insert:
    insert = insert_into(dialect, table)
    changes = {name: insert.excluded[name] for name in names if name not in table.primary_key.columns}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)


@lru_cache(maxsize=128)
def _compiled(dialect: Dialect, statement: Insert, names: tuple[str, ...]) -> tuple[str, list[_Parameter]]:
    compiled = statement.compile(dialect=dialect, column_keys=list(names))
    binds = [(name, compiled.binds[name]) for name in compiled.positiontup or ()]
    return str(compiled), [
        _Parameter(name, bind.value, bind.type.dialect_impl(dialect).bind_processor(dialect)) for name, bind in binds
    ]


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
    for start in range(0, len(rows), _ROW_BATCH_SIZE):
        some = rows[start : start + _ROW_BATCH_SIZE]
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
