"""Sites: adding, changing and removing them, and how each is doing."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from gleanery.project import add_sites
from gleanery.project.remove_site import remove_site as remove_from_project
from gleanery.project.settings import Settings
from gleanery.project.status import RunState, SiteOverview, overviews, site_addresses
from gleanery.project.verdict import Verdict
from gleanery.web.api.shapes import Answer, Body, Limit, Offset
from gleanery.web.workspace import Served

router = APIRouter(prefix="/sites", tags=["sites"])

_DEFAULT = Settings()
_Texts = tuple[Annotated[str, Field(min_length=1)], ...]


class SiteSettings(Body):
    """As in gleanery.yaml. Those that name a file, a program or a secret can be set only there."""

    delay: float | None = Field(default=_DEFAULT.delay, ge=0)
    """Null clears it, as it does `concurrency`: the project's own setting then holds."""
    concurrency: int | None = Field(default=_DEFAULT.concurrency, gt=0)
    render: Literal["auto", "always", "never"] = _DEFAULT.render
    sitemaps: bool = _DEFAULT.sitemaps
    like: _Texts = ()
    include: _Texts = ()
    exclude: _Texts = ()
    depth: int | None = Field(default=None, ge=0)
    list_only: bool | None = None

    def given(self) -> Settings:
        return Settings(**self.model_dump(exclude_unset=True, exclude=self.cleared()))

    def cleared(self) -> set[str]:
        return {name for name in ("delay", "concurrency") if getattr(self, name) is None}


class SiteChoices(Body):
    schema_id: str | None = None
    """One of `/schemas`. A site that has none stores pages only."""
    settings: SiteSettings = SiteSettings()


class SiteChange(SiteChoices):
    url: str | None = None


class NewSite(SiteChoices):
    url: str


class Site(Answer):
    """From `run` on, the figures are those of the latest run."""

    name: str
    url: str
    schema_id: str | None
    settings: SiteSettings | None
    """Null for a site that is in the database but not in this folder's gleanery.yaml."""
    table: str | None = None
    """The one that holds its records."""
    state: Literal["new", RunState] = "new"
    error: str | None = None
    verdict: Verdict = "unfinished"
    missing: list[str] = Field(default_factory=list)
    """The records that are known to be missing or unread: which, why, and what to do."""
    attention: list[str] = Field(default_factory=list)
    """The doubts, such as values that are held back until a person has looked at them."""
    worker: str | None = None
    due_at: datetime | None = None
    """When the cluster takes it up next."""
    pages: int = 0
    targets: int = 0
    records: int = 0
    run: int | None = None
    active_at: datetime | None = None
    waiting: int = 0
    requests_per_second: float = 0
    counts: dict[str, int] = Field(default_factory=dict)
    """`requests`, and the pages that were `new`, `changed` and `unchanged`."""
    skipped: dict[str, int] = Field(default_factory=dict)
    """Addresses, by reason."""
    failed: dict[str, int] = Field(default_factory=dict)


class Sites(Answer):
    total: int
    sites: list[Site]


@router.get("")
def list_sites(
    workspace: Served,
    q: Annotated[str, Query(description="A part of the name or the address.")] = "",
    offset: Offset = 0,
    limit: Limit = 50,
) -> Sites:
    with workspace.reading() as project:
        names = [name for name, url in site_addresses(project).items() if q.casefold() in f"{name} {url}".casefold()]
        return Sites(total=len(names), sites=list(map(_site, overviews(project, names[offset : offset + limit]))))


@router.post("", status_code=201)
def add_site(new: NewSite, workspace: Served) -> Site:
    """It makes no request: start a harvest next."""
    with workspace.editing() as project:
        entry = add_sites.add_site(project, new.url, new.schema_id, new.settings.given())
    return get_site(entry.name, workspace)


@router.get("/{site}")
def get_site(site: str, workspace: Served) -> Site:
    with workspace.reading() as project:
        return _site(*overviews(project, [site]))


@router.patch("/{site}")
def change_site(site: str, change: SiteChange, workspace: Served) -> Site:
    """What is left out stays as it is. The change holds from the next harvest on."""
    with workspace.editing() as project:
        given, cleared = change.settings.given(), change.settings.cleared()
        add_sites.change_site(project, site, change.schema_id, given, url=change.url, cleared=cleared)
    return get_site(site, workspace)


@router.delete("/{site}", status_code=204)
def remove_site(site: str, workspace: Served) -> None:
    """With its pages, its recipe, its history, and the records that no other site shows."""
    with workspace.writing() as project:
        remove_from_project(project, site)


def _site(site: SiteOverview) -> Site:
    shown = site.entry and site.entry.settings.model_dump(mode="json", include=set(SiteSettings.model_fields))
    status = vars(site.status) | {"table": site.status.schema} if site.status else {}
    return Site.model_validate(status | vars(site) | {"settings": shown})
