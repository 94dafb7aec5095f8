"""A cheap way to tell that a project's records may have changed."""

from sqlalchemy import Connection, func, select

from gleanery.store.db.tables import recipes, runs, unchecked
from gleanery.store.keys import digest_of


def revision_of(connection: Connection) -> str:
    """Return a digest that differs after a harvest's commit, a new recipe, an acceptance or a site's removal."""
    marks = (
        select(func.count(), func.max(runs.c.active_at)),
        select(func.count(), func.max(recipes.c.created_at)),
        select(func.count(unchecked.c.doubts)),
    )
    return digest_of(repr([tuple(connection.execute(mark).one()) for mark in marks]).encode())
