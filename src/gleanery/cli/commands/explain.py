"""The `explain` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gleanery.cli.options import Db, Examples, Model, Project, Site
from gleanery.errors import InputError


def explain(
    pages: Annotated[list[Path] | None, Argument(metavar="[PAGES]", help="Saved pages, in place of a project.")] = None,
    project: Project = Path(),
    db: Db = None,
    site: Site = None,
    field: Annotated[str | None, Option(metavar="NAME", help="Show this field's best candidates.")] = None,
    schema: Annotated[str | None, Option(metavar="NAME|FILE", help="What the saved pages hold.")] = None,
    examples: Examples = None,
    model: Model = None,
) -> None:
    """Show how a site's pages were grouped, and why each field got its rule."""
    from gleanery.api.explain import explain_pages, explain_project
    from gleanery.cli.explanation import explanation_lines

    if pages and schema:
        explanations = [explain_pages(pages, schema, field=field, examples=examples, model=model)]
    elif pages:
        raise InputError("Saved pages need --schema. For a project, give its folder as --project DIR.")
    elif schema or examples or model:
        raise InputError("--schema, --examples and --model are for saved pages. A project has them in gleanery.yaml.")
    else:
        explanations = explain_project(project, db=db, site=site, field=field)
    for explanation in explanations:
        print(*explanation_lines(explanation, in_full=field is not None), sep="\n")
