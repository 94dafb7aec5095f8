"""Adds a site to gleanery.yaml, or changes it there. Like an edit by hand, it holds from the next harvest on."""

from gleanery.crawl import start_url
from gleanery.errors import InputError
from gleanery.page.urls import url_key
from gleanery.pipeline.lookup import entries_named
from gleanery.pipeline.project import Project
from gleanery.pipeline.project_file import SiteEntry
from gleanery.pipeline.schema_files import check_name_is_free, schema_files
from gleanery.pipeline.settings import Settings
from gleanery.yamlfile import likely_fix


def add_site(project: Project, url: str, schema_id: str | None, settings: Settings) -> SiteEntry:
    url = start_url(url)
    for entry in project.file.sites():
        if url_key(entry.url) == url_key(url):
            raise InputError(f"The project has this address already, as the site {entry.name}.")
    return _enrol(project, url, schema_id, settings, [])


def change_site(project: Project, name: str, schema_id: str | None, settings: Settings) -> SiteEntry:
    """What is not given stays as it is."""
    [entry] = entries_named(project, [name])
    return _enrol(project, entry.url, schema_id, settings, [entry])


def _enrol(project: Project, url: str, schema_id: str | None, settings: Settings, former: list[SiteEntry]) -> SiteEntry:
    source = None
    if schema_id is not None:
        if schema_id not in (files := schema_files(project)):
            raise InputError(f'There is no schema "{schema_id}". {likely_fix(schema_id, files)}')
        if isinstance(schema := files[schema_id].loaded, InputError):
            raise schema
        check_name_is_free(project, schema, but_for=former)
        source = files[schema_id].source
    [entry] = project.file.enrol([url], source, settings)
    project.file.save()
    return entry
