"""The `stop` command."""

from pathlib import Path
from typing import Annotated

import typer

from gleanery.cli.options import Db, Project


def stop(
    project: Project = Path(),
    db: Db = None,
    site: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this site. May be repeated.")] = None,
) -> None:
    """Take sites back from the cluster: their runs pause, and their schedules end. The workers stay up."""
    from gleanery import cluster
    from gleanery.cli.log import tell
    from gleanery.cli.output.terminal import counted

    if stopped := cluster.stop(project, sites=site or (), db=db):
        tell(f"Stopped {counted(len(stopped), 'site')}. To go on, harvest again.")
    else:
        tell("The cluster had nothing to stop.")
