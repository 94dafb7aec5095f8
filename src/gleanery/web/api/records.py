"""A table's records: looking through them or into one, and taking them away as a file."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi import Path as InPath
from fastapi.responses import FileResponse

from gleanery.api.tables import views
from gleanery.api.tables.records import record_details
from gleanery.search.table_view import View
from gleanery.web.api.downloads import download
from gleanery.web.api.history import Change
from gleanery.web.api.shapes import Answer, Limit, Offset, OnSite, Words, exactly
from gleanery.web.workspace import Served

router = APIRouter(prefix="/tables", tags=["tables"])


class Record(Answer):
    id: int
    site: str
    url: str
    also_at: list[str]
    data: dict[str, Any]
    """Typed, and nested as the schema is."""
    text: dict[str, Any]
    """What each value was read from."""
    ids: dict[str, Any]
    """Nested as `data` is: the `_id` of each nested record in its own table."""
    first_seen: datetime
    last_seen: datetime
    group: int | None
    duplicates: list[int]
    """The ids of the others in its group."""
    held: dict[str, str]
    """By dotted path, the fields that keep a former value because the new one is in doubt, each with the reason."""
    is_gone: bool


class Records(Answer):
    total: int
    records: list[Record]


class Referrer(Answer):
    id: int
    url: str
    data: dict[str, Any]
    """Without its nested records."""
    link: dict[str, Any]
    """The values of the `on_link` fields, such as an actor's role in this film."""


class Relation(Answer):
    """The records of `table` in which a record is nested, at the dotted `path`."""

    table: str
    path: str
    total: int
    records: list[Referrer]


class RecordDetails(Answer):
    record: Record
    duplicates: list[Record]
    relations: list[Relation]
    changes: list[Change]
    """The newest first. Those of a record that it relists follow its own."""


def _view(
    site: OnSite = None,
    q: Words = "",
    filter: Annotated[
        list[str] | None, Query(max_length=20, description="Such as `price<80000`, `cast.name:Weaver` or `-fee:*`.")
    ] = None,
    sort: Annotated[str | None, Query(description="A field, with a minus before it for downwards.")] = None,
    one_per_group: Annotated[bool, Query(description="One record for each set of likely duplicates.")] = False,
) -> View:
    return View(site, q, filter or (), sort, one_per_group)


_Viewed = Annotated[View, Depends(_view)]


@router.get("/{table:path}/records", response_model=Records)
def list_records(table: str, view: _Viewed, workspace: Served, offset: Offset = 0, limit: Limit = 50) -> Response:
    with workspace.reading() as project:
        total, records = views.some_records(project, table, view, offset, limit)
    return exactly(Records.model_validate({"total": total, "records": records}))


@router.get("/{table:path}/records/{record_id}", response_model=RecordDetails)
def get_record(table: str, record_id: Annotated[int, InPath(ge=0, lt=2**63)], workspace: Served) -> Response:
    """A gone record has its last values."""
    with workspace.reading() as project:
        return exactly(RecordDetails.model_validate(record_details(project, table, record_id)))


@router.get("/{table:path}/export", response_class=FileResponse)
def export_records(
    table: str,
    view: _Viewed,
    workspace: Served,
    format: Literal["jsonl", "csv", "xlsx", "parquet"] = "jsonl",
    nested: Annotated[bool, Query(description="Add the nested tables: as sheets, or else as files in a ZIP.")] = False,
) -> FileResponse:
    """The header `Gleanery-Count` counts the records. `Gleanery-Notes` tells of values that the format can't hold."""

    def write(folder: Path) -> views.Exported:
        with workspace.reading() as project:
            return views.export_view(project, table, view, folder, format=format, nested=nested)

    return download(table, write)
