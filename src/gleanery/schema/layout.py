"""Which tables and columns a schema stands for."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args

from gleanery.schema.mistake import KeyPath, SchemaMistake
from gleanery.schema.model import Field, FieldType, Schema

ADDRESS, SITE = "url", "site"
"""In a key, and where no field has the name: the page's address, and its site."""
PAGE = "_page"
"""The page's address, under a name that no field can have."""

PARTS = {"money": ("amount", "currency", "max", "per"), "area": ("amount", "unit", "max")}

_RESERVED_TABLES = ("gleanery_", "sqlite_", "pg_", "alembic_version", "procrastinate_")
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")  # every PostgreSQL table has these
_LONGEST_NAME = 63  # bytes, in PostgreSQL


@dataclass
class TablePlan:
    name: str
    kind: Literal["records", "children", "link"]
    """`records` stand on their own; `children` have no key and belong to their parent; a `link` joins two records."""
    key: tuple[str, ...] = ()
    fields: dict[str, Field] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    """Columns that point at rows without which this one cannot be, each with its table."""
    references: dict[str, str] = field(default_factory=dict)
    """Columns that point at a single nested record, each with its table."""
    uses: list[tuple[str, str]] = field(default_factory=list)
    """The nested fields that lead here, as (parent's table, field)."""


@dataclass
class Place:
    """The schema itself, or one of its nested records. Several places may share a table."""

    path: str
    depth: int
    table: TablePlan
    fields: dict[str, Field]
    many: bool = False
    children: dict[str, Place] = field(default_factory=dict)
    link: TablePlan | None = None
    parent_column: str = ""
    """With `many`: the column, of the link table or else of this one, that points at the parent."""
    column: str = ""
    """The column, of the link table or else of the parent's, that points at this record."""
    position_column: str = "_position"
    key_is_default: bool = False
    """Of the schema itself: it names no key."""

    def walk(self) -> Iterator[Place]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def path_of(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name


@dataclass
class Layout:
    root: Place
    tables: dict[str, TablePlan]


def layout_of(schema: Schema) -> Layout:
    """Raises SchemaMistake where two parts of the schema would need one name for different things."""
    planner = _Planner()
    # A field named `url` may be anything, such as a firm's home page. It is the key only if the schema says so.
    address = PAGE if ADDRESS in schema.fields else ADDRESS
    key = schema.key or ((address,) if schema.per_page != "many" else ())
    root = Place("", 0, planner.table(TablePlan(schema.name, "records", key), None, ("name",)), schema.fields)
    root.key_is_default = not schema.key
    planner.fill(root, ())
    return Layout(root, planner.tables)


def column_names(field: Field) -> list[str]:
    if field.many or field.type not in (*PARTS, "duration"):
        return [sql_name(field.name)]
    if field.type == "duration":
        return [sql_name(field.name), sql_name(f"{field.name}_seconds")]
    return [sql_name(f"{field.name}_{part}") for part in PARTS[field.type]]


def file_name(field: Field) -> str:
    """Return the name under which records and exports give the path of a `download` field's file."""
    return f"{field.name}_file"


def sql_name(name: str) -> str:
    """The name itself, unless a database could not hold it."""
    if len(encoded := name.encode()) > _LONGEST_NAME:
        return f"{encoded[: _LONGEST_NAME - 9].decode(errors='ignore')}_{hashlib.sha256(encoded).hexdigest()[:8]}"
    return f"{name}_" if name in _SYSTEM_COLUMNS else name


class _Planner:
    def __init__(self) -> None:
        self.tables: dict[str, TablePlan] = {}
        self._columns: dict[tuple[str, str], str] = {}

    def table(self, plan: TablePlan, use: tuple[str, str] | None, at: KeyPath) -> TablePlan:
        """The table of this name, which is new or else must mean the same."""
        _check_name(plan.name, at)
        if plan.name.lower().startswith(_RESERVED_TABLES):
            raise SchemaMistake(at, f'the table name "{plan.name}" is reserved. Choose another.')
        plan.name = sql_name(plan.name)
        known = next((table for table in self.tables.values() if table.name.lower() == plan.name.lower()), None)
        if known is None:
            known = self.tables[plan.name] = plan
        elif use not in known.uses and not _can_share(known, plan):
            fix = "name another link_table" if plan.kind == "link" else 'give both the same key, or set "table"'
            raise SchemaMistake(at, f'the table "{plan.name}" already holds something else; {fix}.')
        elif (known.kind, known.key) != (plan.kind, plan.key):
            raise SchemaMistake(at, f'the table "{plan.name}" has another key elsewhere; give both the same.')
        if use and use not in known.uses:
            known.uses.append(use)
        return known

    def fill(self, place: Place, path: KeyPath) -> None:
        for name, item in place.fields.items():
            at = (*path, "fields", name)
            _check_name(name, at)
            if item.fields:
                place.children[name] = self._nested(place, item, at)
                self.fill(place.children[name], at)
            else:
                self._add_field(place.link if item.on_link and place.link else place.table, item, at)

    def _nested(self, parent: Place, item: Field, at: KeyPath) -> Place:
        use = (parent.table.name, item.name)
        plan = TablePlan(item.table or item.name, "records" if item.key else "children", item.key)
        table = self.table(plan, use, (*at, "table"))
        place = Place(parent.path_of(item.name), parent.depth + 1, table, item.fields, item.many)
        if not item.many:
            place.column = self._pointer(parent.table, item.name, table, at)
            parent.table.references[place.column] = table.name
            return place
        holder = table
        if item.key:
            plan = TablePlan(item.link_table or f"{parent.table.name}_{item.name}", "link")
            plan.owners = {sql_name(f"{name}_id"): name for name in (parent.table.name, table.name)}
            holder = place.link = self.table(plan, use, (*at, "link_table"))
            if holder.uses.index(use):
                place.position_column = "_reverse_position"
            place.column = self._pointer(holder, item.name if table is parent.table else table.name, table, at)
            holder.owners[place.column] = table.name
        place.parent_column = self._pointer(holder, parent.table.name, parent.table, at)
        if place.parent_column == place.column:
            raise SchemaMistake(at, f'field "{item.name}" has the name of its own table. Rename one of them.')
        holder.owners[place.parent_column] = parent.table.name
        return place

    def _add_field(self, table: TablePlan, item: Field, at: KeyPath) -> None:
        known = table.fields.setdefault(item.name, item)
        if (known.type, known.many) != (item.type, item.many):
            message = f'field "{item.name}" of the table "{table.name}" has another type elsewhere. Make them agree.'
            raise SchemaMistake(at, message)
        if item.follow or item.download:
            table.fields[item.name] = item
        for column in column_names(item):
            self._claim(table, column, f'field "{item.name}"', at)

    def _pointer(self, table: TablePlan, name: str, target: TablePlan, at: KeyPath) -> str:
        column = sql_name(f"{name}_id")
        self._claim(table, column, f'the link to "{target.name}"', at)
        return column

    def _claim(self, table: TablePlan, column: str, user: str, at: KeyPath) -> None:
        if (first := self._columns.setdefault((table.name, column.lower()), user)) != user:
            message = f'{first} and {user} both need the column "{column}" of the table "{table.name}". Rename one.'
            raise SchemaMistake(at, message)


def _can_share(known: TablePlan, plan: TablePlan) -> bool:
    if plan.kind != "link":
        return bool(plan.key) and plan.key == known.key
    # A film's cast and an actor's films are one link table, read from either end.
    ends = list(plan.owners.values())
    return len(ends) == 2 and len(known.uses) == 1 and list(known.owners.values()) == ends[::-1]


def _check_name(name: str, at: KeyPath) -> None:
    if not name.strip() or any(character < " " for character in name):
        raise SchemaMistake(at, "a name must be one line of text, and not empty.")
    if name.startswith("_"):
        raise SchemaMistake(at, f'"{name}" starts with "_", which marks the columns that Gleanery adds. Rename it.')
    if ":" in name and name.rpartition(":")[2] in get_args(FieldType):
        raise SchemaMistake(at, f'put a space after the colon in "{name}".')
