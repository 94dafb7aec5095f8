"""The tasks that can run as jobs. What can be told wrong beforehand is refused here, not minutes later."""

from collections.abc import Sequence
from functools import partial

from gleanery.crawl import start_url
from gleanery.errors import InputError
from gleanery.pipeline import harvesting, versions
from gleanery.pipeline.jobs import Task
from gleanery.pipeline.lookup import entries_named, site_named
from gleanery.pipeline.project import Project
from gleanery.pipeline.reextract import reextract
from gleanery.pipeline.suggesting import suggest_schema


def harvest(
    project: Project, db: str | None, names: Sequence[str], max_pages: int | None, *, retry_failed: bool
) -> Task:
    entries = entries_named(project, names)
    urls = [entry.url for entry in entries] if names else []
    work = partial(
        harvesting.harvest, urls, project=project.folder, db=db, max_pages=max_pages, retry_failed=retry_failed
    )
    return Task("harvest", [entry.name for entry in entries], work)


def reextraction(project: Project, db: str | None, *, allow_loss: bool) -> Task:
    if not (names := [entry.name for entry in project.file.sites() if entry.schema]):
        raise InputError("No site of the project has a schema, so there is nothing to extract.")
    return Task("reextract", names, partial(reextract, project.folder, db=db, confirm=partial(_answer, allow_loss)))


def restoration(project: Project, db: str | None, site: str, version: int) -> Task:
    with project.database.reading() as connection:
        versions.version_of(connection, site_named(project, site), version)
    return Task("restore", [site], partial(versions.restore_recipe, project.folder, site=site, version=version, db=db))


def acceptance(project: Project, db: str | None, site: str) -> Task:
    name = site_named(project, site).name
    return Task("accept", [name], partial(versions.accept, project.folder, site=name, db=db))


def draft(url: str, delay: float, max_pages: int) -> Task:
    return Task("draft", [], partial(suggest_schema, [start_url(url)], delay=delay, max_pages=max_pages))


def _answer(agrees: bool, _losses: list[str]) -> bool:
    return agrees
