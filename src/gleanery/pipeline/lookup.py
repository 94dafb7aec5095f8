"""Finds what a caller names in a project."""

from collections.abc import Sequence

from gleanery.errors import InputError
from gleanery.pipeline.location import PROJECT_FILE
from gleanery.pipeline.project import Project
from gleanery.pipeline.project_file import SiteEntry
from gleanery.pipeline.site import Site, sites_of


class NotFound(InputError):
    """The project has nothing of that name."""


def site_named(project: Project, name: str) -> Site:
    """A site that a harvest has begun."""
    for site in sites_of(project):
        if site.name == name:
            return site
    if any(entry.name == name for entry in project.file.sites()):
        raise NotFound(f"{name} has not been harvested yet. Start a harvest first.")
    raise NotFound(f'The project has no site "{name}".')


def entries_named(project: Project, names: Sequence[str]) -> list[SiteEntry]:
    """Sites of the project's file, by default all. The database may have more, which other folders put there."""
    entries = {entry.name: entry for entry in project.file.sites()}
    if unknown := [name for name in names if name not in entries]:
        raise NotFound(f'{PROJECT_FILE} names no site "{unknown[0]}".')
    if not entries:
        raise InputError("The project has no site yet. Add one first.")
    return [entries[name] for name in dict.fromkeys(names or entries)]
