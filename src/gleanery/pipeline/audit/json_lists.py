"""Whether a JSON list was read to its end. The way to its next page is often a guess, which the API may ignore."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gleanery.page import Page
from gleanery.page.json.extent import CURSOR, extent_of, fact, facts_in, records_in
from gleanery.page.json.paging import next_json_page
from gleanery.page.urls import url_key


class _Part(NamedTuple):
    url: str
    records: int | None
    """A hash of its records, if it has any."""
    has_more: bool
    has_cursor: bool
    following: str | None


def unfinished_lists(pages: Iterable[Page]) -> Iterator[tuple[str, str]]:
    """Yield the URL of each page that promises more than the next one brings, and what came instead."""
    parts = {url_key(page.url): _part_of(page, page.url) for page in pages if page.url and page.is_plain_json}
    for part in parts.values():
        after = parts.get(url_key(part.following or ""))
        if part.records and part.has_more and not part.following:
            yield part.url, "it says that there is more, and not how to ask for it"
        elif part.records and (part.has_more or part.has_cursor) and after and after.records == part.records:
            yield part.url, f"it says that there is more, and {after.url} gives the same records again"


def _part_of(page: Page, url: str) -> _Part:
    data, kind = page.data, page.content_type
    records, cursor = records_in(data), fact(facts_in(data, kind), CURSOR)
    has_more, following = bool(extent_of(data, kind).has_more), next_json_page(data, url, kind)
    return _Part(url, hash(repr(records)) if records else None, has_more, bool(cursor and cursor[1]), following)
