"""A site's recipe: its versions, the way back to one, and the way to overrule a doubt."""

from datetime import datetime
from functools import partial

from fastapi import APIRouter

from gleanery.api.background import tasks
from gleanery.api.edits import recipes
from gleanery.api.edits.preview import preview
from gleanery.project.site import site_named
from gleanery.store.recipes import Origin, versions_after
from gleanery.web.api.jobs import Job, job_of
from gleanery.web.api.shapes import Answer, Consent, Effect
from gleanery.web.workspace import Served

router = APIRouter(prefix="/sites/{site}", tags=["recipes"])


class RecipeVersion(Answer):
    version: int
    origin: Origin
    created_at: datetime


class ListedVersion(RecipeVersion):
    is_restorable: bool
    """It is for the site's present schema."""


class Recipes(Answer):
    recipes: list[ListedVersion]


class Recipe(RecipeVersion):
    text: str
    """YAML, as in recipes/."""
    difference: str
    """From the version before, as a unified diff."""
    changed_fields: list[str]
    """Those whose rules differ from the version before."""


class Example(Answer):
    """One value of one record, as its page writes it."""

    url: str
    field: str
    before: str
    after: str


class IllustratedEffect(Effect):
    examples: list[Example]


@router.get("/recipes")
def list_recipes(site: str, workspace: Served) -> Recipes:
    """The newest first. That one is in use."""
    with workspace.reading() as project, project.database.reading() as connection:
        found = site_named(project, site)
        versions = versions_after(connection, found.id, 0)[::-1]
        return Recipes(
            recipes=[ListedVersion(**vars(v), is_restorable=recipes.is_restorable(found, v)) for v in versions]
        )


@router.get("/recipes/{version}")
def get_recipe(site: str, version: int, workspace: Served) -> Recipe:
    with workspace.reading() as project, project.database.reading() as connection:
        found = recipes.version_of(connection, site_named(project, site), version)
        difference, fields = recipes.difference_of(connection, found), recipes.changed_fields(connection, found)
        return Recipe(**vars(found), difference=difference, changed_fields=fields)


@router.post("/recipes/{version}/restore", status_code=202)
def restore_recipe(site: str, version: int, workspace: Served, consent: Consent | None = None) -> Job:
    """Makes a copy of that version the newest, and reads the stored pages with it. It makes no request."""
    with workspace.reading() as project:
        work = tasks.restoration(project, workspace.db, site, version, consent.losses if consent else [])
    return job_of(workspace.jobs.start(work))


@router.post("/recipes/{version}/restore/preview")
def preview_restoring(site: str, version: int, workspace: Served) -> IllustratedEffect:
    with workspace.writing() as project:
        found = site_named(project, site)
        return IllustratedEffect.model_validate(preview(found, partial(recipes.try_restoring, found, version)))


@router.post("/accept/preview")
def preview_accepting(site: str, workspace: Served) -> IllustratedEffect:
    with workspace.writing() as project:
        found = site_named(project, site)
        return IllustratedEffect.model_validate(preview(found, partial(recipes.try_accepting, found)))


@router.post("/accept", status_code=202)
def accept_held_back(site: str, workspace: Served) -> Job:
    """Stores what the recipe reads on the pages that were held back."""
    with workspace.reading() as project:
        return job_of(workspace.jobs.start(tasks.acceptance(project, workspace.db, site)))
