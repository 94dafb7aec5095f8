"""The links that a page offers to a crawler."""

import re
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote

from gleanery.page.decoding import encode
from gleanery.page.page import Page
from gleanery.page.scripted_links import ADDRESS
from gleanery.page.text import squeeze
from gleanery.page.tree import Element
from gleanery.page.urls import origin_of, plainly_joined, route_of, web_url

_LINKING = (
    f"a[href], area[href], link[rel~=next i][href], link[rel~=prev i][href], frame[src], iframe[src], [{ADDRESS}]"
)
_MARKED_NOFOLLOW = "a[rel*=nofollow i], area[rel*=nofollow i], link[rel*=nofollow i]"
_ROBOTS_META = "meta[name=robots i][content], meta[name=gleanery i][content]"
_NOFOLLOW = re.compile(r"\bnofollow\b|(?:^|,)\s*none\s*(?:,|$)", re.IGNORECASE)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_LONGEST_TEXT = 200
_TEXT = attrgetter("text")

_resolved = lru_cache(maxsize=4096)(web_url)


class Link(NamedTuple):
    url: str
    text: str = ""
    nofollow: bool = False


def links_of(page: Page) -> list[Link]:
    """Each HTTP(S) address that the page links to, once, in the page's order and without its fragment."""
    document, base = page.document, page.base_url
    origin = origin_of(base) if base and base.startswith("http") else base
    elements = document.select(_LINKING)
    # This runs for every link of every page, so the usual ones are left to `map` and the cache.
    usual = map(_usual_link, map(Element.attr, elements, repeat("href")), map(_TEXT, elements), repeat(origin))
    unfollowed = set(document.select(_MARKED_NOFOLLOW))
    links: dict[str, Link] = {}
    for element, link in zip(elements, usual, strict=True):
        if link is None and (link := _any_link(element, page)) is None:
            continue
        if unfollowed and element in unfollowed:
            link = Link(link.url, link.text, nofollow=True)
        earlier = links.setdefault(link.url, link)
        if earlier is not link and (not earlier.text or earlier.nofollow):
            links[link.url] = Link(link.url, earlier.text or link.text, earlier.nofollow and link.nofollow)
    for element in document.select("a[href*='#']") if page.has_routes else ():
        if (url := page.link_to(element.attr("href") or "")) and route_of(url):
            text = squeeze(element.text)[:_LONGEST_TEXT]
            if url not in links or not links[url].text:
                links[url] = Link(url, text, element in unfollowed)
    if any(says_nofollow(meta.attr("content") or "") for meta in document.select(_ROBOTS_META)):
        return [link._replace(nofollow=True) for link in links.values()]
    return list(links.values())


@lru_cache(maxsize=4096)
def _usual_link(reference: str | None, text: str, origin: str | None) -> Link | None:
    """One with a text, that means the same on any page of the site. Menus repeat, so most have been read before."""
    if not reference or not origin or not (text := squeeze(text)):
        return None
    url = plainly_joined(origin, reference)
    if not url and reference.isascii() and reference.startswith(("/", "http://", "https://")):
        url = web_url(reference, origin)
    return Link(url, text[:_LONGEST_TEXT]) if url else None


def _any_link(element: Element, page: Page) -> Link | None:
    reference = element.attr("href") or element.attr("src") or element.attr(ADDRESS)
    if not reference or reference[0] == "#":
        return None
    if not reference.isascii() and "?" in reference:
        reference = _with_query_in(page.encoding, reference)
    base = page.base_url
    if base and base.startswith("http") and reference.startswith(("/", "http://", "https://")):
        base = origin_of(base)
    if (url := _resolved(reference, base)) is None:
        return None
    text = squeeze(element.text) or element.attr("aria-label") or element.attr("title") or element.attr("alt") or ""
    return Link(url, text[:_LONGEST_TEXT])


def says_nofollow(directives: str) -> bool:
    """Whether a robots meta tag or header asks that the page's links be left alone."""
    return _NOFOLLOW.search(directives) is not None


def _with_query_in(encoding: str, reference: str) -> str:
    """A browser spells a query in the page's own encoding, and old sites understand nothing else."""
    path, mark, query = reference.partition("#")[0].partition("?")
    if encoding.startswith("UTF"):
        return reference
    return path + mark + _BEYOND_ASCII.sub(lambda text: quote(encode(text[0], encoding), safe=""), query)
