"""Finds what a caller names in a project."""

from gleanery.errors import InputError
from gleanery.pipeline.project import Project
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
