"""The `status` command."""

from pathlib import Path
from typing import Annotated

import typer


def status(
    project: Annotated[Path, typer.Option(metavar="DIR", help="The project's folder.")] = Path(),
    db: Annotated[str | None, typer.Option(metavar="URL", help="The database, with its password if needed.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="List the URLs that failed, in place of the sites.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON line for each site, or each failed URL.")] = False,
) -> None:
    """Show each site's queue, rate and records, and why URLs were skipped or failed."""
    import json
    from dataclasses import asdict

    from gleanery.cli.summary import changes, outcome_lines, totals
    from gleanery.cli.terminal import printable
    from gleanery.pipeline import standing

    if failed:
        for url in standing.failed_urls(project, db=db):
            print(json.dumps(url._asdict()) if as_json else "\t".join(printable(part or "") for part in url))
        return
    if not (sites := standing.status(project, db=db)):
        typer.echo("This project has no site yet. Add one with: gleanery harvest URL", err=True)
    for site in sites:
        if as_json:
            print(
                json.dumps(asdict(site) | {"active_at": site.active_at.isoformat("T", "seconds")}, ensure_ascii=False)
            )
            continue
        print(f"{site.name}: {totals(site)}")
        print(f"  Run {site.run}: {site.state}, last active {site.active_at.astimezone():%Y-%m-%d %H:%M}")
        print(f"  Queue: {site.waiting:,} waiting; {site.requests_per_second:g} requests a second")
        print(f"  So far: {changes(site)}" if site.waiting else f"  In all: {changes(site)}")
        for line in (*outcome_lines(site), *([f"  {printable(site.error)}"] if site.error else [])):
            print(line)
