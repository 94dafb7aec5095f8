"""The `recipes` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gleanery.cli.options import Db, Project, Site


def recipes(
    project: Project = Path(),
    db: Db = None,
    site: Site = None,
    diff: Annotated[int | None, Option(metavar="N", help="Show what version N changed.")] = None,
    restore: Annotated[int | None, Option(metavar="N", help="Go back to version N.")] = None,
    yes: Annotated[bool, Option("--yes", help="Go back even if that loses records or most values.")] = False,
) -> None:
    """List the versions of a site's recipe, show what one changed, or go back to one.

    --site is needed if the project has several.
    """
    from gleanery.api.edits import recipes
    from gleanery.cli.output.summary import print_summary
    from gleanery.cli.output.terminal import printable
    from gleanery.errors import InputError

    if diff is not None and restore is not None:
        raise InputError("Give either --diff or --restore.")
    if restore is not None:
        print_summary(recipes.restore_recipe(project, version=restore, site=site, db=db, confirm=lambda _: yes))
    elif diff is not None:
        difference = recipes.recipe_difference(project, site=site, version=diff, db=db)
        print(*map(printable, difference.split("\n")), sep="\n")
    else:
        for version in recipes.recipe_versions(project, site=site, db=db):
            print(f"{version.version:3}  {version.created_at.astimezone():%Y-%m-%d %H:%M}  {version.origin}")
