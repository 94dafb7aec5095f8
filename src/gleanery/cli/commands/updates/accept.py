"""The `accept` command."""

from pathlib import Path

from gleanery.cli.options import Db, Project, Site


def accept(
    project: Project = Path(),
    db: Db = None,
    site: Site = None,
) -> None:
    """Store the values that were held back as doubtful, as when a site has really dropped a field."""
    from gleanery.api.edits import recipes
    from gleanery.cli.output.summary import print_summary

    print_summary(recipes.accept(project, site=site, db=db))
