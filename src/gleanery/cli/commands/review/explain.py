"""The `explain` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gleanery.cli.options import Db, Delay, Examples, Fields, Model, Project, Site, schema_from
from gleanery.errors import InputError


def explain(
    pages: Annotated[
        list[str] | None, Argument(metavar="[PAGES]", help="Files or URLs, in place of a project.")
    ] = None,
    project: Project = Path(),
    db: Db = None,
    site: Site = None,
    field: Annotated[str | None, Option(metavar="NAME", help="Show this field's best candidates.")] = None,
    schema: Annotated[str | None, Option(metavar="NAME|FILE", help="What the saved pages hold.")] = None,
    fields: Fields = None,
    examples: Examples = None,
    model: Model = None,
    delay: Delay = 1.0,
) -> None:
    """Show how a site's pages were grouped, and why each field got its rule."""
    from gleanery.api.explain import explain_pages, explain_project
    from gleanery.cli.output.explanation import explanation_lines

    wanted = schema_from(schema, fields)
    if pages and wanted:
        explanations = [explain_pages(pages, wanted, field=field, examples=examples, model=model, delay=delay)]
    elif pages:
        raise InputError("Saved pages need --schema or --fields. For a project, give its folder as --project DIR.")
    elif wanted or examples or model:
        raise InputError("A schema, --examples and --model are for saved pages. A project has them in gleanery.yaml.")
    else:
        explanations = explain_project(project, db=db, site=site, field=field)
    for explanation in explanations:
        print(*explanation_lines(explanation, in_full=field is not None), sep="\n")
