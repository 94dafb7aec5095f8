"""Searching a project. It imports little, since a search must start quickly."""

from pathlib import Path

from gleanery.project.location import database_of
from gleanery.search.model import SearchResults
from gleanery.search.searcher import find


def search_pages(
    query: str, *, project: str | Path = ".", db: str | None = None, limit: int = 10, offset: int = 0
) -> SearchResults:
    """The pages that match, best first. It works while a harvest runs, and makes no request."""
    with database_of(project, db) as database, database.snapshot() as connection:
        return find(connection, query, limit, offset)
