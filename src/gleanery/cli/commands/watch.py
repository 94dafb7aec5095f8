"""The `watch` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option


def watch(
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder.")] = Path(),
    db: Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")] = None,
    once: Annotated[bool, Option("--once", help="Harvest the sites that are due, post, and end.")] = False,
) -> None:
    """Harvest each site on its schedule, and post changes, repairs and failures to its webhook.

    Both are settings in gleanery.yaml.
    """
    from gleanery.cli.summary import print_summary
    from gleanery.cli.terminal import printable
    from gleanery.pipeline import watching

    try:
        watching.watch(
            project, db=db, once=once, harvested=print_summary, tell=lambda text: typer.echo(printable(text), err=True)
        )
    except KeyboardInterrupt:
        typer.echo("Stopped. Run it again to go on.", err=True)
        raise typer.Exit(130) from None
