"""A project's tables, for looking through. It only reads, so it works while a harvest runs."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from gleanery.api.export import write_records, write_tables
from gleanery.errors import InputError, NotFound, likely_fix
from gleanery.project.project import Project
from gleanery.schema.layout import Place, sql_name
from gleanery.search.table_view import TableView, View
from gleanery.store.export.flat import FlatTable
from gleanery.store.history import Change, Kind, latest_changes, sites_with
from gleanery.store.records import RecordTables, StoredRecord, stored_schemas
from gleanery.store.sites import all_sites


@dataclass(frozen=True)
class Table:
    """One whose rows stand on their own: a schema's records, or nested records with a key."""

    tables: RecordTables
    place: Place

    @property
    def name(self) -> str:
        return self.place.table.name

    @property
    def is_main(self) -> bool:
        return self.place is self.tables.root


def project_tables(project: Project) -> list[tuple[Table, list[str]]]:
    """Each with the sites that have given it records."""
    with project.database.snapshot() as connection:
        tables = _tables(connection).values()
        sites = {name: sites_with(connection, name) for name in {table.tables.schema.name for table in tables}}
    return [(table, list(sites[table.tables.schema.name])) for table in tables]


def some_records(project: Project, table: str, view: View, offset: int, limit: int) -> tuple[int, list[StoredRecord]]:
    """How many there are, and some of them."""
    with _viewing(project, table, view) as viewed:
        total, ids = viewed.window(offset, limit)
        return total, list(viewed.reader.records_at(viewed.place, ids))


def some_changes(
    project: Project, table: str, *, site: str | None, record: int | None, kind: Kind | None, offset: int, limit: int
) -> tuple[int, list[Change]]:
    """How many there are, and some of them, the newest first."""
    with project.database.snapshot() as connection:
        found = _named(connection, table, site)
        schema = found.tables.schema.name
        if not found.is_main:
            raise InputError(f'"{table}" is nested in the records of "{schema}". Its changes are among theirs.')
        return latest_changes(connection, schema, site=site, record_id=record, kind=kind, offset=offset, limit=limit)


def export_view(
    project: Project, table: str, view: View, folder: Path, *, format: str, nested: bool
) -> tuple[Path, list[str]]:
    """One file in the empty folder, and notes on values that did not fit. Several files go into a ZIP."""
    path = folder / f"records.{format}"
    with _viewing(project, table, view) as viewed:
        tables, reader = viewed.tables, viewed.reader
        if format == "jsonl":
            write_records(reader.records_at(viewed.place, viewed.ids()), path)
            return path, []
        flat = [
            FlatTable(reader, each, has_also_at=each.plan is tables.root.table and tables.schema.per_page != "many")
            for each in reader.narrow(viewed.place, viewed.ids())[: None if nested else 1]
        ]
        if format == "xlsx" or len(flat) == 1:
            return path, write_tables(flat, path, format)
        *notes, _where_they_went = write_tables(flat, folder, format)
    files = sorted(folder.iterdir())
    with zipfile.ZipFile(path := path.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.write(file, file.name)
    return path, notes


@contextmanager
def _viewing(project: Project, table: str, view: View) -> Iterator[TableView]:
    with project.database.snapshot() as connection:
        found = _named(connection, table, view.site)
        yield TableView(connection, found.tables, found.place, view)


def _named(connection: Connection, table: str, site: str | None) -> Table:
    tables = _tables(connection)
    if sql_name(table) not in tables:
        raise NotFound(f'The project has no table "{table}". {likely_fix(table, tables)}')
    if site is not None and site not in all_sites(connection):
        raise InputError(f'The project has harvested no site "{site}".')
    return tables[sql_name(table)]


def _tables(connection: Connection) -> dict[str, Table]:
    found: dict[str, Table] = {}
    for tables in map(RecordTables, stored_schemas(connection).values()):
        for place in tables.root.walk():
            if place.table.kind == "records":
                found.setdefault(place.table.name, Table(tables, place))
    return found
