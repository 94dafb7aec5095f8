"""Fetches what a shown page lacks, as the crawler would, and saves it so that nothing is asked for twice.

The addresses come from stored pages alone. So a caller can't make the server ask for an address of their choice.
"""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from gleanery.annotator.marks.draft import Draft
from gleanery.annotator.marks.node_paths import MarkablePage
from gleanery.annotator.sanitise_css import Locate, css_text, needed_by, redirected
from gleanery.annotator.sanitise_html import picture_of, stylesheet_of
from gleanery.crawl import Failure, Fetched, Fetcher, SiteStopped
from gleanery.crawl.scope import site_of
from gleanery.errors import GleaneryError
from gleanery.page.decoding import media_type
from gleanery.page.urls import web_url
from gleanery.pipeline.runtime.async_tasks import all_of, run_to_end
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.store.assets import Asset, asset_at, save_assets, settled_assets
from gleanery.store.keys import key_of

_CSS = "text/css"
_LARGEST = 4 * 2**20
_MAX_SHEETS, _MAX_FILES, _BATCH_SIZE = 40, 200, 24
_MIN_LINKED = 3
_SECONDS = 15
_TRIED_AGAIN_AFTER = timedelta(hours=1)

# One fetcher at a time for a host, or each request of the browser would have the site's whole allowance.
_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_free_at: dict[str, float] = {}


class Fetching(NamedTuple):
    saved: int
    left: int
    """How many more there are to fetch, by calling again."""


def fetch_assets(site: Site, page: MarkablePage) -> Fetching:
    """Some of the missing stylesheets, or if there is none, some of the images and fonts."""
    if not site.settings.fetch_on_view:
        return Fetching(0, 0)
    with _turns[site_of(site.url)]:
        missing = _missing(site, page)
        urls = ([url for url, is_sheet in missing.items() if is_sheet] or list(missing))[:_BATCH_SIZE]

        async def fetch(fetcher: Fetcher, url: str) -> Asset:
            answer = await fetcher.asset(url, _LARGEST, _CSS if missing[url] else "image/*,font/*,*/*;q=0.5")
            if isinstance(answer, Failure) or answer.status != 200:
                return _asset(site, url)
            stated = answer.headers.get("Content-Type", "")
            stated = stated if stated.isascii() and stated.isprintable() else ""
            if media_type(stated) in ("text/html", "application/xhtml+xml"):
                return _asset(site, url)
            is_untyped_sheet = missing[url] and media_type(stated) != _CSS
            return _asset(site, url, answer.url, _CSS if is_untyped_sheet else stated, answer.body)

        try:
            saved = _fetch(site, urls, fetch)
        except SiteStopped:
            return Fetching(0, 0)
        return Fetching(saved, len(_missing(site, page)) if urls else 0)


def fetch_linked_pages(site: Site, draft: Draft, link: int) -> int:
    """A few of the pages behind a marked link, if the crawl has not stored enough. Tells how many came."""
    kind, failures = draft.kind(link), []
    if len(kind.pages) >= min(_MIN_LINKED, len(kind.addresses)):
        return 0
    if not site.settings.fetch_on_view:
        raise GleaneryError(f"{site.name} has fetch_on_view off. Save and harvest to get the pages behind this link.")

    async def fetch(fetcher: Fetcher, url: str) -> Asset:
        if isinstance(result := await fetcher.fetch(url), Fetched):
            return _asset(site, url, result.url, result.content_type, result.body)
        failures.append(result.message if isinstance(result, Failure) else url)
        return _asset(site, url)

    with _turns[site_of(site.url)]:
        urls = [url for url in kind.addresses if not draft.load(url)][:_MIN_LINKED]
        saved = _fetch(site, urls, fetch)
    if not saved and not kind.pages:
        raise GleaneryError(
            f"No page behind this link could be fetched. {failures[0] if failures else 'It took too long.'}"
        )
    return saved


def shown_asset(site: StoredSite, url: str, locate: Locate) -> tuple[str, bytes] | None:
    """A saved stylesheet, image or font with its type. What claims to be anything else goes as plain bytes."""
    with site.database.reading() as connection:
        asset = asset_at(connection, site.id, url)
    if asset is None or asset.body is None:
        return None
    kind = media_type(asset.content_type)
    if kind == _CSS:
        css = redirected(css_text(asset.body, asset.content_type), asset.url, locate)
        return f"{_CSS}; charset=utf-8", css.encode(errors="replace")
    return kind if kind.startswith(("image/", "font/")) else "application/octet-stream", asset.body


def _missing(site: StoredSite, page: MarkablePage) -> dict[str, bool]:
    """Each address with whether it is of a stylesheet."""
    needed = dict(_needed_by_markup(page))
    sheets = [url for url, is_sheet in needed.items() if is_sheet][:_MAX_SHEETS]
    with site.database.reading() as connection:
        for url in sheets:
            if (sheet := asset_at(connection, site.id, url)) and sheet.body:
                found = needed_by(css_text(sheet.body, sheet.content_type), sheet.url, page.document)
                imported = [other for other, is_sheet in found.items() if is_sheet and other not in sheets]
                sheets += imported[: _MAX_SHEETS - len(sheets)]
                needed |= found
        files = [url for url, is_sheet in needed.items() if not is_sheet and url not in sheets][:_MAX_FILES]
        settled = settled_assets(connection, site.id, sheets + files, datetime.now(UTC) - _TRIED_AGAIN_AFTER)
    return {url: url in sheets for url in sheets + files if url not in settled}


def _needed_by_markup(page: MarkablePage) -> Iterator[tuple[str, bool]]:
    for element in page.document.select("link, style, img, [style*='url(' i]"):
        if element.tag == "link" and (url := stylesheet_of(element, page)):
            yield url, True
        elif element.tag == "style":
            yield from needed_by(element.text, page.base_url, page.document).items()
        elif element.tag == "img" and (reference := picture_of(element)) and (url := web_url(reference, page.base_url)):
            yield url, False
        if "url(" in (style := element.attr("style") or "").lower():
            yield from needed_by(f"*{{{style}}}", page.base_url, page.document).items()


def _fetch(site: Site, urls: Sequence[str], fetch: Callable[[Fetcher, str], Awaitable[Asset]]) -> int:
    """What takes too long counts as failed, so that each call makes headway."""
    got, host = {url: _asset(site, url) for url in urls}, site_of(site.url)

    async def fetch_all() -> None:
        room = asyncio.Semaphore(site.settings.concurrency)

        async def fetch_one(fetcher: Fetcher, url: str) -> None:
            async with room:
                got[url] = await fetch(fetcher, url)

        async with Fetcher(site.start_urls, site.settings) as fetcher:
            try:
                await asyncio.wait_for(
                    all_of(fetch_one(fetcher, url) for url in urls), _SECONDS + 4 * site.settings.delay
                )
            except TimeoutError:
                return
            finally:
                _free_at[host] = time.monotonic() + min(fetcher.rate(), _SECONDS)

    if urls:
        time.sleep(max(0, _free_at.get(host, 0) - time.monotonic()))
        run_to_end(fetch_all())
        with site.database.transaction() as connection:
            save_assets(connection, list(got.values()))
    return sum(asset.body is not None for asset in got.values())


def _asset(
    site: StoredSite, asked: str, url: str | None = None, content_type: str | None = None, body: bytes | None = None
) -> Asset:
    return Asset(site.id, key_of(asked), url or asked, content_type, body, datetime.now(UTC))
