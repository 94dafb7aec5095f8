"""The tasks that can run as jobs. What can be told wrong beforehand is refused here, not minutes later."""

from collections.abc import Sequence
from functools import partial

from gleanery.api import recipes
from gleanery.api.background.manager import Task
from gleanery.api.harvest import harvest as run_harvest
from gleanery.api.reextract import reextract
from gleanery.api.suggest import suggest_schema
from gleanery.crawl import start_url
from gleanery.errors import InputError
from gleanery.project.project import Project
from gleanery.project.site import entries_named, site_named


def harvest(
    project: Project, db: str | None, names: Sequence[str], max_pages: int | None, *, retry_failed: bool
) -> Task:
    entries = entries_named(project, names)
    urls = [entry.url for entry in entries] if names else []
    work = partial(run_harvest, urls, project=project.folder, db=db, max_pages=max_pages, retry_failed=retry_failed)
    return Task("harvest", [entry.name for entry in entries], work)


def reextraction(project: Project, db: str | None, *, allow_loss: bool) -> Task:
    if not (names := [entry.name for entry in project.file.sites() if entry.schema]):
        raise InputError("No site of the project has a schema, so there is nothing to extract.")
    return Task("reextract", names, partial(reextract, project.folder, db=db, confirm=partial(_answer, allow_loss)))


def restoration(project: Project, db: str | None, site: str, version: int) -> Task:
    with project.database.reading() as connection:
        recipes.version_of(connection, site_named(project, site), version)
    return Task("restore", [site], partial(recipes.restore_recipe, project.folder, site=site, version=version, db=db))


def acceptance(project: Project, db: str | None, site: str) -> Task:
    name = site_named(project, site).name
    return Task("accept", [name], partial(recipes.accept, project.folder, site=name, db=db))


def draft(url: str, delay: float, max_pages: int) -> Task:
    return Task("draft", [], partial(suggest_schema, [start_url(url)], delay=delay, max_pages=max_pages))


def _answer(agrees: bool, _losses: list[str]) -> bool:
    return agrees
