"""Which of a project's records a caller wants, and those records as iterators."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, overload

from sqlalchemy import Connection

from gleanery.errors import GleaneryError, InputError, likely_fix
from gleanery.project.project import open_project
from gleanery.schema.classes import as_instances
from gleanery.schema.layout import sql_name
from gleanery.store.downloads import has_downloads, with_paths
from gleanery.store.export.data_frame import for_data_frame
from gleanery.store.export.flat import FlatColumn, FlatTable
from gleanery.store.records import RecordTables, StoredRecord, stored_schemas
from gleanery.store.sites import all_sites

T = TypeVar("T")


@dataclass(frozen=True)
class Selection:
    """`table` names any table. That of a schema's own records has the schema's name."""

    project: Path
    db: str | None
    table: str | None
    site: str | None
    one_per_group: bool

    def records(self) -> Iterator[StoredRecord]:
        with self._opened() as (connection, schemas):
            for tables in schemas:
                if self.table and sql_name(self.table) != tables.root.table.name:
                    raise InputError(
                        f'"{self.table}" is nested in the records of "{tables.schema.name}". '
                        "Ask for those, or for this table in a flat format such as CSV."
                    )
                fields = tables.schema.fields
                has_files = has_downloads(fields)
                for record in tables.records(connection, self.site, self.one_per_group):
                    if has_files:
                        record.data = with_paths(connection, fields, record.data)
                    yield record

    @contextmanager
    def flat_tables(self) -> Iterator[list[FlatTable]]:
        """A main table comes first."""
        with self._opened() as (connection, schemas):
            yield [
                FlatTable(
                    tables.reader(connection, self.site, self.one_per_group),
                    table,
                    has_also_at=table.plan is tables.root.table and tables.schema.per_page != "many",
                )
                for tables in schemas
                for table in tables.tables.values()
                if not self.table or table.name == sql_name(self.table)
            ]

    def check_site(self, connection: Connection) -> None:
        if self.site is not None and self.site not in (names := all_sites(connection)):
            raise InputError(f'The project has no site "{self.site}". {likely_fix(self.site, names)}')

    @contextmanager
    def _opened(self) -> Iterator[tuple[Connection, list[RecordTables]]]:
        with open_project(self.project, self.db) as project, project.database.snapshot() as connection:
            self.check_site(connection)
            if not (schemas := [RecordTables(schema) for schema in stored_schemas(connection).values()]):
                raise GleaneryError(
                    f"{self.project} holds no records. Harvest with --fields or --schema, "
                    "or export its pages with --format markdown or warc."
                )
            if self.table:
                names = [name for tables in schemas for name in tables.tables]
                if not (schemas := [tables for tables in schemas if sql_name(self.table) in tables.tables]):
                    raise InputError(f'The project has no table "{self.table}". {likely_fix(self.table, names)}')
            if self.one_per_group and not any(tables.schema.duplicates for tables in schemas):
                raise InputError('There are no groups: the schema has no "duplicates". Add that, then run reextract.')
            # A schema that a site has left behind may be empty, and shouldn't be the table that comes first.
            yield (
                connection,
                sorted(schemas, key=lambda tables: len(schemas) > 1 and -tables.count(connection, self.site)),
            )


# fmt: off
@overload
def read_records(project: str | Path = ".", *, into: None = None, db: str | None = None, table: str | None = None,
                 site: str | None = None, one_per_group: bool = False) -> Iterator[StoredRecord]: ...
@overload
def read_records(project: str | Path = ".", *, into: type[T], db: str | None = None, table: str | None = None,
                 site: str | None = None, one_per_group: bool = False) -> Iterator[T]: ...
# fmt: on
def read_records(
    project: str | Path = ".",
    *,
    into: type | None = None,
    db: str | None = None,
    table: str | None = None,
    site: str | None = None,
    one_per_group: bool = False,
) -> Iterator[Any]:
    """Read the current records as they are needed, nested as their schema is.

    With `into`, a dataclass or a Pydantic model, they are its instances.
    """
    records = Selection(Path(project), db, table, site, one_per_group).records()
    return as_instances(into, records) if into else records


def read_rows(
    project: str | Path = ".",
    *,
    db: str | None = None,
    table: str | None = None,
    site: str | None = None,
    one_per_group: bool = False,
    exact: bool = False,
) -> Iterator[dict[str, Any]]:
    """Read the current rows of a table, by default the main one, for `pandas.DataFrame` or `polars.DataFrame`.

    Amounts are floats, and dates are datetimes. With `exact` they are Decimals, and ISO 8601 text.
    """
    selection = Selection(Path(project), db, table, site, one_per_group)
    return _TypedRows(selection, exact) if find_spec("pyarrow") else (row for row in _Rows(selection, exact))


class _Rows(Iterator[dict[str, Any]]):
    def __init__(self, selection: Selection, exact: bool) -> None:
        self._rows = self._read(selection, exact)
        self._columns: list[FlatColumn] = next(self._rows)
        self._names = [column.name for column in self._columns]

    def __next__(self) -> dict[str, Any]:
        return dict(zip(self._names, next(self._rows), strict=True))

    @staticmethod
    def _read(selection: Selection, exact: bool) -> Iterator[list[Any]]:
        """The columns first, and then the rows, all from one state of the database."""
        with selection.flat_tables() as tables:
            columns, rows = tables[0].columns, tables[0].rows()
            if not exact:
                columns, rows = for_data_frame(columns, rows)
            yield columns
            yield from rows


class _TypedRows(_Rows):
    """Polars would guess each column's type from the first rows, in which a rare field is empty. This tells it."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from gleanery.store.export.parquet_file import arrow_batches, notes_on

        misfits: Counter[str] = Counter()
        table = arrow_batches(self._columns, self._rows, misfits).read_all()
        for note in notes_on(misfits):
            warnings.warn(note, stacklevel=2)
        return table.__arrow_c_stream__(requested_schema)
