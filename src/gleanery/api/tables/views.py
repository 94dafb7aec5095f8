"""The records that a view of a table selects: a window of them, or all in a file."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gleanery.api.export import write_records, write_tables
from gleanery.api.tables.catalogue import table_named
from gleanery.api.tables.records import ShownRecord, shown_records
from gleanery.project.project import Project
from gleanery.search.table_view import TableView, View
from gleanery.store.export.flat import FlatTable


class Exported(NamedTuple):
    path: Path
    total: int
    notes: Sequence[str] = ()
    """On values that did not fit the format."""


def some_records(project: Project, table: str, view: View, offset: int, limit: int) -> tuple[int, list[ShownRecord]]:
    """Return how many records the view has, and some of them."""
    with project.database.snapshot() as connection:
        found = table_named(connection, table, view.site)
        total, ids = TableView(connection, found.tables, found.place, view).window(offset, limit)
        return total, shown_records(project, connection, found, ids)


def export_view(project: Project, table: str, view: View, folder: Path, *, format: str, nested: bool) -> Exported:
    """Write one file into the empty folder. Several tables' files go into a ZIP."""
    path = folder / f"records.{format}"
    with project.database.snapshot() as connection:
        found = table_named(connection, table, view.site)
        viewed = TableView(connection, found.tables, found.place, view)
        tables, reader, ids = found.tables, viewed.reader, viewed.ids()
        if format == "jsonl":
            write_records(reader.records_at(found.place, ids), path)
            return Exported(path, len(ids))
        flat = [
            FlatTable(reader, each, has_also_at=each.plan is tables.root.table and tables.schema.per_page != "many")
            for each in reader.narrow(found.place, ids)[: None if nested else 1]
        ]
        if format == "xlsx" or len(flat) == 1:
            return Exported(path, len(ids), write_tables(flat, path, format))
        *notes, _where_they_went = write_tables(flat, folder, format)
    files = sorted(folder.iterdir())
    with zipfile.ZipFile(path := path.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.write(file, file.name)
    return Exported(path, len(ids), notes)
