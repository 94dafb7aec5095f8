"""Inserts of many rows, which say what to do about a row that is already there, on either database."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, Dialect, Insert, Table
from sqlalchemy.dialects import postgresql, sqlite

Rows = Sequence[Mapping[str, Any]]


class _Parameter(NamedTuple):
    """Unless the rows name it, it is a constant of the statement."""

    name: str
    constant: Any
    convert: Callable[[Any], Any] | None

    def values_in(self, rows: Rows) -> Iterable[Any]:
        values = map(itemgetter(self.name), rows) if self.name in rows[0] else repeat(self.constant, len(rows))
        return map(self.convert, values) if self.convert else values


def insert_into(dialect: Dialect, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: Rows) -> None:
    """Insert the rows. Of one whose primary key is there, overwrite the columns that the rows name."""
    if rows:
        insert_many(connection, _overwriting(connection.dialect, table, tuple(rows[0])), rows)


def insert_many(connection: Connection, statement: Insert, rows: Rows) -> None:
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
