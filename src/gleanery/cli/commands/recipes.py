"""The `recipes` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def recipes(
    site: Annotated[str | None, Argument(help="Its name, if the project has several sites.")] = None,
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder.")] = Path(),
    db: Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")] = None,
    diff: Annotated[int | None, Option(metavar="N", help="Show what version N changed.")] = None,
    restore: Annotated[int | None, Option(metavar="N", help="Go back to version N.")] = None,
) -> None:
    """List the versions of a site's recipe, show what one changed, or go back to one."""
    from gleanery.cli.summary import print_summary
    from gleanery.cli.terminal import printable
    from gleanery.errors import InputError
    from gleanery.pipeline import versions

    if diff is not None and restore is not None:
        raise InputError("Give either --diff or --restore.")
    if restore is not None:
        print_summary(versions.restore_recipe(project, site, restore, db=db))
    elif diff is not None:
        print(*map(printable, versions.recipe_difference(project, site, diff, db=db).split("\n")), sep="\n")
    else:
        for version in versions.recipe_versions(project, site, db=db):
            print(f"{version.version:3}  {version.created_at.astimezone():%Y-%m-%d %H:%M}  {version.origin}")
