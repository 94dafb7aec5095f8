"""How well a site's harvests go: its fields, its runs, and the addresses that failed."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from gleanery.api.summary import summary_of
from gleanery.project import status
from gleanery.project.site import site_named
from gleanery.web.api.shapes import Answer, Limit, Offset
from gleanery.web.workspace import Served

router = APIRouter(prefix="/sites/{site}", tags=["sites"])


class FieldHealth(Answer):
    name: str
    """Dotted, for a nested field."""
    fill_rate: float
    has_rule: bool
    confidence: float | None
    """Null for a rule that a person gave."""


class Fields(Answer):
    fields: list[FieldHealth]
    outdated: bool
    """Whether the schema has changed since the records were extracted."""


class Run(Answer):
    number: int
    started_at: datetime
    finished_at: datetime | None
    seconds: int
    error: str | None
    records: int | None
    """At its end, or at its last pause."""
    fill_rates: dict[str, float] | None


class Runs(Answer):
    total: int
    runs: list[Run]


class Failure(Answer):
    url: str
    reason: str
    detail: str | None
    found_on: str | None
    """A page that links to it."""


class Failures(Answer):
    total: int
    failures: list[Failure]


@router.get("/fields")
def list_fields(site: str, workspace: Served) -> Fields:
    with workspace.reading() as project:
        found = site_named(project, site)
        return Fields.model_validate({"fields": summary_of(found).fields, "outdated": status.is_outdated(found)})


@router.get("/runs")
def list_runs(site: str, workspace: Served, offset: Offset = 0, limit: Limit = 50) -> Runs:
    """The newest first."""
    with workspace.reading() as project:
        runs = status.runs_of(site_named(project, site))
    return Runs.model_validate({"total": len(runs), "runs": runs[offset : offset + limit]})


@router.get("/failures")
def list_failures(
    site: str,
    workspace: Served,
    reason: Annotated[str | None, Query(description="One of the keys of the site's `failed`.")] = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Failures:
    """The addresses that failed in the latest run."""
    with workspace.reading() as project:
        failed = status.failures_of(site_named(project, site), reason)
    return Failures.model_validate({"total": len(failed), "failures": failed[offset : offset + limit]})
