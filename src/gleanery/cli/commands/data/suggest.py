"""The `suggest` command."""

from typing import Annotated

from typer import Argument, Option

from gleanery.cli.log import tell
from gleanery.cli.options import Verbose


def suggest(
    source: Annotated[list[str], Argument(metavar="URL|PAGES", help="A site's address, or its saved pages.")],
    delay: Annotated[float, Option(min=0, metavar="SECONDS", help="Between requests.")] = 1.0,
    max_pages: Annotated[int, Option(metavar="N", min=1, help="How many pages of the site to look at.")] = 40,
    verbose: Verbose = False,
) -> None:
    """Print a draft schema, made from a site's own labels and values."""
    from gleanery.api.pages.suggest import suggest_schema
    from gleanery.cli.output.progress import showing_progress

    with showing_progress() as progress:
        draft = suggest_schema(source, delay=delay, max_pages=max_pages, progress=progress, report=tell)
    print(draft, end="")
