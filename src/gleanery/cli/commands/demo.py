"""The `demo` command."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    project: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the project in this new folder.")] = None,
) -> None:
    """Harvest three small invented sites on this machine, and show their records. It needs no network."""
    from gleanery.cli.progress import showing_progress
    from gleanery.cli.trials import print_trials
    from gleanery.demo import SITES
    from gleanery.demo.trial import trials

    typer.echo("Serving three invented sites on this machine. Each harvest gets only a URL and a schema.", err=True)
    with showing_progress() as progress:
        done = list(trials(SITES, project, progress))
    print_trials(done, project)
