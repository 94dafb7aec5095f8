"""The tasks that can run as jobs. What can be told wrong beforehand is refused here, not minutes later."""

from collections.abc import Sequence
from functools import partial

from gleanery.api.background.manager import Task
from gleanery.api.edits import recipes
from gleanery.api.edits.change_schema import SchemaChange, change_schema
from gleanery.api.edits.reextract import reextract
from gleanery.api.harvest import harvest as run_harvest
from gleanery.api.pages.suggest import suggest_schema
from gleanery.crawl import start_url
from gleanery.errors import InputError
from gleanery.project.project import Project
from gleanery.project.schema_files import losses_in, schema_files
from gleanery.project.site import entries_named, site_named
from gleanery.schema import Schema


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
    agreed = _losses_of_one_schema(project) if allow_loss else []
    return Task("reextract", names, partial(reextract, project.folder, db=db, confirm=partial(_are_among, agreed)))


def schema_change(
    project: Project, db: str | None, schema_id: str, text: str | None, renames: dict[str, str], losses: list[str]
) -> Task:
    names = [site.name for site in SchemaChange(project, schema_id, text, renames).sites]
    work = partial(change_schema, project.folder, schema_id, text=text, renames=renames, agreed_losses=losses, db=db)
    return Task("reextract", names, work)


def restoration(project: Project, db: str | None, site: str, version: int, losses: list[str]) -> Task:
    with project.database.reading() as connection:
        recipes.version_of(connection, site_named(project, site), version)
    confirm = partial(_are_among, losses)
    work = partial(recipes.restore_recipe, project.folder, site=site, version=version, db=db, confirm=confirm)
    return Task("restore", [site], work)


def acceptance(project: Project, db: str | None, site: str) -> Task:
    name = site_named(project, site).name
    return Task("accept", [name], partial(recipes.accept, project.folder, site=name, db=db))


def draft(url: str, delay: float, max_pages: int) -> Task:
    return Task("draft", [], partial(suggest_schema, [start_url(url)], delay=delay, max_pages=max_pages))


def _losses_of_one_schema(project: Project) -> list[str]:
    """A yes that names no schema can stand for only one."""
    schemas = {file.id: file.loaded for file in schema_files(project).values() if file.sites}
    losses = {id: losses_in(project, schema) for id, schema in schemas.items() if isinstance(schema, Schema)}
    if len(losing := [id for id in losses if losses[id]]) > 1:
        raise InputError(f"{' and '.join(losing)} would each lose stored data. Apply them one at a time.")
    return losses[losing[0]] if losing else []


def _are_among(agreed: list[str], losses: list[str]) -> bool:
    return set(losses) <= set(agreed)
