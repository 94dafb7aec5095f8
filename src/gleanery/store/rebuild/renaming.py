"""Renames fields in place, so that even the records that are gone keep their values."""

from collections.abc import Mapping

from sqlalchemy import Connection, update

from gleanery.schema import Schema
from gleanery.schema.layout import ADDRESS, SITE
from gleanery.store.records import ddl, provenance
from gleanery.store.records.followed import forget_followed
from gleanery.store.records.migrate import definition_of, rekey_said, stored_tables
from gleanery.store.records.record_tables import RecordTables


def rename_plain_fields(connection: Connection, schema_name: str, new_names: Mapping[str, str]) -> None:
    """Rename those of the record's own fields that hold a value and are neither followed nor in the key."""
    if (old := stored_tables(connection, schema_name)) is None or old.root.table.uses:
        return
    fields, taken = old.schema.fields, {name.lower() for name in (*old.schema.fields, ADDRESS, SITE)}
    plain = {name for name, field in fields.items() if not (field.fields or field.follow or name in old.schema.key)}
    if not (names := {name: new for name, new in new_names.items() if name in plain and new.lower() not in taken}):
        return
    renamed = {}
    for name, field in fields.items():
        changes = {"name": names.get(name, name), "months_of": names.get(field.months_of or "", field.months_of)}
        renamed[names.get(name, name)] = field.model_copy(update=changes)
    duplicates = old.schema.duplicates
    if duplicates:
        tests = {part: {names.get(name, name): test for name, test in tests.items()} for part, tests in duplicates}
        duplicates = duplicates.model_copy(update=tests)
    rename_fields(connection, old.schema.model_copy(update={"fields": renamed, "duplicates": duplicates}), names)


def rename_fields(connection: Connection, renamed: Schema, new_names: Mapping[str, str]) -> None:
    """`renamed` is the stored schema but for the names of values that are neither followed nor in a key.

    `new_names` is by each one's former dotted path. Followed pages must be read again afterwards.
    """
    old, new = stored_tables(connection, renamed.name), RecordTables(renamed)
    assert old
    quote = connection.dialect.identifier_preparer.quote_identifier
    with ddl.changing_tables(connection):
        for place in old.root.walk():
            for name, field in place.fields.items():
                if new_name := new_names.get(place.path_of(name)):
                    table = old.tables[(place.link if field.on_link and place.link else place.table).name]
                    columns = table.field_columns[name], new.tables[table.name].field_columns[new_name]
                    for before, after in zip(*columns, strict=True):
                        statement = f"ALTER TABLE {quote(table.name)} RENAME COLUMN {quote(before)} TO {quote(after)}"
                        connection.exec_driver_sql(statement)
                    rekey_said(connection, table, {name: new_name})
    connection.execute(
        update(provenance.schemas).filter_by(name=renamed.name).values(definition=definition_of(renamed))
    )
    forget_followed(connection, renamed.name)
