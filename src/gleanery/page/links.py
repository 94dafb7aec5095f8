"""The links that a page offers to a crawler."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from gleanery.page.decoding import encode, encoding_of
from gleanery.page.page import Page
from gleanery.page.text import squeeze
from gleanery.page.tree import Element
from gleanery.page.urls import origin_of, plainly_joined, web_url

_LINKING = "a[href], area[href], link[rel~=next i][href], link[rel~=prev i][href], frame[src], iframe[src]"
_ROBOTS_META = "meta[name=robots i][content], meta[name=gleanery i][content]"
_NOFOLLOW = re.compile(r"\bnofollow\b|(?:^|,)\s*none\s*(?:,|$)", re.IGNORECASE)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_LONGEST_TEXT = 200


class Link(NamedTuple):
    url: str
    text: str = ""
    nofollow: bool = False


def links_of(page: Page) -> list[Link]:
    """Each HTTP(S) address that the page links to, once, in the page's order and without its fragment."""
    document, base = page.document, page.base_url
    origin = origin_of(base) if base and base.startswith("http") else base
    links: dict[str, Link] = {}
    encoding = ""
    for element in document.select(_LINKING):
        reference = element.attr("href") or element.attr("src")
        if not reference or (start := reference[0]) == "#":
            continue
        if not reference.isascii() and "?" in reference:
            encoding = encoding or encoding_of(page.body, page.content_type)
            reference = _with_query_in(encoding, reference)
        needs_no_path = start == "/" or reference.startswith(("http://", "https://"))
        if len(text := element.text) > _LONGEST_TEXT:
            text = squeeze(text)[:_LONGEST_TEXT]
        if (link := _link(reference, origin if needs_no_path else base, text, element.attr("rel"))) is None:
            continue
        if not link.text:
            link = Link(link.url, _label_of(element), link.nofollow)
        earlier = links.setdefault(link.url, link)
        if earlier is not link and (not earlier.text or earlier.nofollow):
            links[link.url] = Link(link.url, earlier.text or link.text, earlier.nofollow and link.nofollow)
    if any(says_nofollow(meta.attr("content") or "") for meta in document.select(_ROBOTS_META)):
        return [link._replace(nofollow=True) for link in links.values()]
    return list(links.values())


@lru_cache(maxsize=4096)
def _link(reference: str, base: str | None, text: str, relation: str | None) -> Link | None:
    """Menus repeat on every page of a site, so most links have been read before."""
    url = (base and plainly_joined(base, reference)) or web_url(reference, base)
    return Link(url, squeeze(text), relation is not None and "nofollow" in relation.lower()) if url else None


def says_nofollow(directives: str) -> bool:
    """Whether a robots meta tag or header asks that the page's links be left alone."""
    return _NOFOLLOW.search(directives) is not None


def _with_query_in(encoding: str, reference: str) -> str:
    """A browser spells a query in the page's own encoding, and old sites understand nothing else."""
    path, mark, query = reference.partition("#")[0].partition("?")
    if encoding.startswith("UTF"):
        return reference
    return path + mark + _BEYOND_ASCII.sub(lambda text: quote(encode(text[0], encoding), safe=""), query)


def _label_of(link: Element) -> str:
    return (link.attr("aria-label") or link.attr("title") or link.attr("alt") or "")[:_LONGEST_TEXT]
