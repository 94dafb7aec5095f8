"""The pages of one site."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Self

from gleanery.crawl.bounds import within_limits
from gleanery.crawl.browser import Browser
from gleanery.crawl.client import Client, too_many_redirects
from gleanery.crawl.guard import Network
from gleanery.crawl.refresh import refresh_of
from gleanery.crawl.relay import Relay
from gleanery.crawl.results import Failure, Fetched, FetchError, Reason, Unchanged
from gleanery.crawl.scope import Scope
from gleanery.crawl.settings import CrawlSettings
from gleanery.crawl.sitemaps import SitemapEntry, walk_sitemaps
from gleanery.crawl.transport import Request, Response
from gleanery.page import Page
from gleanery.page.decoding import is_html, may_be_html, media_type
from gleanery.page.links import Link, links_of, says_nofollow
from gleanery.page.urls import web_url


class Fetcher:
    """Use it with `async with`, and keep `settings.concurrency` calls of `fetch` in flight."""

    def __init__(
        self, start_urls: Sequence[str], settings: CrawlSettings | None = None, network: Network | None = None
    ) -> None:
        self.settings = settings or CrawlSettings()
        self.sitemap_failures: list[Failure] = []
        self._scope = Scope(start_urls, self.settings)
        self._network = network

    async def __aenter__(self) -> Self:
        self._client = Client(self._scope, self.settings, self._network or Network())
        self._browser = Browser(self._client)
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._browser.close()
        finally:
            await self._client.transport.close()

    async def fetch(
        self, url: str, etag: str | None = None, last_modified: str | None = None
    ) -> Fetched | Unchanged | Failure:
        """The page, or why there is none. Raises SiteStopped if the trouble is the whole site's."""
        always_render = self.settings.render == "always"
        # A page's scripts can bring new content while its HTML stays the same.
        known = {} if always_render else {"If-None-Match": etag, "If-Modified-Since": last_modified}
        try:
            if (address := web_url(url)) is None:
                raise FetchError(Reason.OFF_SITE, "it is not an HTTP or HTTPS address")
            result = await self._page_at(address, {name: value for name, value in known.items() if value})
        except FetchError as error:
            return error.at(url)
        return await self.render(result) if always_render and isinstance(result, Fetched) else result

    async def render(self, fetched: Fetched) -> Fetched | Failure:
        """The page as it is once its scripts have run, and all that it loads on demand is loaded."""
        try:
            shown = await self._browser.render(fetched)
            if shown.url != fetched.url:  # a script sent the reader on
                moved = await self._page_at(shown.url, {})
                shown = await self._browser.render(moved, stay=True) if isinstance(moved, Fetched) else fetched
            return within_limits(shown, self.settings.limits)
        except FetchError as error:
            return error.at(fetched.url)

    async def asset(self, url: str, largest: int, accept: str) -> Response | Failure:
        """A file that a page needs to look right, asked for as when the page is rendered. Raises SiteStopped."""
        try:
            return await Relay(self._client).answer(Request(url, largest, {"accept": accept}), is_asset=True)
        except FetchError as error:
            return error.at(url)

    def links(self, source: Fetched | Page) -> tuple[list[Link], list[tuple[str, Reason]]]:
        """The links to follow, and the others with their reasons."""
        page, follow_none = (source.page, source.nofollow) if isinstance(source, Fetched) else (source, False)
        return self.sort_links(links_of(page), follow_none=follow_none)

    def sort_links(self, links: Iterable[Link], *, follow_none: bool) -> tuple[list[Link], list[tuple[str, Reason]]]:
        followed, refused, refusal = [], [], self._scope.refusal
        for link in links:
            if (reason := refusal(link.url)) or follow_none or link.nofollow:
                refused.append((link.url, reason or Reason.NOFOLLOW))
            else:
                followed.append(link)
        return followed, refused

    def refusal(self, url: str) -> Reason | None:
        """Why the address is not worth queueing. Only `fetch` consults robots.txt."""
        return self._scope.refusal(url)

    def note_page(self, url: str, is_block_notice: bool) -> None:
        """Say what a fetched page proved to be. Notices slow the crawl, and many in a row stop it."""
        self._client.host(url).note_page(is_block_notice)

    def sitemap_entries(self) -> AsyncIterator[SitemapEntry]:
        return walk_sitemaps(self._client, self.sitemap_failures)

    def rate(self) -> float:
        """The seconds between requests at present."""
        return self._client.host(self._scope.start_urls[0]).pace.interval

    async def _page_at(self, start: str, conditions: dict[str, str]) -> Fetched | Unchanged:
        limits, url = self.settings.limits, start
        for _ in range(limits.redirects + 1):
            response = await self._client.get(Request(url, limits.body_bytes, conditions, may_be_html))
            if response.status == 304 and conditions:
                return Unchanged(response.url)
            fetched = within_limits(_as_page(response), limits)
            if (destination := refresh_of(fetched.page, response.headers.get("Refresh"))) is None:
                return fetched
            self._client.note_redirect(start, destination)
            await self._client.admit(destination, redirected=True)
            url, conditions = destination, {}
        raise too_many_redirects(limits.redirects)


def _as_page(response: Response) -> Fetched:
    if response.status >= 300:
        raise FetchError(Reason.BAD_RESPONSE, f"the site answered {response.status}, with no page", response.status)
    content_type = _plain_header(response, "Content-Type")
    if not is_html(response.body, content_type):
        raise FetchError(Reason.NOT_HTML, f"it is not an HTML page (its type is {media_type(content_type) or 'none'})")
    return Fetched(
        response.url,
        response.body,
        content_type,
        response.status,
        _plain_header(response, "ETag"),
        _plain_header(response, "Last-Modified"),
        any(map(_asks_us_not_to_follow, response.headers.getall("X-Robots-Tag", ()))),
    )


def _plain_header(response: Response, name: str) -> str | None:
    """Only what can be stored, and sent back."""
    value = response.headers.get(name)
    return value if value and value.isascii() and value.isprintable() else None


def _asks_us_not_to_follow(tag: str) -> bool:
    crawler, colon, directives = tag.lower().partition(":")
    # In `otherbot: nofollow` the word before the colon is a crawler, and in `max-snippet: 20, nofollow` it is not.
    if colon and "," not in crawler and not crawler.startswith(("max-", "unavailable_after")):
        return crawler.strip() == "gleanery" and says_nofollow(directives)
    return says_nofollow(tag)
