"""Adds sites to a project, or changes them. A mistake is found before any request, and before it is saved."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path

from gleanery.crawl import Fetcher, start_url
from gleanery.crawl.scope import Scope, site_of
from gleanery.errors import InputError, likely_fix
from gleanery.page.urls import url_key
from gleanery.project.config import SiteEntry
from gleanery.project.project import Project
from gleanery.project.recipe_files import reconcile
from gleanery.project.schema_files import check_name_is_free, keep_schema, schema_files
from gleanery.project.settings import Settings
from gleanery.project.site import Site, begin_sites, entries_named, schemas_of
from gleanery.schema.sources import SchemaSource, as_schema, is_fields_line
from gleanery.store.db.locks import advisory_lock
from gleanery.store.records import prepare_tables

_ACCESS = {"headers", "cookies", "basic_auth", "login", "login_fields", "proxy", "ca_file"}


def checked_roots(urls: str | Sequence[str], schema: SchemaSource | None, max_pages: int | None) -> list[str]:
    """Return the addresses in full. A mistake in the call is raised here, before a folder is made."""
    roots = list(dict.fromkeys(start_url(str(url)) for url in ([urls] if isinstance(urls, str) else urls)))
    if max_pages is not None and max_pages < 1:
        raise InputError("The most pages to fetch must be 1 or more.")
    if schema is not None:
        as_schema(schema)
    return roots


def enrol(
    project: Project, roots: list[str], schema: SchemaSource | None, settings: Settings | None, *, learn_only: bool
) -> list[Site]:
    """Return the sites at these roots, or else all. The project's file is not saved yet."""
    if schema is not None and (is_fields_line(schema) or not isinstance(schema, str | Path)):
        schema = Path(schema) if isinstance(schema, PathLike) else keep_schema(project, as_schema(schema), roots)
    entries = project.file.enrol(roots, schema, settings or Settings())
    if settings and settings.has_credentials and len({site_of(entry.url) for entry in entries}) > 1:
        raise InputError("These credentials would go to several hosts. Give them with the URL of their own site alone.")
    sites = begin_sites(project, entries)
    for site in sites:
        _check(site, learn_only)
    return sites


async def check_access(sites: list[Site]) -> None:
    """Opening a fetcher reads the credentials and the certificates, and asks the site nothing."""
    for site in {site.settings.model_dump_json(include=_ACCESS): site for site in sites}.values():
        async with Fetcher(site.start_urls, site.settings):
            pass


def take_in_files(project: Project, sites: list[Site]) -> None:
    """Edited recipes become versions, the schemas get their tables, and the project's file remembers the sites."""
    for site in sites:
        reconcile(site)
    schemas = schemas_of(sites)
    with project.database.transaction() as connection:
        advisory_lock(connection, "tables")
        for schema in schemas:
            prepare_tables(connection, schema)
    project.file.save()


def _check(site: Site, learn_only: bool) -> None:
    if site.schema is None and (learn_only or site.settings.examples or site.settings.like):
        raise InputError(f"{site.name}: --learn-only, --like and --examples need a schema. Give one with --schema.")
    if site.settings.model and not any(site.settings.model.glob("*.npz")):
        raise InputError(f"{site.settings.model} holds no model. Name a folder that `gleanery train` wrote.")
    scope, host = Scope(site.start_urls, site.settings), site_of(site.url)
    for url in site.crawl_options.like:
        if scope.refusal(url) and not f".{site_of(url)}".endswith(f".{host}"):
            raise InputError(f"{url} is no page of {host}. If it belongs to the site, add --allow-host.")


def add_site(project: Project, url: str, schema_id: str | None, settings: Settings) -> SiteEntry:
    return _enrol(project, _unused_url(project, url), schema_id, settings, [])


def change_site(
    project: Project,
    name: str,
    schema_id: str | None,
    settings: Settings,
    *,
    url: str | None = None,
    cleared: Collection[str] = (),
) -> SiteEntry:
    """Change a site's entry in the project's file.

    What is not given stays as it is. The `cleared` settings follow the project's again.
    """
    [entry] = entries_named(project, [name])
    url = entry.url if url is None else _unused_url(project, url, but_for=name)
    project.file.amend(name, url, cleared)
    return _enrol(project, url, schema_id, settings, entries_named(project, [name]))


def _unused_url(project: Project, typed: str, but_for: str | None = None) -> str:
    url = start_url(typed)
    for entry in project.file.sites():
        if url_key(entry.url) == url_key(url) and entry.name != but_for:
            raise InputError(f"The project has this address already, as the site {entry.name}.")
    return url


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
