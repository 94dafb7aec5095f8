"""The `inspect` command."""

import json
from functools import partial
from typing import Annotated

import typer

from gleanery.cli.options import Delay, Fields, Model, Pages, schema_from


def inspect(
    pages: Pages,
    schema: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Also say whether each page is a target of this schema.")
    ] = None,
    fields: Fields = None,
    model: Model = None,
    delay: Delay = 1.0,
) -> None:
    """Print a JSON line for each page: its title, main content and next page, and whether it is a target."""
    from gleanery.api.pages.saved_pages import inspect_pages

    wanted, report = schema_from(schema, fields), partial(typer.echo, err=True)
    for inspection in inspect_pages(pages, wanted, model=model, delay=delay, report=report):
        print(json.dumps(inspection.as_dict(), ensure_ascii=False))
