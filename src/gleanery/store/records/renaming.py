"""Renames fields in place. Dropping and extracting again would lose the values of the records that are gone."""

from collections.abc import Mapping

from sqlalchemy import Connection, update

from gleanery.schema import Schema
from gleanery.store.records import ddl, ledger
from gleanery.store.records.changes import definition_of, rekey_said, stored_tables
from gleanery.store.records.tables import RecordTables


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
    connection.execute(update(ledger.schemas).filter_by(name=renamed.name).values(definition=definition_of(renamed)))
    followed = update(ledger.sources).where(ledger.sources.c.schema_name == renamed.name, ledger.sources.c.path != "")
    connection.execute(followed.values(record=None))
