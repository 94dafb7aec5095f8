"""The changes to a table's records: looking through them, and taking them away as a file."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import FileResponse
from pydantic import AwareDatetime

from gleanery.api.tables import history
from gleanery.api.tables.views import Exported
from gleanery.errors import InputError
from gleanery.store.history.changes import Kind
from gleanery.web.api.downloads import download
from gleanery.web.api.shapes import Answer, Limit, Offset, OnSite, Words, exactly
from gleanery.web.workspace import Served

router = APIRouter(prefix="/tables", tags=["tables"])


class Difference(Answer):
    field: str
    before: Any
    after: Any


class Relisting(Answer):
    """The gone record that a new one is likely to be, and how they differ."""

    record_id: int
    url: str
    fields: list[Difference]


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
    relisting: Relisting | None


class Changes(Answer):
    total: int
    changes: list[Change]


def _view(
    site: OnSite = None,
    record_id: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    kind: Literal[Kind, "relisted"] | None = None,
    field: Annotated[str | None, Query(description="Only the changes to this field.")] = None,
    since: Annotated[AwareDatetime | None, Query(description="Such as `2025-03-01T00:00:00Z`.")] = None,
    q: Words = "",
) -> history.HistoryView:
    return history.HistoryView(site, record_id, kind, field, since and _in_utc(since), q)


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC)
    except OverflowError:
        raise InputError(f"since: {time.isoformat()} is out of range.") from None


_Viewed = Annotated[history.HistoryView, Depends(_view)]


@router.get("/{table:path}/changes", response_model=Changes)
def list_changes(table: str, view: _Viewed, workspace: Served, offset: Offset = 0, limit: Limit = 50) -> Response:
    """The newest first. Only a main table has a history."""
    with workspace.reading() as project:
        total, changes = history.some_changes(project, table, view, offset, limit)
    return exactly(Changes.model_validate({"total": total, "changes": changes}))


@router.get("/{table:path}/changes/export", response_class=FileResponse)
def export_changes(
    table: str, view: _Viewed, workspace: Served, format: Literal["jsonl", "csv"] = "jsonl"
) -> FileResponse:
    """The oldest first. CSV has a row for each field that changed."""

    def write(folder: Path) -> Exported:
        path = folder / f"changes.{format}"
        with workspace.reading() as project:
            return Exported(path, history.export_changes(project, table, view, path))

    return download(f"{table}-changes", write)
