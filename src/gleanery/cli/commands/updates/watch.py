"""The `watch` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from gleanery.cli.options import Db, Project, Verbose


def watch(
    project: Project = Path(),
    db: Db = None,
    once: Annotated[bool, Option("--once", help="Harvest the sites that are due, post, and end.")] = False,
    cluster: Annotated[
        bool, Option("--cluster", help="Hand the schedules to the database's workers, and end.")
    ] = False,
    verbose: Verbose = False,
) -> None:
    """Harvest each site on its schedule, and post changes, repairs and failures to its webhook.

    Both are settings in gleanery.yaml.
    """
    from gleanery.api import watch
    from gleanery.cli.log import tell
    from gleanery.cli.output.summary import print_summary
    from gleanery.cli.output.terminal import counted
    from gleanery.cluster import submit_schedules
    from gleanery.errors import InputError

    if cluster and once:
        raise InputError("--once and --cluster don't go together: the workers keep a schedule until `gleanery stop`.")
    if cluster:
        tell(f"The cluster now watches {counted(len(submit_schedules(project, db=db)), 'site')}.")
        return
    try:
        watch.watch(project, db=db, once=once, harvested=print_summary, report=tell)
    except KeyboardInterrupt:
        tell("Stopped. Run it again to go on.")
        raise typer.Exit(130) from None
