"""A site of a project: its settings, its schema, its recipe and its stored pages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property

from sqlalchemy import Connection

from gleanery.crawl.addresses import search_urls
from gleanery.crawl.scope import site_of
from gleanery.errors import InputError, NotFound
from gleanery.explore.options import CrawlOptions
from gleanery.learn.examples.example import Example
from gleanery.learn.examples.files import load_examples
from gleanery.page.urls import address_on_site
from gleanery.project.config import SiteEntry
from gleanery.project.location import PROJECT_FILE
from gleanery.project.project import Project
from gleanery.project.settings import Settings
from gleanery.project.state import SiteState
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe
from gleanery.recipe.api import ApiCall
from gleanery.recipe.file import recipe_from_text, recipe_to_text
from gleanery.schema import Schema, load_schema
from gleanery.store.db.locks import advisory_lock
from gleanery.store.recipes import Origin, add_recipe_version, recipe_version
from gleanery.store.sites import SiteRow, add_site, all_sites, set_schema_name, update_site


class Site(StoredSite):
    """All that a run knows of a site. It is for the stages; their helpers take a `StoredSite`, or single values.

    `notices` gathers what the stages have to tell the user, and `keyless` counts records that lacked a key.
    """

    def __init__(self, project: Project, entry: SiteEntry, row: SiteRow, schema_at: Callable[[str], Schema]) -> None:
        super().__init__(project.database, row)
        self.project = project
        self.url = entry.url
        self.settings = entry.settings
        self.state = SiteState.model_validate(row.memory)
        self.has_new_url = row.url != entry.url
        if self.has_new_url:
            self.state = self.state.landed(None)
        self.notices: list[str] = []
        self.keyless = 0
        self.accepts_doubts = False
        self._schema_source, self._schema_at = entry.schema, schema_at

    @cached_property
    def schema(self) -> Schema | None:
        """As its file has it now. The recipe holds the schema that it was learned for."""
        return self._schema_at(self._schema_source) if self._schema_source else None

    @cached_property
    def recipe(self) -> Recipe | None:
        """The latest version in the database."""
        with self.database.reading() as connection:
            latest = recipe_version(connection, self.id)
        return recipe_from_text(latest.text, f"{self.name}, recipe {latest.version}") if latest else None

    @property
    def api_calls(self) -> dict[str, ApiCall]:
        """The recipe's. Until there is one, those that the survey has found."""
        found = self.state.rendering.get("api", {})
        return self.recipe.api if self.recipe else {shape: ApiCall(**call) for shape, call in found.items()}

    @cached_property
    def examples(self) -> list[Example]:
        """Those of this site's pages: one file may serve several sites."""
        if not self.settings.examples or not self.schema:
            return []
        ours = []
        for example in load_examples(self.settings.examples, self.schema):
            if not example.url or not (url := address_on_site(example.url, self.url)):
                raise InputError(f'{example.where}: in a harvest, an example needs the "url" of its page.')
            if f".{site_of(url)}".endswith(
                tuple(f".{host}" for host in (site_of(self.url), *self.settings.allow_hosts))
            ):
                ours.append(replace(example, url=url))
        return ours

    @cached_property
    def crawl_options(self) -> CrawlOptions:
        """A page with an example is a page of the wanted kind."""
        named = (*self.settings.like, *(example.url for example in self.examples if example.url))
        like = tuple(dict.fromkeys(address_on_site(url, self.url) or url for url in named))
        options = {**self.settings.model_dump(include=set(CrawlOptions.model_fields)), "like": like}
        if self.settings.form and self.settings.list_only is None:
            options["list_only"] = True  # what a search doesn't find was not asked for
        return CrawlOptions.model_validate(options)

    @property
    def entry_urls(self) -> list[str]:
        """Where the crawl begins: at the site's address, or at the results of each search."""
        return search_urls(self.url, self.settings.form)

    @property
    def start_urls(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.url, *self.entry_urls, self.state.landed_at))))

    def save_state(self, connection: Connection, state: SiteState) -> None:
        update_site(connection, self.id, self.url, state.model_dump(mode="json"))
        self.state = state

    def save_recipe(self, connection: Connection, recipe: Recipe, origin: Origin = "learned") -> None:
        """Save the recipe as a new version, with the comments of the last."""
        latest = recipe_version(connection, self.id)
        self.save_recipe_text(connection, recipe_to_text(recipe, latest.text if latest else None), origin)

    def save_recipe_text(self, connection: Connection, text: str, origin: Origin) -> None:
        self.recipe = recipe_from_text(text, str(self.project.recipe_path(self.name)))
        self.schema_name = self.recipe.schema.name
        add_recipe_version(connection, self.id, text, origin)
        set_schema_name(connection, self.id, self.schema_name)

    def add_notice(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)


def sites_of(project: Project) -> list[Site]:
    """Return the sites in the project's database.

    One that its file doesn't name has no schema and the default settings.
    """
    with project.database.reading() as connection:
        rows = all_sites(connection)
    named = {entry.name: entry for entry in project.file.sites()}
    begun = [row for row in rows.values() if row.memory or row.name in named]
    load = cache(load_schema)
    return [Site(project, named.get(r.name) or SiteEntry(r.name, r.url, None, Settings()), r, load) for r in begun]


def begin_sites(project: Project, entries: list[SiteEntry]) -> list[Site]:
    """Return the entries' sites, adding those that the database doesn't know yet."""
    with project.database.transaction() as connection:
        advisory_lock(connection, "sites")
        rows, load = all_sites(connection), cache(load_schema)
        return [Site(project, e, rows.get(e.name) or add_site(connection, e.name, e.url), load) for e in entries]


def schemas_of(sites: list[Site]) -> list[Schema]:
    """Return the sites' schemas, each once. Sites whose schemas have one name share its tables."""
    schemas: dict[str, Schema] = {}
    for schema in filter(None, (site.schema for site in sites)):
        if schemas.setdefault(schema.name, schema) != schema:
            raise InputError(f'Two different schemas are named "{schema.name}", and would share a table. Rename one.')
    return list(schemas.values())


def site_named(project: Project, name: str) -> Site:
    """Return a site that a harvest has begun."""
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
