"""Searching the stored pages."""

from typing import Annotated

from fastapi import APIRouter, Query

from gleanery.api.search import search_pages
from gleanery.search.record_lines import record_lines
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
    values: list[str]
    """For each of its first records that pass: the fields that were filtered or sorted on, as a line of text."""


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
    found = search_pages(q, project=workspace.folder, db=workspace.db, limit=limit, offset=offset)
    hits = [vars(hit) | {"values": list(record_lines(hit, found.fields))} for hit in found]
    return Hits.model_validate({"total": found.total, "hits": hits})
