"""The `changes` command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option, echo

from gleanery.cli.options import Db, Project, Site


def changes(
    project: Project = Path(),
    db: Db = None,
    since: Annotated[str | None, Option(metavar="SPAN|DATE", help="Such as 7d, 12h or 2025-03-01.")] = None,
    site: Site = None,
    kind: Annotated[Literal["new", "changed", "moved", "gone"] | None, Option(help="Only this kind of change.")] = None,
    field: Annotated[str | None, Option(metavar="NAME", help="Only the changes to this field's value.")] = None,
    as_json: Annotated[bool, Option("--json", help="A JSON line for each change, with its record.")] = False,
) -> None:
    """List the records that were new, changed, moved or gone, the oldest first."""
    from gleanery.api import changes
    from gleanery.cli.output.changes import lines_of
    from gleanery.values.json import dumps

    change = None
    for change in changes.changes(project, db=db, since=since, site=site, kind=kind, field=field):
        print(dumps(change.as_dict(exact=True)) if as_json else "\n".join(lines_of(change)))
    if change is None:
        echo("No changes.", err=True)
