"""The `inspect` command."""

import json
from pathlib import Path
from typing import Annotated

import typer


def inspect(
    pages: Annotated[list[Path], typer.Argument(help="Saved pages: files, folders of .html, or WARC files.")],
    schema: Annotated[str | None, typer.Option(help="Also say whether each page is a target of this schema.")] = None,
    model: Annotated[Path | None, typer.Option(help="A folder that `gleanery train` wrote.")] = None,
) -> None:
    """Print a JSON line for each page: its title, main content and next page, and whether it is a target."""
    from gleanery.explore import inspect_pages
    from gleanery.page.saved import read_pages
    from gleanery.schema import load_schema

    wanted = None if schema is None else load_schema(schema)
    for inspection in inspect_pages(read_pages(pages), wanted, model):
        print(json.dumps(inspection.as_dict(), ensure_ascii=False))
