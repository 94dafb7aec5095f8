"""The `worker` command."""

from typing import Annotated

from typer import Option

from gleanery.cli.options import Verbose


def worker(
    db: Annotated[str, Option(metavar="URL", help="The cluster's database: postgresql://user@host/name.")],
    jobs: Annotated[int, Option(metavar="N", min=1, help="How many sites it harvests at once.")] = 25,
    job_seconds: Annotated[
        float, Option(metavar="SECONDS", min=0, help="How long it crawls a site before the next has a turn.")
    ] = 300,
    verbose: Verbose = False,
) -> None:
    """Be one worker of a cluster, until it is stopped. Run one for each core.

    Give the workers sites with `harvest --cluster`.
    """
    from gleanery.cli.log import log
    from gleanery.cluster.timing import Timing
    from gleanery.cluster.worker.supervisor import work

    work(db, jobs, Timing(job_seconds), log)
