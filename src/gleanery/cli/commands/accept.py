"""The `accept` command."""

from pathlib import Path

from gleanery.cli.options import Db, Project, Site


def accept(
    project: Project = Path(),
    db: Db = None,
    site: Site = None,
) -> None:
    """Store the values that were held back as doubtful, as when a site has really dropped a field."""
    from gleanery.cli.summary import print_summary
    from gleanery.pipeline import versions

    print_summary(versions.accept(project, site=site, db=db))
