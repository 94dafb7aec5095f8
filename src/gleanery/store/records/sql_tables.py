"""A schema's layout as SQL tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    cast,
    func,
)
from sqlalchemy.sql.elements import ColumnElement
from sqlalchemy.types import TypeEngine, UserDefinedType

from gleanery.schema import Field, Schema
from gleanery.schema.layout import PARTS, SITE, Layout, TablePlan, column_names, sql_name
from gleanery.store.db.tables import Moment
from gleanery.store.keys import digest_of

_ID = BigInteger().with_variant(Integer, "sqlite")  # only under this name is it SQLite's own row id


class ExactNumber(UserDefinedType[Any]):
    """SQLAlchemy's own Numeric would round SQLite's values to ten places."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "NUMERIC"


class JsonText(UserDefinedType[str]):
    """JSON that SQL can look into. It is read as text, since a driver would parse its numbers as floats."""

    cache_ok = True

    def __init__(self, spec: str = "TEXT") -> None:
        self.spec = spec

    def get_col_spec(self, **_: Any) -> str:
        return self.spec

    def column_expression(self, column: ColumnElement[str]) -> ColumnElement[str]:
        return cast(column, Text)


_JSON = JsonText().with_variant(JsonText("JSONB"), "postgresql")


@dataclass(frozen=True, eq=False)
class RecordTable:
    plan: TablePlan
    sql: Table
    field_columns: dict[str, list[str]]
    follow_columns: dict[str, str]
    """For each `follow` field, the column that holds a digest of its address."""
    plain_columns: list[str]
    """Those that pages fill with one bare value: pointers, positions and followed addresses."""

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def outlives_its_pages(self) -> bool:
        """A record that no page shows any more is marked as gone. A child or a link is deleted."""
        return self.plan.kind == "records"


def define_tables(schema: Schema, layout: Layout) -> dict[str, RecordTable]:
    metadata = MetaData()
    positions: dict[str, set[str]] = {name: set() for name in layout.tables}
    for place in layout.root.walk():
        if place.many:
            positions[(place.link or place.table).name].add(place.position_column)
    tables = {}
    for name, plan in layout.tables.items():
        follows = {field.name: sql_name(f"_{field.name}_key") for field in plan.fields.values() if field.follow}
        is_grouped = plan is layout.root.table and schema.duplicates is not None
        columns = _columns(plan, sorted(positions[name]), list(follows.values()), is_grouped)
        sql = Table(name, metadata, *columns, PrimaryKeyConstraint("_id", name=_name_for(name, "_id")))
        Index(_name_for(name, "_key"), sql.c["_key"], unique=True)
        for column in (*plan.owners, *plan.references, *follows.values(), *(["_group"] if is_grouped else [])):
            Index(_name_for(name, column), sql.c[column])
        _index_key(plan, sql)
        plain = [*plan.owners, *plan.references, *sorted(positions[name]), *follows.values()]
        tables[name] = RecordTable(plan, sql, {f.name: column_names(f) for f in plan.fields.values()}, follows, plain)
    return tables


def is_for(index: Index, dialect: Dialect) -> bool:
    return bool(index.info.get("dialect", dialect.name) == dialect.name)


def _columns(plan: TablePlan, positions: list[str], follows: list[str], is_grouped: bool) -> Iterator[Column[Any]]:
    yield Column("_id", _ID, autoincrement=False)
    for name, table in plan.owners.items():
        yield Column(name, _ID, _pointing_at(table, "CASCADE"), nullable=False)
    for field in plan.fields.values():
        yield from map(Column, column_names(field), _types_of(field))
    for name, table in plan.references.items():
        yield Column(name, _ID, _pointing_at(table, "SET NULL"))
    yield from (Column(name, Integer) for name in positions)
    if is_grouped:
        yield Column("_group", _ID)
    yield from (Column(name, Text, nullable=False) for name in ("_site", "_page"))
    yield from (Column(name, Moment, nullable=False) for name in ("_first_seen", "_last_seen"))
    if plan.kind == "records":
        yield Column("_gone_at", Moment)
    yield Column("_key", Text, nullable=False)
    yield from (Column(name, Text) for name in ("_text", "_exact", *follows))


def _types_of(field: Field) -> list[TypeEngine[Any]]:
    if field.many:
        return [_JSON]
    if field.type in PARTS:
        return [ExactNumber() if part in ("amount", "max") else Text() for part in PARTS[field.type]]
    types: dict[str, list[TypeEngine[Any]]] = {
        "integer": [BigInteger()],
        "year": [BigInteger()],
        "number": [ExactNumber()],
        "boolean": [Boolean()],
        "duration": [Text(), BigInteger()],
    }
    # A date is text too, since it is only as precise as its page: 2024, 2024-03.
    return types.get(field.type, [Text()])


def _pointing_at(table: str, on_delete: str) -> ForeignKey:
    # The target is a column of a stand-in table, since a name with a dot in it can't be given as "table.column".
    target = Table(table, MetaData(), Column("_id", _ID, primary_key=True)).c["_id"]
    return ForeignKey(target, ondelete=on_delete, deferrable=True, initially="DEFERRED")


def _index_key(plan: TablePlan, sql: Table) -> None:
    """`_key` is what rows are found by. This index tells the database, and its users, what that key is made of."""
    if not plan.key or any(name not in plan.fields and name != SITE for name in plan.key):
        return
    columns = [sql.c[column_names(plan.fields[name])[0] if name in plan.fields else "_site"] for name in plan.key]
    if any(isinstance(column.type, ExactNumber) for column in columns):
        return
    name = _name_for(plan.name, *plan.key, "")
    Index(name, *columns, unique=True, info={"dialect": "sqlite"})
    # PostgreSQL refuses to index more than 2.7 kB, and a key may be a whole paragraph.
    bounded = [func.md5(column) if isinstance(column.type, Text) else column for column in columns]
    Index(name, *bounded, unique=True, info={"dialect": "postgresql"})


def _name_for(table: str, *columns: str) -> str:
    digest = digest_of(repr((table, columns)).encode())[:8]
    return sql_name("_".join(filter(None, ("gleanery", table, *columns, digest))))
