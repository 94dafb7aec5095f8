"""Gleanery: from a root URL and a list of fields to a typed database.

These names are the public API. Each is imported when it is first used, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gleanery.api.changes import changes as changes
    from gleanery.api.edits.recipes import accept as accept
    from gleanery.api.edits.recipes import recipe_difference as recipe_difference
    from gleanery.api.edits.recipes import recipe_versions as recipe_versions
    from gleanery.api.edits.recipes import restore_recipe as restore_recipe
    from gleanery.api.edits.reextract import reextract as reextract
    from gleanery.api.export import export as export
    from gleanery.api.harvest import harvest as harvest
    from gleanery.api.pages.get import get as get
    from gleanery.api.pages.get import get_async as get_async
    from gleanery.api.pages.get import get_markdown as get_markdown
    from gleanery.api.pages.saved_pages import extract_records as extract_records
    from gleanery.api.pages.saved_pages import learn_recipe as learn_recipe
    from gleanery.api.pages.suggest import suggest_schema as suggest_schema
    from gleanery.api.records import read_records as read_records
    from gleanery.api.records import read_rows as read_rows
    from gleanery.api.search import search_pages as search_pages
    from gleanery.api.summary import FieldSummary as FieldSummary
    from gleanery.api.summary import SiteSummary as SiteSummary
    from gleanery.api.summary import Summary as Summary
    from gleanery.api.watch import watch as watch
    from gleanery.crawl import Limits as Limits
    from gleanery.errors import GleaneryError as GleaneryError
    from gleanery.errors import InputError as InputError
    from gleanery.pipeline.runtime.progress import Progress as Progress
    from gleanery.project.settings import Settings as Settings
    from gleanery.project.status import SiteStatus as SiteStatus
    from gleanery.project.status import failed_urls as failed_urls
    from gleanery.project.status import status as status
    from gleanery.recipe import Expectation as Expectation
    from gleanery.recipe import Recipe as Recipe
    from gleanery.recipe import Record as Record
    from gleanery.recipe import Rule as Rule
    from gleanery.recipe.api import ApiCall as ApiCall
    from gleanery.recipe.api import NextRequest as NextRequest
    from gleanery.recipe.file import load_recipe as load_recipe
    from gleanery.recipe.file import save_recipe as save_recipe
    from gleanery.recipe.pages import PagePatterns as PagePatterns
    from gleanery.schema import Field as Field
    from gleanery.schema import Schema as Schema
    from gleanery.schema import load_schema as load_schema
    from gleanery.schema.classes import Area as Area
    from gleanery.schema.classes import Money as Money
    from gleanery.schema.model import Duplicates as Duplicates
    from gleanery.search.model import Hit as Hit
    from gleanery.search.model import SearchResults as SearchResults
    from gleanery.store.history.changes import Change as Change
    from gleanery.store.history.changes import Difference as Difference
    from gleanery.store.queue import FailedUrl as FailedUrl
    from gleanery.store.recipes import RecipeVersion as RecipeVersion
    from gleanery.store.records.model import StoredRecord as StoredRecord

_NAMES_BY_MODULE = {
    "crawl": ("Limits",),
    "errors": ("GleaneryError", "InputError"),
    "api.export": ("export",),
    "api.pages.get": ("get", "get_async", "get_markdown"),
    "api.harvest": ("harvest",),
    "api.changes": ("changes",),
    "pipeline.runtime.progress": ("Progress",),
    "api.edits.reextract": ("reextract",),
    "api.pages.saved_pages": ("extract_records", "learn_recipe"),
    "api.search": ("search_pages",),
    "api.records": ("read_records", "read_rows"),
    "project.settings": ("Settings",),
    "project.status": ("SiteStatus", "failed_urls", "status"),
    "api.pages.suggest": ("suggest_schema",),
    "api.summary": ("FieldSummary", "SiteSummary", "Summary"),
    "api.edits.recipes": ("accept", "recipe_difference", "recipe_versions", "restore_recipe"),
    "api.watch": ("watch",),
    "recipe": ("Expectation", "Recipe", "Record", "Rule"),
    "recipe.api": ("ApiCall", "NextRequest"),
    "recipe.file": ("load_recipe", "save_recipe"),
    "recipe.pages": ("PagePatterns",),
    "schema": ("Field", "Schema", "load_schema"),
    "schema.classes": ("Area", "Money"),
    "schema.model": ("Duplicates",),
    "search.model": ("Hit", "SearchResults"),
    "store.history.changes": ("Change", "Difference"),
    "store.queue": ("FailedUrl",),
    "store.recipes": ("RecipeVersion",),
    "store.records.model": ("StoredRecord",),
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'gleanery' has no attribute {name!r}")
        found = getattr(importlib.import_module(f"gleanery.{_MODULE_OF[name]}"), name)
        if not isinstance(found, type):
            from gleanery.api.arguments import checking_arguments

            found = checking_arguments(found)
            found.__module__ = __name__  # where pickle finds it
        return globals().setdefault(name, found)

    def __dir__() -> list[str]:
        return __all__
