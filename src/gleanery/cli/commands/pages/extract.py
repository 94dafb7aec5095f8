"""The `extract` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gleanery.cli.options import Delay, Pages


def extract(
    pages: Pages,
    recipe: Annotated[Path, typer.Option(metavar="FILE", help="The recipe file that `learn` wrote.")],
    delay: Delay = 1.0,
) -> None:
    """Apply a recipe to pages, and print their records as JSON Lines."""
    from gleanery.api.pages.saved_pages import extract_records
    from gleanery.values.json import dumps

    for record in extract_records(pages, recipe, delay=delay, report=partial(typer.echo, err=True)):
        print(dumps(record.as_dict(exact=True)))
