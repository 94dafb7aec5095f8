"""Many rows in one statement, on either database."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    ARRAY,
    JSON,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    FromClause,
    Insert,
    LargeBinary,
    Table,
    any_,
    cast,
    func,
    literal,
    null,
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


def insert_into(dialect: Dialect, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: NamedRows) -> None:
    """Insert the rows. Of one whose primary key is there, overwrite the columns that the rows name."""
    if rows:
        key_of = itemgetter(*table.primary_key.columns.keys())
        latest = list({key_of(row): row for row in rows}.values())  # one statement may change a row only once
        insert_named(connection, table, latest, _overwriting(connection.dialect, table, tuple(rows[0])))


def insert_named(connection: Connection, table: Table, rows: NamedRows, on_conflict: str = "") -> None:
    """Like `insert_rows`, for rows of Python's own values by their columns' names."""
    if rows:
        names = tuple(rows[0])
        converters = _converters(connection.dialect, table, names)
        values = (map(itemgetter(name), rows) for name in names)
        columns = [map(convert, each) if convert else each for convert, each in zip(converters, values, strict=True)]
        insert_rows(connection, table, names, list(zip(*columns, strict=True)), on_conflict)


def conflict_clause(dialect: Dialect, statement: Insert) -> str:
    """Return the statement's `ON CONFLICT` clause as SQL."""
    blank = statement.values(dict.fromkeys(statement.table.c.keys(), null()))
    sql = str(blank.compile(dialect=dialect, compile_kwargs={"literal_binds": True}))
    return sql[sql.index("ON CONFLICT") :]


@lru_cache(maxsize=128)
def _overwriting(dialect: Dialect, table: Table, names: tuple[str, ...]) -> str:
    insert = insert_into(dialect, table)
    changes = {name: insert.excluded[name] for name in names if name not in table.primary_key.columns}
    return conflict_clause(dialect, insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes))


@lru_cache(maxsize=128)
def _converters(dialect: Dialect, table: Table, names: tuple[str, ...]) -> list[Callable[[Any], Any] | None]:
    types = [table.c[name].type for name in names]
    if _takes_json(dialect, table):
        return [_json_or_none if isinstance(each, JSON) else None for each in types]
    return [each.dialect_impl(dialect).bind_processor(dialect) for each in types]


def _json_or_none(value: Any) -> str | None:
    return None if value is None else compact_json(value)


def compact_json(value: Any) -> str:
    return to_json(value).decode()


def insert_rows(
    connection: Connection, table: Table, columns: Sequence[str], rows: Rows, on_conflict: str = ""
) -> None:
    """Insert rows of values that both drivers and JSON take as they are: texts, numbers, booleans and None."""
    _send(connection, table, f"{_insert_sql(connection.dialect, table, tuple(columns))} {on_conflict}", rows)


def update_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    """Each row has the columns' values, and then its primary key."""
    _send(connection, table, _update_sql(connection.dialect, table, tuple(columns)), rows)


def delete_rows(connection: Connection, table: Table, primary_keys: Rows) -> None:
    _send(connection, table, _delete_sql(connection.dialect, table), primary_keys)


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


@lru_cache(maxsize=512)
def _takes_json(dialect: Dialect, table: Table) -> bool:
    """Otherwise each row is sent by itself. Pages would be too large for one parameter."""
    return dialect.name == "postgresql" and not any(isinstance(column.type, LargeBinary) for column in table.c)


def _send(connection: Connection, table: Table, sql: str, rows: Rows) -> None:
    for start in range(0, len(rows), _ROW_BATCH_SIZE):
        some = rows[start : start + _ROW_BATCH_SIZE]
        is_json = _takes_json(connection.dialect, table)
        connection.exec_driver_sql(sql, (compact_json(some),) if is_json else list(map(tuple, some)))


@lru_cache(maxsize=512)
def _insert_sql(dialect: Dialect, table: Table, columns: tuple[str, ...]) -> str:
    quote = dialect.identifier_preparer.quote_identifier
    start = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))})"
    values = ", ".join(_values(dialect, table, columns))
    return f"{start} SELECT {values} FROM {_GIVEN}" if _takes_json(dialect, table) else f"{start} VALUES ({values})"


@lru_cache(maxsize=512)
def _update_sql(dialect: Dialect, table: Table, columns: tuple[str, ...]) -> str:
    quote = dialect.identifier_preparer.quote_identifier
    values = _values(dialect, table, (*columns, *table.primary_key.columns.keys()))
    changes = ", ".join(f"{quote(column)} = {next(values)}" for column in columns)
    given = f"FROM {_GIVEN}" if _takes_json(dialect, table) else ""
    return f"UPDATE {quote(table.name)} SET {changes} {given} WHERE {_is_that_row(dialect, table, values)}"


@lru_cache(maxsize=512)
def _delete_sql(dialect: Dialect, table: Table) -> str:
    values = _values(dialect, table, table.primary_key.columns.keys())
    given = f"USING {_GIVEN}" if _takes_json(dialect, table) else ""
    name = dialect.identifier_preparer.quote_identifier(table.name)
    return f"DELETE FROM {name} {given} WHERE {_is_that_row(dialect, table, values)}"


def _is_that_row(dialect: Dialect, table: Table, values: Iterator[str]) -> str:
    quote = dialect.identifier_preparer.quote_identifier
    return " AND ".join(f"{quote(column.name)} = {next(values)}" for column in table.primary_key)


def _values(dialect: Dialect, table: Table, columns: Sequence[str]) -> Iterator[str]:
    for index, column in enumerate(columns):
        if _takes_json(dialect, table):
            yield f"CAST(_row ->> {index} AS {table.c[column].type.compile(dialect)})"
        else:
            yield "?" if dialect.name == "sqlite" else "%s"
