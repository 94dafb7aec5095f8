"""The record tables of one schema."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, select

from gleanery.recipe import Record
from gleanery.schema import Schema
from gleanery.schema.layout import layout_of
from gleanery.store.db.bulk import delete_rows
from gleanery.store.records import provenance
from gleanery.store.records.duplicates import group_duplicates
from gleanery.store.records.followed import load_followed
from gleanery.store.records.model import MissingKey, PageRecords, StoredRecord
from gleanery.store.records.reader import Reader
from gleanery.store.records.row_keys import address_key
from gleanery.store.records.sql_tables import define_tables
from gleanery.store.records.write.writer import Writer


class RecordTables:
    """Every method works in the caller's transaction. `prepare_tables` creates the tables."""

    def __init__(self, schema: Schema) -> None:
        layout = layout_of(schema)
        self.schema = schema
        self.root = layout.root
        self.tables = define_tables(schema, layout)

    def write(self, connection: Connection, pages: Sequence[PageRecords]) -> list[MissingKey]:
        """A call costs a dozen statements whatever its size, so give it many pages."""
        return self._writer(connection).write(pages) if pages else []

    def touch(self, connection: Connection, urls: Iterable[str], seen_at: datetime) -> None:
        """These pages were seen again, unchanged."""
        self._writer(connection).touch(urls, seen_at)

    def group_duplicates(self, connection: Connection) -> int:
        """Give likely duplicates a group id, and tell how many groups there are."""
        if self.schema.duplicates is None:
            return 0
        main = self.tables[self.root.table.name]
        return group_duplicates(connection, main, self.schema.duplicates, lambda: self._writer(connection))

    def delete_gone(self, connection: Connection, since: datetime) -> None:
        """Delete the records that ceased to be shown at or after this time."""
        for table in self.tables.values():
            if table.outlives_its_pages:
                gone = connection.scalars(select(table.sql.c["_id"]).where(table.sql.c["_gone_at"] >= since))
                delete_rows(connection, table.sql, [(row_id,) for row_id in gone])

    def said_behind(self, connection: Connection, path: str, links: Iterable[str]) -> dict[str, list[Record]]:
        """What the pages behind these links of a followed field said last."""
        by_address, sources = {address_key(link): link for link in links}, provenance.sources.c
        query = select(sources.id, sources.address).filter_by(schema_name=self.schema.name, path=path)
        rows = connection.execute(query.where(sources.address.in_(by_address)))
        urls = {source: by_address[address] for source, address in rows}
        said = load_followed(connection, self.schema.name, urls)
        return {urls[source]: [replace(record, url=urls[source])] for source, record in said.items()}

    def gone_ids(self, site: str) -> Select[Any]:
        """A query for the records that the site showed last, and that no page shows now."""
        main = self.tables[self.root.table.name].sql.c
        return select(main["_id"]).where(main["_gone_at"].is_not(None), main["_site"] == site)

    def count(self, connection: Connection, site: str | None = None) -> int:
        return self.reader(connection, site).count()

    def fill_rates(self, connection: Connection, site: str | None = None) -> dict[str, float]:
        """For each field, by its dotted path, the share of records that have it."""
        return self.reader(connection, site).fill_rates()

    def records(
        self, connection: Connection, site: str | None = None, one_per_group: bool = False
    ) -> Iterator[StoredRecord]:
        return self.reader(connection, site, one_per_group).records()

    def reader(self, connection: Connection, site: str | None = None, one_per_group: bool = False) -> Reader:
        return Reader(connection, self.schema, self.root, self.tables, site, one_per_group)

    def _writer(self, connection: Connection) -> Writer:
        return Writer(connection, self.schema, self.root, self.tables)
