"""Rebuilds a project's records from its stored pages, with no request."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection

from gleanery.api.summary import Summary, summary_of
from gleanery.errors import GleaneryError
from gleanery.pipeline.process.extract import mark_for_extraction
from gleanery.pipeline.rebuild import rebuild
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import writing_to
from gleanery.project.recipe_files import reconcile
from gleanery.project.site import Site, schemas_of, sites_of
from gleanery.store.rebuild.effect import Effect
from gleanery.store.records import losses_of, prepare_tables


def reextract(
    project: str | Path = ".",
    *,
    db: str | None = None,
    confirm: Callable[[list[str]], bool] = lambda losses: False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Take in edited recipes and schemas, learn new fields, and extract every page again, whole or not at all.

    If a schema's change would drop or retype stored data, `confirm` is shown the losses and must agree.
    """
    with writing_to(project, db) as opened:
        all_sites = sites_of(opened)
        if not (sites := [site for site in all_sites if has_recipe(site)]):
            raise GleaneryError(f"No site of {project} has a recipe for its schema yet. Run harvest, with --schema.")
        schemas = schemas_of(sites)
        for site in sites:
            reconcile(site)  # a mistake in an edited recipe must stop us before the question
        with opened.database.reading() as connection:
            losses = [loss for schema in schemas for loss in losses_of(connection, schema)]
        allow_loss = bool(losses) and confirm(losses)

        def change(connection: Connection) -> None:
            for schema in schemas:
                prepare_tables(connection, schema, allow_loss)
            for site in sites:
                mark_for_extraction(connection, site)

        report_losses(rebuild(sites, change, progress=progress), sites[0].add_notice)
        for site in all_sites:
            if site.schema and site not in sites:
                site.add_notice(f'It has no recipe for "{site.schema.name}" yet. Run harvest to find its pages.')
        return Summary(opened.folder, [summary_of(site) for site in all_sites if site.schema])


def has_recipe(site: Site) -> bool:
    return bool(site.schema and site.recipe and site.recipe.schema.name == site.schema.name)


def report_losses(effect: Effect, notify: Callable[[str], None]) -> None:
    for loss in effect.losses:
        notify(f"Now {loss}.")
