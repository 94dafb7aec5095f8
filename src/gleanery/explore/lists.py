"""One list of targets: its further pages and its items, apart from all else that its pages link to."""

import re
from collections.abc import Container
from functools import lru_cache

from gleanery.explore.addresses import Address, address_of
from gleanery.explore.sketch import Sketch
from gleanery.explore.traps import filters_of, meaning_of
from gleanery.page import Page
from gleanery.page.paging import next_page
from gleanery.page.urls import web_url

_NUMBERED = re.compile(r"([^\W\d_]+)[-_]?\d+(?:\.\w+)?")


@lru_cache(maxsize=50_000)
def list_of(address: Address) -> Address:
    """The address without its page number."""
    segments = list(address.segments)
    if len(segments) > 1 and segments[-1].isdecimal() and meaning_of(segments[-2]) == "page":
        del segments[-2:]
    elif segments and (numbered := _NUMBERED.fullmatch(segments[-1])) and meaning_of(numbered[1]) == "page":
        del segments[-1]
    parameters = tuple((name, value) for name, value in address.parameters if value and meaning_of(name) != "page")
    return Address(address.host, tuple(segments), parameters)


def further_pages(page: Page, urls: list[str]) -> list[str]:
    """Those of the page's links that are pages of the same list."""
    this, following = list_of(address_of(page.url or "")), next_page(page)
    return [url for url in urls if url == following or list_of(address_of(url)) == this]


def items_of(page: Page, sketch: Sketch, wanted: Container[str]) -> list[str]:
    """The wanted links of the page's main list, without the recommendations and advertisements around it."""
    by_place: dict[int, dict[str, None]] = {}
    for piece in sketch.pieces:
        if piece.href and piece.zone != "chrome" and (url := web_url(piece.href, page.base_url)) and url in wanted:
            by_place.setdefault(piece.place, {})[url] = None
    runs = [*by_place.values()]
    for references in sketch.card_lists:
        runs.append(
            {url: None for reference in references if (url := web_url(reference, page.base_url)) and url in wanted}
        )
    return list(max(runs, key=len, default={}))


def is_filtered(url: str) -> bool:
    return bool(filters_of(address_of(url)))
