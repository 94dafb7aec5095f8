"""A project's sites as a list, with those that no harvest has begun yet."""

from dataclasses import dataclass

from gleanery.pipeline.lookup import NotFound
from gleanery.pipeline.project import Project, has_writer
from gleanery.pipeline.project_file import SiteEntry
from gleanery.pipeline.schema_files import schema_files
from gleanery.pipeline.site import sites_of
from gleanery.pipeline.standing import SiteStatus, status_of


@dataclass(frozen=True)
class SiteOverview:
    """A site that only the database knows has no `entry`, and one that only gleanery.yaml knows has no `status`."""

    name: str
    url: str
    entry: SiteEntry | None
    schema_id: str | None
    status: SiteStatus | None


def site_addresses(project: Project) -> dict[str, str]:
    """By name, in the order of the project's file."""
    listed = {entry.name: entry.url for entry in project.file.sites()}
    return listed | {site.name: site.url for site in sites_of(project) if site.name not in listed}


def overviews(project: Project, names: list[str]) -> list[SiteOverview]:
    entries, sites = {entry.name: entry for entry in project.file.sites()}, {s.name: s for s in sites_of(project)}
    schema_ids = {entry.name: file.id for file in schema_files(project).values() for entry in file.sites}
    found = []
    with project.database.snapshot() as connection:
        busy = has_writer(project, connection)
        for name in names:
            entry, site = entries.get(name), sites.get(name)
            if not (known := entry or site):
                raise NotFound(f'The project has no site "{name}".')
            status = status_of(connection, site, is_busy=busy) if site else None
            found.append(SiteOverview(name, known.url, entry, schema_ids.get(name), status))
    return found
