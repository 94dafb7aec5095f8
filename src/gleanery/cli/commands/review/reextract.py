"""The `reextract` command."""

import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def reextract(
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder.")] = Path(),
    db: Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")] = None,
    yes: Annotated[bool, Option("--yes", help="Drop or retype stored data without asking.")] = False,
) -> None:
    """Rebuild the records from the stored pages, with no request.

    Run it after editing a schema or a recipe. A new field is learned for every site, and gets its column.
    """
    from gleanery.api.edits.reextract import reextract
    from gleanery.cli.output.progress import showing_progress
    from gleanery.cli.output.summary import print_summary

    with ExitStack() as stack:
        # Opened at the first report, since a live display would write over the question.
        display = cache(lambda: stack.enter_context(showing_progress()))
        summary = reextract(
            project, db=db, confirm=lambda losses: yes or _agrees_to(losses), progress=lambda now: display()(now)
        )
    print_summary(summary)


def _agrees_to(losses: list[str]) -> bool:
    if not sys.stdin.isatty():
        return False
    listed = "".join(f"  - {loss}\n" for loss in losses)
    return typer.confirm(f"The schema has changed:\n{listed}The stored pages are kept. Go ahead?", err=True)
