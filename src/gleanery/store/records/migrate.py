"""Creates a schema's tables, and changes them when the schema changes."""

import json
from collections.abc import Collection, Mapping
from functools import lru_cache

from sqlalchemy import Connection, delete, func, insert, select, update

from gleanery.errors import InputError
from gleanery.schema import Field, Schema, schema_from_data, schema_to_data
from gleanery.schema.layout import PAGE, SITE, sql_name
from gleanery.store.db.bulk import compact_json, update_rows
from gleanery.store.records import ddl, provenance
from gleanery.store.records.followed import forget_followed
from gleanery.store.records.record_tables import RecordTables
from gleanery.store.records.sql_tables import RecordTable

_SOURCE_BATCH_SIZE = 500


class DataLossError(InputError):
    """A change of schema would drop or retype what is stored."""

    def __init__(self, schema_name: str, losses: list[str]) -> None:
        listed = "".join(f"  - {loss}\n" for loss in losses)
        super().__init__(
            f'To fit the tables to the schema "{schema_name}" loses stored data:\n{listed}'
            "Nothing was changed. To go ahead and rebuild the records from the stored pages: gleanery reextract --yes"
        )
        self.losses = losses


def stored_schemas(connection: Connection) -> dict[str, Schema]:
    rows = connection.execute(select(provenance.schemas).order_by(provenance.schemas.c.name))
    return {row.name: _tables_of(row.definition).schema for row in rows}


def losses_of(connection: Connection, schema: Schema) -> list[str]:
    """What would be lost in giving the tables this schema."""
    old = stored_tables(connection, schema.name)
    has_rows = connection.execute(select(provenance.sources.c.id).filter_by(schema_name=schema.name).limit(1)).first()
    if old is None or not has_rows:
        return []
    new = _tables_of(definition_of(schema))
    if reason := missing_from(connection, old) or _reason_to_rebuild(old, new):
        return [f"{reason}, so all its tables are built anew, without the records that are gone"]
    losses = [f'the table "{name}" is dropped' for name in old.tables if name not in new.tables]
    for name in (name for name in old.tables if name in new.tables):
        for field in _lost_fields(old.tables[name], new.tables[name]):
            after = new.tables[name].plan.fields.get(field.name)
            change = f"changes from {_type_of(field)} to {_type_of(after)}" if after else "is dropped"
            losses.append(f'the field "{field.name}" of "{name}" {change}')
    return losses


def prepare_tables(connection: Connection, schema: Schema, allow_loss: bool = False) -> RecordTables:
    """After a loss, every stored page must be written again."""
    definition = definition_of(schema)
    old, new = stored_tables(connection, schema.name), _tables_of(definition)
    if old is None:
        connection.execute(insert(provenance.schemas).values(name=schema.name, definition=definition, last_source=0))
        _create(connection, schema.name, new.tables.values())
    elif (
        old.schema != new.schema or list(old.schema.fields) != list(new.schema.fields) or missing_from(connection, old)
    ):
        if not allow_loss and (losses := losses_of(connection, schema)):
            raise DataLossError(schema.name, losses)
        connection.execute(update(provenance.schemas).filter_by(name=schema.name).values(definition=definition))
        with ddl.changing_tables(connection):
            _change(connection, old, new)
    return new


def _differ(old: Schema, new: Schema) -> bool:
    return old != new or list(old.fields) != list(new.fields)


def definition_of(schema: Schema) -> str:
    return compact_json(schema_to_data(schema))


@lru_cache(maxsize=32)
def _tables_of(definition: str) -> RecordTables:
    return RecordTables(schema_from_data(json.loads(definition), "the stored schema"))


def stored_tables(connection: Connection, name: str) -> RecordTables | None:
    definition = connection.scalar(select(provenance.schemas.c.definition).filter_by(name=name))
    return _tables_of(definition) if definition else None


def missing_from(connection: Connection, tables: RecordTables) -> str | None:
    """Name a table or a column that something other than Gleanery has dropped, if there is one."""
    for name, table in tables.tables.items():
        if not (columns := ddl.columns_of(connection, name)):
            return f'the table "{name}" is missing from the database'
        if missing := [column.name for column in table.sql.c if column.name not in columns]:
            return f'the column "{missing[0]}" is missing from the table "{name}"'
    return None


def _reason_to_rebuild(old: RecordTables, new: RecordTables) -> str | None:
    """What tells rows apart or ties them together can't be changed in place."""
    if (old.schema.per_page == "many") != (new.schema.per_page == "many"):
        return '"per_page" changes'
    for name in (name for name in old.tables if name in new.tables):
        before, after = old.tables[name].plan, new.tables[name].plan
        lost = {field.name for field in _lost_fields(old.tables[name], new.tables[name])}
        if before.kind != after.kind or _key_of(old, name) != _key_of(new, name) or lost & set(_key_of(old, name)):
            return f'the key of "{name}" changes'
        if before.owners != after.owners or not before.references.items() <= after.references.items():
            return f'the way that "{name}" is tied to other tables changes'
    return None


def _key_of(tables: RecordTables, name: str) -> list[str]:
    """With the parts that are not fields under names that no field can have."""
    plan = tables.tables[name].plan
    fields = tables.schema.fields if plan is tables.root.table else plan.fields
    return [part if part in fields else "_site" if part == SITE else PAGE for part in plan.key]


def _lost_fields(old: RecordTable, new: RecordTable) -> list[Field]:
    kept = {name: _type_of(field) for name, field in new.plan.fields.items()}
    return [field for name, field in old.plan.fields.items() if kept.get(name) != _type_of(field)]


def _type_of(field: Field) -> str:
    return f"a list of {field.type}" if field.many else field.type


def _change(connection: Connection, old: RecordTables, new: RecordTables) -> None:
    name = new.schema.name
    is_rebuilt = bool(missing_from(connection, old) or _reason_to_rebuild(old, new))
    kept = [] if is_rebuilt else [table for table in old.tables if table in new.tables]
    dropped = [table for table in old.tables.values() if table.name not in kept]
    _drop(connection, dropped)
    _create(connection, name, [table for table in new.tables.values() if table.name not in kept])
    lost = {table: _lost_fields(old.tables[table], new.tables[table]) for table in kept}
    for table, fields in lost.items():
        before = old.tables[table]
        ddl.alter_table(
            connection, before.sql, new.tables[table].sql, [c for f in fields for c in before.field_columns[f.name]]
        )
        if fields:
            rekey_said(connection, before, dict.fromkeys(field.name for field in fields))
    if is_rebuilt:
        connection.execute(delete(provenance.sources).filter_by(schema_name=name))
    elif dropped or any(lost.values()):
        forget_followed(connection, name)


def _create(connection: Connection, schema_name: str, tables: Collection[RecordTable]) -> None:
    entries = provenance.record_tables
    owners = {row.name.lower(): f'the schema "{row.schema_name}"' for row in connection.execute(select(entries))}
    taken = {name: owners.get(name, "something else in this database") for name in ddl.names_in_use(connection)}
    last = connection.scalar(select(func.max(entries.c.id))) or 0
    for number, table in enumerate(tables, last + 1):
        if owner := taken.get(table.name.lower()):
            raise InputError(
                f'The schema "{schema_name}" needs the table "{table.name}", which belongs to {owner}. '
                'Choose another name with "name", "table" or "link_table".'
            )
        if not connection.execute(update(entries).filter_by(name=table.name).values(schema_name=schema_name)).rowcount:
            connection.execute(insert(entries).values(id=number, name=table.name, schema_name=schema_name, last_id=0))
    ddl.create_tables(connection, [table.sql for table in tables])


def _drop(connection: Connection, tables: list[RecordTable]) -> None:
    """Their entries stay, so that a later table of the same name gives out no id again."""
    entries = provenance.record_tables
    is_dropped = entries.c.name.in_([table.name for table in tables])
    ids = select(entries.c.id).where(is_dropped)
    connection.execute(delete(provenance.sightings).where(provenance.sightings.c.table_id.in_(ids)))
    ddl.drop_tables(connection, [table.sql for table in tables])


def rekey_said(connection: Connection, table: RecordTable, names: Mapping[str, str | None]) -> None:
    """Rename these fields in all that pages have said about the table's rows. One with no new name is taken out."""
    seen = provenance.sightings.c
    table_id = connection.scalar(select(provenance.record_tables.c.id).filter_by(name=table.name))
    last = connection.scalar(select(func.max(seen.source_id)).filter_by(table_id=table_id)) or 0
    for start in range(0, last + 1, _SOURCE_BATCH_SIZE):
        some = seen.source_id.between(start, start + _SOURCE_BATCH_SIZE - 1)
        rows = connection.execute(select(provenance.sightings).filter_by(table_id=table_id).where(some))
        changed = [(_rekeyed(row.says, names), table_id, row.source_id, row.row_id) for row in rows]
        update_rows(connection, provenance.sightings, ["says"], changed)
    id, text, exact = (table.sql.c[name] for name in ("_id", "_text", "_exact"))
    for column in (text, exact):
        for some_rows in connection.execute(select(column, id).where(column.is_not(None))).partitions(
            _SOURCE_BATCH_SIZE
        ):
            update_rows(connection, table.sql, [column.name], [(_rekeyed(row[0], names), row[1]) for row in some_rows])


def _rekeyed(json_object: str, names: Mapping[str, str | None]) -> str:
    return compact_json(
        {new: value for name, value in json.loads(json_object).items() if (new := names.get(name, name))}
    )


def drop_schema(connection: Connection, tables: RecordTables, successor: str) -> None:
    """Drop a schema's tables and all that pages said about them. The successor's main table goes on with the ids."""
    name, entries = tables.schema.name, provenance.record_tables
    with ddl.changing_tables(connection):
        _drop(connection, list(tables.tables.values()))
    connection.execute(delete(provenance.sources).filter_by(schema_name=name))
    connection.execute(delete(provenance.schemas).filter_by(name=name))
    if connection.scalar(select(entries.c.id).filter_by(name=sql_name(successor))) is None:
        connection.execute(update(entries).filter_by(name=tables.root.table.name).values(name=sql_name(successor)))
