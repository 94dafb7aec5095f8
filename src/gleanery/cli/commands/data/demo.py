"""The `demo` command."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from gleanery.errors import InputError

_FIRST_PORT = 8101


def demo(
    project: Annotated[Path | None, Option(metavar="DIR", help="Keep the project in this new folder.")] = None,
    serve: Annotated[bool, Option("--serve", help="Only serve invented sites, to practise on, until Ctrl-C.")] = False,
    port: Annotated[
        int | None, Option(metavar="N", min=1, max=65_500, help=f"The first site's port. Default: {_FIRST_PORT}.")
    ] = None,
    later: Annotated[bool, Option("--later", help="Serve the sites as they are a week later.")] = False,
) -> None:
    """Harvest four small invented sites on this machine, and show their records. It needs no network."""
    if serve and project:
        raise InputError("--serve harvests nothing, so it has no --project.")
    if serve:
        _serve(port or _FIRST_PORT, later)
    elif port or later:
        raise InputError("--port and --later go with --serve.")
    else:
        _harvest(project)


def _harvest(project: Path | None) -> None:
    from gleanery.cli.output.demo_results import print_trials
    from gleanery.cli.output.progress import showing_progress
    from gleanery.demo import SITES
    from gleanery.demo.trial import trials

    echo("Serving four invented sites on this machine. Each harvest gets only a URL and a schema.", err=True)
    with showing_progress() as progress:
        done = list(trials(SITES, project, progress))
    print_trials(done, project)


def _serve(port: int, later: bool) -> None:
    from gleanery.demo.practice import practice_sites

    with practice_sites(port, later=later) as sites, suppress(KeyboardInterrupt):
        for site in sites:
            echo(f"{site.url}  {site.title}, for {site.schema_option}")
        echo("Ctrl-C stops them.", err=True)
        while True:
            time.sleep(3600)
