"""Keeps records' ids while a harvest reads stored pages with rules that the user has changed."""

from collections.abc import Iterator
from contextlib import contextmanager

from gleanery.pipeline.process.inputs import is_settled, rules_digest
from gleanery.project.state import SiteState
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe
from gleanery.store.pages import count_unextracted
from gleanery.store.rebuild.fingerprints import fingerprints_of
from gleanery.store.rebuild.identity import keep_identities
from gleanery.store.records import RecordTables


@contextmanager
def keeping_identities(site: StoredSite, state: SiteState, recipe: Recipe) -> Iterator[None]:
    """Keep the ids of the records that the block extracts again.

    Does nothing within a rebuild, which sees to that itself and knows the fields that were dropped.
    """
    tables, before = RecordTables(recipe.schema), {}
    if state.has_history and not is_settled(state, recipe) and not site.database.is_in_one_transaction:
        with site.database.snapshot() as connection:
            if count_unextracted(connection, site.id, rules_digest(recipe)):
                before = {name: fingerprints_of(connection, table, site.name) for name, table in tables.tables.items()}
    yield
    if before:
        with site.database.transaction() as connection:
            keep_identities(connection, tables, before, site.name)
