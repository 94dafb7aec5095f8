"""The `explain` command."""

from pathlib import Path
from typing import Annotated

import typer

from gleanery.errors import InputError


def explain(
    pages: Annotated[list[Path] | None, typer.Argument(help="Saved pages to explain, in place of a project.")] = None,
    field: Annotated[str | None, typer.Option(help="Show this field's best candidates, not a line for each.")] = None,
    project: Annotated[Path, typer.Option(metavar="DIR", help="The project's folder.")] = Path(),
    site: Annotated[str | None, typer.Option(help="Only this site of the project.")] = None,
    db: Annotated[str | None, typer.Option(metavar="URL", help="The database, with its password if needed.")] = None,
    schema: Annotated[str | None, typer.Option(help="For saved pages: a built-in's name, or a YAML file.")] = None,
    examples: Annotated[Path | None, typer.Option(help="For saved pages: JSON Lines of their values.")] = None,
    model: Annotated[Path | None, typer.Option(help="For saved pages: a folder that `train` wrote.")] = None,
) -> None:
    """Show how a site's pages were grouped, and why each field got its rule."""
    from gleanery.cli.explanation import explanation_lines
    from gleanery.pipeline.explaining import explain_pages, explain_project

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
