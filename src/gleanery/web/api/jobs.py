"""Long work: starting it, following it and stopping it."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from gleanery.api.background import manager, tasks
from gleanery.api.edits.change_schema import SchemaChange
from gleanery.pipeline.runtime.progress import Stage
from gleanery.project.verdict import Verdict
from gleanery.web.api.schemas import SchemaContent, SchemaSource, content_of
from gleanery.web.api.shapes import Answer, Body, Consent, Effect
from gleanery.web.workspace import Served

router = APIRouter(tags=["jobs"])


class Progress(Answer):
    site: str
    stage: Stage
    pages: int
    """What this stage has handled."""
    waiting: int | None
    """What it knows to be left."""


class Job(Answer):
    id: int
    kind: manager.Kind
    sites: list[str]
    state: manager.State
    created_at: datetime
    ended_at: datetime | None
    progress: list[Progress]
    error: str | None
    notices: dict[str, list[str]]
    """By site."""
    verdicts: dict[str, Verdict]
    """Of the sites that a harvest has run. If there are any, the `error` is made of theirs."""
    draft: SchemaContent | None


class Jobs(Answer):
    jobs: list[Job]


class NewHarvest(Body):
    sites: tuple[str, ...] = ()
    """By default all."""
    max_pages: int | None = Field(default=None, ge=1)
    """Pause each site after this many pages."""
    retry_failed: bool = False


class NewReextraction(Body):
    allow_loss: bool = False
    """Go ahead although one schema has `losses`."""


class SchemaEdit(Consent):
    source: SchemaSource | None = None
    """By default the file stays as it is, and only the records change."""
    renames: dict[str, str] = Field(default_factory=dict)
    """The new names of the record's own fields, by their former ones."""

    @property
    def text(self) -> str | None:
        return self.source.as_text() if self.source else None


class NewDraft(Body):
    url: str
    delay: float = Field(default=1, ge=0)
    max_pages: int = Field(default=40, ge=1, le=500)


@router.post("/harvests", status_code=202)
def start_harvest(new: NewHarvest, workspace: Served) -> Job:
    """It resumes an unfinished run, or else revisits. It waits while another process writes to the project."""
    with workspace.reading() as project:
        work = tasks.harvest(project, workspace.db, new.sites, new.max_pages, retry_failed=new.retry_failed)
    return job_of(workspace.jobs.start(work))


@router.post("/reextractions", status_code=202)
def start_reextraction(new: NewReextraction, workspace: Served) -> Job:
    """Takes in edited schemas and recipes, and reads every stored page again. It makes no request."""
    with workspace.reading() as project:
        work = tasks.reextraction(project, workspace.db, allow_loss=new.allow_loss)
    return job_of(workspace.jobs.start(work))


@router.post("/schemas/{schema_id}/preview")
def preview_schema(schema_id: str, edit: SchemaEdit, workspace: Served) -> Effect:
    """Reads the stored pages with the edited schema, and stores nothing."""
    with workspace.writing() as project:
        return Effect.model_validate(SchemaChange(project, schema_id, edit.text, edit.renames).run(lambda _: False))


@router.post("/schemas/{schema_id}/apply", status_code=202)
def apply_schema(schema_id: str, edit: SchemaEdit, workspace: Served) -> Job:
    """Changes the schema's file and its sites' records, both or neither."""
    with workspace.reading() as project:
        work = tasks.schema_change(project, workspace.db, schema_id, edit.text, edit.renames, edit.losses)
    return job_of(workspace.jobs.start(work))


@router.post("/drafts", status_code=202)
def start_draft(new: NewDraft, workspace: Served) -> Job:
    """Looks at some pages of a site, and drafts a schema from their labels and values. Nothing is stored."""
    return job_of(workspace.jobs.start(tasks.draft(new.url, new.delay, new.max_pages)))


@router.get("/jobs")
def list_jobs(workspace: Served) -> Jobs:
    """Those of this server since it started, the oldest first."""
    return Jobs(jobs=list(map(job_of, workspace.jobs.all())))


@router.get("/jobs/{job_id}")
def get_job(job_id: int, workspace: Served) -> Job:
    return job_of(workspace.jobs.get(job_id))


@router.post("/jobs/{job_id}/stop", status_code=202)
def stop_job(job_id: int, workspace: Served) -> Job:
    """What it has stored stays."""
    workspace.jobs.stop(job := workspace.jobs.get(job_id))
    return job_of(job)


def job_of(job: manager.Job) -> Job:
    state, outcome = job.state, job.outcome  # in this order, an ended state always has its outcome
    return Job(
        id=job.id,
        kind=job.task.kind,
        sites=job.task.sites,
        state=state,
        created_at=job.created_at,
        ended_at=job.ended_at,
        progress=list(map(Progress.model_validate, job.progress.values())),
        error=outcome.error if outcome else None,
        notices=outcome.notices if outcome else {},
        verdicts=outcome.verdicts if outcome else {},
        draft=content_of(outcome.text) if outcome and outcome.text else None,
    )
