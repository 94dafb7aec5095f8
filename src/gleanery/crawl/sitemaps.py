"""Sitemaps: XML, their indexes, plain text, RSS and Atom."""

import html
import re
from collections import deque
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from gleanery.crawl.http.client import Client
from gleanery.crawl.http.transport import Request
from gleanery.crawl.results import Failure, FetchError, Reason
from gleanery.page.decoding import decode
from gleanery.page.urls import origin_of, url_key, web_url

# A scanner and not an XML parser: real sitemaps are cut short and have bare ampersands, and entities stay unexpanded.
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<(?P<end>/?)(?P<name>[\w:.-]++)(?P<rest>[^<>]*+)>"
    r"|(?P<text>[^<]+)",
    re.DOTALL,
)
_ROOT = re.compile(r"<(\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]")
_ATTRIBUTE = re.compile(r"""\s(href|rel)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
_ENTRIES = ("url", "sitemap", "item", "entry")
_DATES = ("lastmod", "updated", "pubDate")


class SitemapEntry(NamedTuple):
    """`modified` is the date as the sitemap writes it."""

    url: str
    modified: str | None = None


class Sitemap(NamedTuple):
    pages: list[SitemapEntry]
    sitemaps: list[SitemapEntry]


def parse_sitemap(body: bytes, url: str) -> Sitemap:
    """Whatever can be read: a damaged file gives the entries before the damage."""
    text, sitemap = decode(body), Sitemap([], [])
    if root := _ROOT.search(text):
        entries = _entries_in(text, prefix=root[1] or "")
    elif text.lstrip().startswith("<"):
        return sitemap
    else:
        entries = (("url", line, None) for line in text.splitlines() if line.strip().startswith(("http", "/")))
    for kind, reference, modified in entries:
        if address := web_url(reference.strip(), url):
            (sitemap.sitemaps if kind == "sitemap" else sitemap.pages).append(SitemapEntry(address, modified))
    return sitemap


def _entries_in(text: str, prefix: str) -> Iterator[tuple[str, str, str | None]]:
    """Each entry's kind, address and date. A name with another prefix, such as image:loc, is not ours."""
    values: dict[str, str] = {}
    pieces: list[str] = []
    for token in _TOKEN.finditer(text):
        if token["name"] is None:
            pieces.append(token["data"] or _unescaped(token["text"] or ""))
            continue
        name = token["name"].removeprefix(prefix)
        if name in _ENTRIES:
            if token["end"] and (reference := values.get("loc") or values.get("link")):
                yield name, reference, next((values[date] for date in _DATES if date in values), None)
            values = {}
        elif token["end"] and (value := "".join(pieces).strip()):
            values.setdefault(name, value)
        elif name == "link":
            attributes = {found[1]: found[2] or found[3] for found in _ATTRIBUTE.finditer(token["rest"])}
            if attributes.get("href") and attributes.get("rel", "alternate") == "alternate":
                values.setdefault(name, _unescaped(attributes["href"]))
        pieces = []


def _unescaped(text: str) -> str:
    # Not html.unescape alone, which would turn the `&copy=1` of a query into ©=1.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


async def walk_sitemaps(client: Client, failures: list[Failure]) -> AsyncIterator[SitemapEntry]:
    """The site's pages in the sitemaps that its robots.txt names, or else in /sitemap.xml."""
    limits = client.settings.limits
    pending: deque[str] = deque()
    guesses: set[str] = set()
    for origin in dict.fromkeys(map(origin_of, client.scope.start_urls)):
        named = [url for line in (await client.robots(origin)).sitemaps if (url := web_url(line, origin))]
        if not any(url in client.scope for url in named):
            guesses.add(f"{origin}/sitemap.xml")
            named.append(f"{origin}/sitemap.xml")
        pending += named
    seen: set[str] = set()
    while pending:
        url = pending.popleft()
        if url_key(url) in seen:
            continue
        if len(seen) == limits.sitemaps:
            failures.append(Failure(url, Reason.TOO_MANY_LINKS, f"the site has more than {limits.sitemaps} sitemaps"))
            return
        seen.add(url_key(url))
        try:
            response = await client.get(Request(url, limits.sitemap_bytes))
        except FetchError as error:
            if url not in guesses or error.reason is Reason.TOO_LARGE:
                failures.append(error.at(url))
            continue
        sitemap = parse_sitemap(response.body, response.url)
        pending += (entry.url for entry in sitemap.sitemaps)
        for entry in sitemap.pages:
            if client.scope.refusal(entry.url) is None:
                yield entry
