"""Searching the stored pages."""

from typing import Annotated

from fastapi import APIRouter, Query

from gleanery.api.search import search_pages
from gleanery.web.api.shapes import Answer, Limit, Offset
from gleanery.web.workspace import Served

router = APIRouter(tags=["search"])


class Hit(Answer):
    url: str
    site: str
    title: str
    snippet: str
    score: float
    title_marks: list[tuple[int, int]]
    """The start and the end of each match, in Unicode code points."""
    snippet_marks: list[tuple[int, int]]


class Hits(Answer):
    total: int
    hits: list[Hit]


@router.get("/search")
def search(
    q: Annotated[str, Query(max_length=2000, description="As `gleanery search` takes it.")],
    workspace: Served,
    offset: Offset = 0,
    limit: Limit = 10,
) -> Hits:
    """The best first."""
    return Hits.model_validate(search_pages(q, project=workspace.folder, db=workspace.db, limit=limit, offset=offset))
