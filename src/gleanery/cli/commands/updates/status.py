"""The `status` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gleanery.cli.options import Db, Project


def status(
    project: Project = Path(),
    db: Db = None,
    site: Annotated[str | None, Option(metavar="NAME", help="Only this site, in full.")] = None,
    failed: Annotated[bool, Option("--failed", help="List the URLs that failed, in place of the sites.")] = False,
    workers: Annotated[bool, Option("--workers", help="List the cluster's workers, in place of the sites.")] = False,
    as_json: Annotated[bool, Option("--json", help="A JSON line for each site, failed URL or worker.")] = False,
) -> None:
    """Show each site's queue, rate and records, and why URLs were skipped or failed."""
    from dataclasses import asdict

    from gleanery.cli.log import tell
    from gleanery.cli.output.status import failed_line, json_line, status_lines, worker_line
    from gleanery.cluster import roster
    from gleanery.errors import InputError
    from gleanery.project import status

    if workers and (failed or site):
        raise InputError("--workers goes with neither --failed nor --site.")
    if failed:
        for url in status.failed_urls(project, site=site, db=db):
            print(json_line(url._asdict()) if as_json else failed_line(url))
    elif workers:
        if not (found := roster.workers(project, db=db)):
            tell("No worker is running.")
        for worker in found:
            print(json_line(asdict(worker)) if as_json else worker_line(worker))
    elif not (sites := status.status(project, site=site, db=db)):
        tell("This project has no site yet. Add one with: gleanery harvest URL")
    elif as_json:
        print(*(json_line(asdict(each)) for each in sites), sep="\n")
    else:
        print(*status_lines(sites, roster.workers(project, db=db)), sep="\n")
