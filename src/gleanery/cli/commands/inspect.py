"""The `inspect` command."""

import json
from functools import partial
from typing import Annotated

import typer

from gleanery.cli.options import Model, Pages


def inspect(
    pages: Pages,
    schema: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Also say whether each page is a target of this schema.")
    ] = None,
    model: Model = None,
) -> None:
    """Print a JSON line for each page: its title, main content and next page, and whether it is a target."""
    from gleanery.api.saved_pages import inspect_pages

    for inspection in inspect_pages(pages, schema, model=model, report=partial(typer.echo, err=True)):
        print(json.dumps(inspection.as_dict(), ensure_ascii=False))
