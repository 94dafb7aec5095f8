"""The `accept` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def accept(
    site: Annotated[str | None, Argument(help="Its name. Default: every site.")] = None,
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder.")] = Path(),
    db: Annotated[str | None, Option(metavar="URL", help="The database, with its password if needed.")] = None,
) -> None:
    """Store the values that were held back as doubtful, as when a site has really dropped a field."""
    from gleanery.cli.summary import print_summary
    from gleanery.pipeline import versions

    print_summary(versions.accept(project, site, db=db))
