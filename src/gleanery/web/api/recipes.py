"""A site's recipe: its versions, the way back to one, and the way to overrule a doubt."""

from datetime import datetime

from fastapi import APIRouter

from gleanery.api import recipes
from gleanery.api.background import tasks
from gleanery.project.site import site_named
from gleanery.store.recipes import Origin, versions_after
from gleanery.web.api.jobs import Job, job_of
from gleanery.web.api.shapes import Answer
from gleanery.web.workspace import Served

router = APIRouter(prefix="/sites/{site}", tags=["recipes"])


class RecipeVersion(Answer):
    version: int
    origin: Origin
    created_at: datetime


class Recipes(Answer):
    recipes: list[RecipeVersion]


class Recipe(RecipeVersion):
    text: str
    """YAML, as in recipes/."""
    difference: str
    """From the version before, as a unified diff."""
    changed_fields: list[str]
    """Those whose rules differ from the version before."""


@router.get("/recipes")
def list_recipes(site: str, workspace: Served) -> Recipes:
    """The newest first. That one is in use."""
    with workspace.reading() as project, project.database.reading() as connection:
        return Recipes.model_validate({"recipes": versions_after(connection, site_named(project, site).id, 0)[::-1]})


@router.get("/recipes/{version}")
def get_recipe(site: str, version: int, workspace: Served) -> Recipe:
    with workspace.reading() as project, project.database.reading() as connection:
        found = recipes.version_of(connection, site_named(project, site), version)
        difference, fields = recipes.difference_of(connection, found), recipes.changed_fields(connection, found)
        return Recipe(**vars(found), difference=difference, changed_fields=fields)


@router.post("/recipes/{version}/restore", status_code=202)
def restore_recipe(site: str, version: int, workspace: Served) -> Job:
    """Makes a copy of that version the newest, and reads the stored pages with it. It makes no request."""
    with workspace.reading() as project:
        return job_of(workspace.jobs.start(tasks.restoration(project, workspace.db, site, version)))


@router.post("/accept", status_code=202)
def accept_held_back(site: str, workspace: Served) -> Job:
    """Stores what the recipe reads on the pages that were held back."""
    with workspace.reading() as project:
        return job_of(workspace.jobs.start(tasks.acceptance(project, workspace.db, site)))
