"""Writes a batch of pages: first their own rows, then, round by round, what followed pages add to those."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select, update

from gleanery.errors import GleaneryError
from gleanery.page.urls import url_key
from gleanery.schema import Schema
from gleanery.schema.layout import PAGE, Place
from gleanery.store.db.bulk import by_index, insert_rows, is_among, refresh_statistics, stamp, update_rows
from gleanery.store.records import provenance
from gleanery.store.records.cells import storable
from gleanery.store.records.claims import Claims, Source
from gleanery.store.records.followed import load_followed, save_followed
from gleanery.store.records.model import MissingKey, PageRecords
from gleanery.store.records.row_keys import address_key, row_key
from gleanery.store.records.sql_tables import RecordTable
from gleanery.store.records.write.table_writer import TableWriter

Link = tuple[str, str]
"""A followed field's path, which is empty for a page of the schema's own kind, and an address's digest."""

_FEW_SOURCES = 15  # beyond this, the planner is told each time that their number has doubled


class Writer:
    """Making one locks the schema's tables against other writers until the transaction ends."""

    def __init__(self, connection: Connection, schema: Schema, root: Place, tables: dict[str, RecordTable]) -> None:
        self._connection, self._schema, self._root, self._tables = connection, schema, root, tables
        self._followed = {
            place.path_of(name): (place, name)
            for place in root.walk()
            for name, field in place.fields.items()
            if field.follow
        }
        self._missing_keys: list[MissingKey] = []
        last_source = provenance.schemas.c.last_source
        lock = update(provenance.schemas).filter_by(name=schema.name).values(last_source=last_source)
        self._last_source: int = connection.execute(lock.returning(last_source)).scalar_one()

    def write(self, pages: Sequence[PageRecords]) -> list[MissingKey]:
        latest = {(page.path, address_key(page.url)): page for page in pages}
        # A page that is a target itself no longer completes a listed record.
        singles = [page for page in pages if not page.path and not page.is_list and page.records]
        latest = {(PAGE, address_key(p.url)): replace(p, records=[], path=PAGE) for p in singles} | latest
        if unknown := {path for path, _ in latest if path} - {PAGE, *self._followed}:
            raise GleaneryError(f'"{min(unknown)}" is not a followed field of the schema "{self._schema.name}".')
        known_sources = self._last_source
        sources = self._register(latest)
        claims, is_all_lists = Claims(self._tables), self._schema.per_page == "many"
        for link, source in sources.items():
            if not source.path:
                page = latest[link]
                claims.add_page(source, self._root, replace(page, is_list=True) if is_all_lists else page)
        arrived = {link: source.seen_at for link, source in sources.items() if source.path}
        own_urls = {url for page in pages for record in page.records if (url := record.data.get(PAGE))}
        pending = self._apply(claims) | arrived.keys() | {(PAGE, address_key(url)) for url in own_urls}
        now = max(page.seen_at for page in pages)
        while pending:
            pending = self._apply(self._followed_claims(pending, arrived, now))
        if self._last_source.bit_length() > max(known_sources, _FEW_SOURCES).bit_length():
            self._refresh_statistics()
        return list(dict.fromkeys(self._missing_keys))

    def touch(self, urls: Iterable[str], seen_at: datetime) -> None:
        connection, seen = self._connection, provenance.sightings.c
        if not (source_ids := [row.id for row in self._sources_at({address_key(url) for url in urls})]):
            return
        for entry in self._entries().values():
            sql = self._tables[entry.name].sql
            rows = select(seen.row_id).where(
                seen.table_id == entry.id, is_among(connection, seen.source_id, source_ids)
            )
            behind = select(sql.c["_id"]).where(sql.c["_id"].in_(rows), sql.c["_last_seen"] < seen_at)
            update_rows(connection, sql, ["_last_seen"], [(stamp(seen_at), id) for id in connection.scalars(behind)])

    def _register(self, pages: dict[Link, PageRecords]) -> dict[Link, Source]:
        known = {(row.path, row.address): row for row in self._sources_at({address for _, address in pages})}
        name = self._schema.name
        sources = {}
        inserted = []
        for (path, address), page in pages.items():
            if row := known.get((path, address)):
                sources[path, address] = Source(row.id, row.site, row.url, path, page.seen_at)
            elif page.records:
                self._last_source += 1
                source = Source(self._last_source, page.site, storable(page.url), path, page.seen_at, is_new=True)
                sources[path, address] = source
                inserted.append((name, source.id, address, path, source.site, source.url))
        insert_rows(self._connection, provenance.sources, provenance.sources.c.keys(), inserted)
        said = {source.id: next(iter(pages[link].records), None) for link, source in sources.items() if source.path}
        save_followed(self._connection, name, said)
        update_rows(self._connection, provenance.schemas, ["last_source"], [(self._last_source, name)])
        return sources

    def _followed_claims(self, links: set[Link], arrived: dict[Link, datetime], now: datetime) -> Claims:
        claims = Claims(self._tables)
        by_path = defaultdict(list)
        for row in self._sources_at({address for _, address in links}):
            if (row.path, row.address) in links:
                by_path[row.path].append(row)
        for path, rows in sorted(by_path.items()):
            place, linking = self._linking_rows(path, rows)
            linked = [row.id for row in rows if row.address in linking]
            said = load_followed(self._connection, self._schema.name, linked)
            for row in rows:
                source = Source(row.id, row.site, row.url, path, arrived.get((path, row.address), now))
                claims.add_followed(source, place, sorted(linking[row.address]), said.get(row.id))
        return claims

    def _linking_rows(self, path: str, sources: Sequence[Any]) -> tuple[Place, dict[str, list[str]]]:
        """Return the followed field's place, and by each page's address the keys of the rows that it fills."""
        linking = defaultdict(list)
        if path == PAGE:
            place, rows = self._root, self._tables[self._root.table.name].sql.c
            # A default key is the page itself, which spares a search through the whole table.
            if place.key_is_default:
                listed = is_among(self._connection, rows["_key"], [row_key(url_key(row.url)) for row in sources])
            else:
                listed = is_among(self._connection, rows["_page"], [row.url for row in sources])
            for url, key in self._connection.execute(select(rows["_page"], rows["_key"]).where(listed)):
                linking[address_key(url)].append(key)
            return place, linking
        place, name = self._followed[path]
        table = self._tables[place.table.name]
        column = table.sql.c[table.follow_columns[name]]
        links_there = is_among(self._connection, column, [row.address for row in sources])
        for address, key in self._connection.execute(select(column, table.sql.c["_key"]).where(links_there)):
            linking[address].append(key)
        return place, linking

    def _apply(self, claims: Claims) -> set[Link]:
        """Gives the followed pages that rows have begun or ceased to link to."""
        if not claims.sources:
            return set()
        self._missing_keys += claims.missing_keys
        writers = {
            name: TableWriter(self._connection, self._schema.name, self._tables[name], entry, claims)
            for name, entry in self._entries().items()
        }
        ids = {name: writer.ids for name, writer in writers.items()}
        for writer in writers.values():
            writer.write(ids)
        for writer in writers.values():
            writer.delete_dead_rows()
        return {
            (path, address)
            for path, (place, name) in self._followed.items()
            for field, address in writers[place.table.name].moved_links
            if field == name
        }

    def _refresh_statistics(self) -> None:
        refresh_statistics(self._connection, provenance.sources, ["schema_name", "id", "site"])
        refresh_statistics(self._connection, provenance.sightings, ["table_id", "source_id", "row_id"])
        for table in self._tables.values():
            refresh_statistics(self._connection, table.sql, ["_id", *table.plan.owners, *table.follow_columns.values()])

    def _entries(self) -> dict[str, Any]:
        rows = self._connection.execute(select(provenance.record_tables).filter_by(schema_name=self._schema.name))
        return {row.name: row for row in rows if row.name in self._tables}

    def _sources_at(self, addresses: Collection[str]) -> Sequence[Any]:
        sources = by_index(self._connection, provenance.sources)
        query = select(sources).filter_by(schema_name=self._schema.name)
        found = self._connection.execute(query.where(is_among(self._connection, sources.c.address, addresses)))
        return sorted(found, key=lambda row: row.id)
