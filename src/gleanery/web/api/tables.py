"""Records: looking through a table, its history, and taking it away as a file."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from gleanery.api import tables
from gleanery.schema import FieldType
from gleanery.schema.layout import Place
from gleanery.search.table_view import View
from gleanery.store.history import Kind
from gleanery.web.api.shapes import Answer, Limit, Offset, exactly
from gleanery.web.workspace import Served

router = APIRouter(prefix="/tables", tags=["tables"])

_Site = Annotated[str | None, Query(description="Only what this site shows.")]


class TableField(Answer):
    name: str
    path: str
    """Dotted, from the schema's top."""
    type: FieldType | None
    """Null for a nested record."""
    many: bool
    follow: bool
    fields: list["TableField"]


class Table(Answer):
    name: str
    nested_in: str | None
    """The schema's main table, unless this is it."""
    has_groups: bool
    """Whether likely duplicates are grouped."""
    sites: list[str]
    fields: list[TableField]


class Tables(Answer):
    tables: list[Table]


class Record(Answer):
    id: int
    site: str
    url: str
    also_at: list[str]
    data: dict[str, Any]
    """Typed, and nested as the schema is."""
    text: dict[str, Any]
    """What each value was read from."""
    first_seen: datetime
    last_seen: datetime
    group: int | None


class Records(Answer):
    total: int
    records: list[Record]


class Difference(Answer):
    field: str
    before: Any
    after: Any


class Change(Answer):
    site: str
    number: int
    at: datetime
    kind: Kind
    record_id: int
    url: str
    fields: list[Difference]
    data: dict[str, Any]
    """The record after the change, or before it if it is gone."""


class Changes(Answer):
    total: int
    changes: list[Change]


def _view(
    site: _Site = None,
    q: Annotated[str, Query(max_length=500, description="Words that stand somewhere in a record's values.")] = "",
    filter: Annotated[
        list[str] | None, Query(max_length=20, description="Such as `price<80000`, `cast.name:Weaver` or `-fee:*`.")
    ] = None,
    sort: Annotated[str | None, Query(description="A field, with a minus before it for downwards.")] = None,
    one_per_group: Annotated[bool, Query(description="One record for each set of likely duplicates.")] = False,
) -> View:
    return View(site, q, filter or (), sort, one_per_group)


_Viewed = Annotated[View, Depends(_view)]


@router.get("")
def list_tables(workspace: Served) -> Tables:
    """Each schema's main table, and the tables of its nested records that have a key."""
    with workspace.reading() as project:
        return Tables(tables=[_table(table, sites) for table, sites in tables.project_tables(project)])


@router.get("/{table:path}/records", response_model=Records)
def list_records(table: str, view: _Viewed, workspace: Served, offset: Offset = 0, limit: Limit = 50) -> Response:
    with workspace.reading() as project:
        total, records = tables.some_records(project, table, view, offset, limit)
    return exactly(Records.model_validate({"total": total, "records": records}))


@router.get("/{table:path}/changes", response_model=Changes)
def list_changes(
    table: str,
    workspace: Served,
    site: _Site = None,
    record_id: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    kind: Kind | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Response:
    """The newest first. Only a main table has a history."""
    with workspace.reading() as project:
        total, changes = tables.some_changes(
            project, table, site=site, record=record_id, kind=kind, offset=offset, limit=limit
        )
    return exactly(Changes.model_validate({"total": total, "changes": changes}))


@router.get("/{table:path}/export", response_class=FileResponse)
def export_records(
    table: str,
    view: _Viewed,
    workspace: Served,
    format: Literal["jsonl", "csv", "xlsx", "parquet"] = "jsonl",
    nested: Annotated[bool, Query(description="Add the nested tables: as sheets, or else as files in a ZIP.")] = False,
) -> FileResponse:
    """Notes on values that the format can't hold are in the header `Gleanery-Notes`, percent-encoded."""
    folder = Path(tempfile.mkdtemp(prefix="gleanery-export-"))
    try:
        with workspace.reading() as project:
            path, notes = tables.export_view(project, table, view, folder, format=format, nested=nested)
    except BaseException:
        shutil.rmtree(folder)
        raise
    headers = {"Gleanery-Notes": quote(" ".join(notes))} if notes else None
    return FileResponse(
        path, headers=headers, filename=f"{table}{path.suffix}", background=BackgroundTask(shutil.rmtree, folder)
    )


def _table(table: tables.Table, sites: list[str]) -> Table:
    return Table(
        name=table.name,
        nested_in=None if table.is_main else table.tables.root.table.name,
        has_groups=table.is_main and table.tables.schema.duplicates is not None,
        sites=sites,
        fields=[field for field in _fields(table.place) if not table.place.fields[field.name].on_link],
    )


def _fields(place: Place) -> list[TableField]:
    return [
        TableField(
            name=name,
            path=place.path_of(name),
            type=None if field.fields else field.type,
            many=field.many,
            follow=field.follow,
            fields=_fields(place.children[name]) if field.fields else [],
        )
        for name, field in place.fields.items()
    ]
