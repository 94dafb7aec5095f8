"""The statements that create, alter and drop record tables."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from sqlalchemy import Connection, ForeignKeyConstraint, Index, Table, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import AddConstraint, CreateIndex, CreateTable, DropIndex

from gleanery.errors import GleaneryError
from gleanery.store.records.sql_tables import is_for

_DEPENDED_ON = "2BP01"  # PostgreSQL's code for it


def names_in_use(connection: Connection) -> list[str]:
    inspector = inspect(connection)
    return [name.lower() for name in (*inspector.get_table_names(), *inspector.get_view_names())]


def columns_of(connection: Connection, table: str) -> set[str]:
    """Return the table's columns, or none if there is no such table."""
    if connection.dialect.name == "sqlite":
        return set(connection.scalars(text("SELECT name FROM pragma_table_info(:name)"), {"name": table}))
    query = text("SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(quote_ident(:name))")
    return set(connection.scalars(query, {"name": table}))


@contextmanager
def changing_tables(connection: Connection) -> Iterator[None]:
    is_postgresql = connection.dialect.name == "postgresql"
    if is_postgresql:
        # It alters no table whose foreign keys still wait to be checked.
        connection.exec_driver_sql("SET CONSTRAINTS ALL IMMEDIATE")
    try:
        yield
    except DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) != _DEPENDED_ON and "after drop column" not in str(error.orig):
            raise
        raise GleaneryError(f"A view or index of yours is in the way; drop it and try again. {error.orig}") from None
    if is_postgresql:
        connection.exec_driver_sql("SET CONSTRAINTS ALL DEFERRED")


def drop_columns(connection: Connection, by_table: Mapping[str, list[str]]) -> None:
    """SQLite refuses while any view or trigger is broken, on whatever table. So the user's stand aside meanwhile."""
    query = "SELECT type, name, sql FROM sqlite_master WHERE type IN ('view', 'trigger') ORDER BY type"
    theirs = connection.exec_driver_sql(query).all() if connection.dialect.name == "sqlite" else []
    for kind, name, _ in theirs:
        connection.exec_driver_sql(f"DROP {kind} {connection.dialect.identifier_preparer.quote_identifier(name)}")
    with changing_tables(connection):
        for table, columns in by_table.items():
            for column in columns:
                connection.exec_driver_sql(f"ALTER TABLE {table} DROP COLUMN {column}")
    for _, _, definition in reversed(theirs):
        connection.exec_driver_sql(definition)


def create_tables(connection: Connection, tables: list[Table]) -> None:
    # Tables may point at each other. SQLite lets a key name a table to come; PostgreSQL adds keys afterwards.
    later: list[ForeignKeyConstraint] = []
    for table in tables:
        is_inline = connection.dialect.name == "sqlite"
        connection.execute(CreateTable(table, include_foreign_key_constraints=None if is_inline else []))
        later += [] if is_inline else table.foreign_key_constraints
        for index in _indexes(connection, table).values():
            connection.execute(CreateIndex(index))
    for key in later:
        connection.execute(AddConstraint(key, isolate_from_table=False))


def drop_tables(connection: Connection, tables: list[Table]) -> None:
    names = [connection.dialect.identifier_preparer.format_table(table) for table in reversed(tables)]
    for some in names if connection.dialect.name == "sqlite" else filter(None, [", ".join(names)]):
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {some}")


def alter_table(connection: Connection, old: Table, new: Table, emptied: Collection[str]) -> None:
    """The `emptied` columns are dropped even if the new table has their names."""
    quote = connection.dialect.identifier_preparer.quote_identifier
    kept = {column.name for column in old.c if column.name in new.c and column.name not in emptied}
    before, after = _indexes(connection, old), _indexes(connection, new)
    for name in before.keys() - after.keys():
        connection.execute(DropIndex(before[name]))
    for column in (column for column in old.c if column.name not in kept):
        connection.exec_driver_sql(f"ALTER TABLE {quote(old.name)} DROP COLUMN {quote(column.name)}")
    for column in (column for column in new.c if column.name not in kept):
        definition = f"{quote(column.name)} {column.type.compile(connection.dialect)}"
        for key in column.foreign_keys:
            target = quote(key.column.table.name)
            definition += f" REFERENCES {target} (_id) ON DELETE {key.ondelete} DEFERRABLE INITIALLY DEFERRED"
        connection.exec_driver_sql(f"ALTER TABLE {quote(new.name)} ADD COLUMN {definition}")
    for name in after.keys() - before.keys():
        connection.execute(CreateIndex(after[name]))


def _indexes(connection: Connection, table: Table) -> dict[str, Index]:
    return {str(index.name): index for index in table.indexes if is_for(index, connection.dialect)}
