"""The pages of one site."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import Self, TypeVar

from gleanery.crawl.addresses import Address, parse_address
from gleanery.crawl.bounds import within_limits
from gleanery.crawl.browser import Browser
from gleanery.crawl.forms import no_such_form, request_for, with_own_next_page
from gleanery.crawl.http.client import Client, may_get_form, too_many_redirects
from gleanery.crawl.http.credentials import revealed
from gleanery.crawl.http.guard import Network
from gleanery.crawl.http.relay import Relay
from gleanery.crawl.http.transport import Request, Response
from gleanery.crawl.refresh import refresh_of
from gleanery.crawl.request_templates import filled_headers
from gleanery.crawl.results import (
    ApiRequest,
    BrowserMissing,
    Failure,
    Fetched,
    FetchError,
    Reason,
    SiteStopped,
    Unchanged,
)
from gleanery.crawl.scope import Scope
from gleanery.crawl.session import LoginAnswer, Session
from gleanery.crawl.settings import CrawlSettings
from gleanery.crawl.signed_out import place_of
from gleanery.crawl.sitemaps import SitemapEntry, walk_sitemaps
from gleanery.errors import InputError
from gleanery.page import Page
from gleanery.page.decoding import is_html, is_json, may_be_page, media_type
from gleanery.page.forms import form_with, is_scripted, submission_of
from gleanery.page.json.extent import json_type
from gleanery.page.links import Link, links_of, says_nofollow
from gleanery.page.urls import origin_of, route_of, routed_url, web_url

T = TypeVar("T")


class Fetcher:
    """Use it with `async with`, and keep `settings.concurrency` calls of `fetch` in flight."""

    def __init__(
        self, start_urls: Sequence[str], settings: CrawlSettings | None = None, network: Network | None = None
    ) -> None:
        self.settings = settings or CrawlSettings()
        self.sitemap_failures: list[Failure] = []
        self._scope = Scope(start_urls, self.settings)
        self._network = network
        if bool(self.settings.login) != bool(self.settings.login_fields):
            raise InputError("--login and --login-field go together: the page with the form, and what to fill in.")
        self._login_values = {name: revealed(value) for name, value in self.settings.login_fields.items()}
        self._session = Session(self._scope.start_urls[0], self.settings, self._log_in) if self.settings.login else None
        self._list_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._searching = asyncio.Lock()
        self._last_search: tuple[tuple[str, str], ...] = ()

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
        """Return the page, or why there is none. Raises SiteStopped if the failure is the whole site's."""
        # A page's scripts can bring new content while its HTML stays the same.
        known = {} if self.settings.render == "always" else {"If-None-Match": etag, "If-Modified-Since": last_modified}
        conditions = {name: value for name, value in known.items() if value}
        try:
            if (absolute := routed_url(url)) is None:
                raise FetchError(Reason.OFF_SITE, "it is not an HTTP or HTTPS address")
            return await self._as_member(absolute, lambda _: self._get(parse_address(absolute), conditions))
        except FetchError as error:
            return error.at(url)

    async def render(self, fetched: Fetched) -> Fetched | Failure:
        """Return the page as it is once its scripts have run, and all that it loads on demand is loaded."""

        async def attempt(is_stale: bool) -> Fetched:
            return await self._rendered(await self._fresh(parse_address(fetched.url)) if is_stale else fetched)

        try:
            return await self._as_member(fetched.url, attempt)
        except FetchError as error:
            return error.at(fetched.url)

    async def call(self, request: ApiRequest, shell: Fetched) -> Fetched | Failure:
        """Make a request of this page's scripts, as its browser would."""

        async def attempt(is_stale: bool) -> Fetched:
            # A new session has new tokens.
            page = (await self._open(shell.url) if is_stale else shell).page
            headers = filled_headers(request.headers, page, self._client.transport.cookies.header_for(shell.url))
            headers = {"accept": "*/*", "Referer": shell.url.partition("#")[0]} | headers
            sent = Request(request.url, self.settings.limits.body_bytes, headers, only_reads=True)
            if request.body is not None:
                headers["Origin"] = origin_of(shell.url)
                sent = sent._replace(method="POST", data=request.body.encode(errors="replace"))
            return within_limits(_as_page(await self._client.get(sent)), self.settings.limits)

        try:
            return await self._as_member(request.url, attempt)
        except FetchError as error:
            return error.at(request.url)

    async def file(self, url: str) -> Fetched | Failure:
        """Return a file that a record names, from any host that the guard and its robots.txt allow."""

        async def attempt(_: bool) -> Fetched:
            response = await self._client.get(request)
            if response.status != 200:
                raise FetchError(Reason.BAD_RESPONSE, f"the site answered {response.status}, with no file")
            return Fetched(response.url, response.body, _plain_header(response, "Content-Type"))

        if (address := web_url(url)) is None:
            return Failure(url, Reason.OFF_SITE, "it is not an HTTP or HTTPS address")
        request = Request(address, self.settings.limits.file_bytes, {"Accept": "*/*"}, is_file=True)
        try:
            return await (self._as_member(address, attempt) if address in self._scope else attempt(False))
        except FetchError as error:
            return error.at(url)
        except SiteStopped as stop:
            if address in self._scope:
                raise
            return Failure(url, Reason.CONNECTION, str(stop).partition(". ")[0])

    async def asset(self, url: str, largest: int, accept: str) -> Response | Failure:
        """A file that a page needs to look right, asked for as when the page is rendered. Raises SiteStopped."""
        try:
            return await Relay(self._client).asset(Request(url, largest, {"accept": accept}))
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

    @property
    def login_is_in_doubt(self) -> bool:
        return bool(self._session and self._session.is_in_doubt)

    def rate(self) -> float:
        """The seconds between requests at present."""
        return self._client.host(self._scope.start_urls[0]).pace.interval

    async def _as_member(self, url: str, attempt: Callable[[bool], Awaitable[T]]) -> T:
        return await (self._session.get(url, attempt) if self._session else attempt(False))

    async def _get(self, address: Address, conditions: dict[str, str]) -> Fetched | Unchanged:
        if address.page > 1:
            return await self._turn_to(address)
        result = await (self._search(address) if address.search else self._page_at(address.url, conditions))
        is_to_render = self.settings.render == "always" and isinstance(result, Fetched)
        return await self._rendered(result) if is_to_render and isinstance(result, Fetched) else result

    async def _fresh(self, address: Address) -> Fetched:
        result = await self._get(address, {})
        assert isinstance(result, Fetched)
        return result

    async def _rendered(self, fetched: Fetched, stay: bool = False) -> Fetched:
        if fetched.rendered or fetched.page.is_json:
            return fetched
        shown = await self._browser.render(fetched, stay)
        if shown.url != fetched.url:  # a script sent the reader on
            return await self._rendered(await self._open(shown.url), stay=True)
        return within_limits(shown, self.settings.limits)

    async def _turn_to(self, address: Address) -> Fetched:
        """Click through a list as far as this page, from where its tab stands or else from its first page."""
        if self.settings.render == "never":
            raise FetchError(Reason.RENDERING, "only a browser can turn to this page, and render is never")
        first, lists = str(address._replace(page=1)), self._browser.lists
        async with self._list_locks[first]:
            if (lists.next_number(first) or address.page + 1) > address.page:
                start = await self._rendered(await self._fresh(address._replace(page=1)))
                if start.url != first:
                    return start  # a redirect, as to the login page
            while number := lists.next_number(first):
                if (shown := await self._browser.turned(first, str(address._replace(page=number)))) is None:
                    break
                if number == address.page:
                    return within_limits(shown, self.settings.limits)
        raise FetchError(Reason.NOT_FOUND, "its list has no such page")

    async def _search(self, address: Address) -> Fetched:
        """Return a page of a search's results. A site may keep only the latest search, so they take turns."""
        async with self._searching:
            if not address.follows_search or self._last_search != address.search:
                self._last_search = ()
                results = await self._send_form(address._replace(follows_search=False))
                self._last_search = address.search
            if address.follows_search:
                later = await self._open(address.url)
                results = replace(later, url=str(address._replace(url=later.url)), etag=None, last_modified=None)
        return with_own_next_page(results, address)

    async def _send_form(self, address: Address) -> Fetched:
        """Send the start page's form. Results with no address of their own are named by the form's values."""
        start, values = await self._open(self._scope.start_urls[0]), dict(address.search)
        if self._session and self._session.asks_to_log_in(self._scope.start_urls[0], start):
            return start
        form = form_with(start.page, values)
        if form is None or is_scripted(form, start.page):
            url = str(address._replace(url=start.url))
            if shown := await self._in_browser(self._browser.search, start, values, url):
                return shown if shown.url == url else await self._open(shown.url)
        if form is None:
            raise no_such_form(start.page, values)
        request = request_for(submission_of(form, start.page, values), start.url, self.settings.limits.body_bytes)
        results = await self._answer_to(request)
        assert isinstance(results, Fetched)
        # Other searches may be answered at the same address, and its version says nothing about this one.
        url = results.url if request.method == "GET" else str(address._replace(url=results.url))
        return replace(results, url=url, etag=None, last_modified=None)

    async def _log_in(self, url: str) -> LoginAnswer:
        self._last_search = ()
        values, page = self._login_values, await self._open(url)
        if not may_get_form(page.url, url) and not self._scope.may_get_credentials(page.url):
            raise FetchError(Reason.FORM, f"it redirects to {origin_of(page.url)}; to log in there, name that page")
        form = form_with(page.page, values)
        needs_browser = form is None or is_scripted(form, page.page)
        if needs_browser and (answer := await self._in_browser(self._browser.log_in, page, values)):
            return LoginAnswer(*answer)
        if form is None:
            raise no_such_form(page.page, values)
        submission = submission_of(form, page.page, values)
        if submission.method != "POST":
            raise FetchError(Reason.FORM, "its form would put the password into an address")
        request = request_for(submission, page.url, self.settings.limits.body_bytes)
        if not may_get_form(request.url, page.url):
            raise FetchError(Reason.FORM, f"its form would send the password to {origin_of(request.url)}")
        cookies = self._client.transport.cookies.all()
        response = await self._client.get(request._replace(wanted=None))
        shown = Fetched(response.url, response.body, _plain_header(response, "Content-Type"))
        is_still_there = place_of(shown.url) in (place_of(page.url), place_of(request.url))
        return LoginAnswer(shown, is_still_there, cookies != self._client.transport.cookies.all())

    async def _in_browser(self, work: Callable[..., Awaitable[T]], page: Fetched, *args: object) -> T | None:
        """Leave a form to the browser, if the page has scripts. Return None if it must be sent as its HTML stands."""
        if self.settings.render == "never" or not page.page.document.select_one("script, [onsubmit], [onclick]"):
            return None
        try:
            return await work(page, *args)
        except BrowserMissing:
            if page.page.document.select_one("form"):
                return None
            raise

    async def _open(self, url: str) -> Fetched:
        result = await self._page_at(url, {})
        assert isinstance(result, Fetched)
        return result

    async def _page_at(self, url: str, conditions: dict[str, str]) -> Fetched | Unchanged:
        route = route_of(url) if self.settings.render != "never" else ""
        request = Request(url.partition("#")[0], self.settings.limits.body_bytes, conditions, may_be_page)
        result = await self._answer_to(request)
        return replace(result, url=result.url + route) if route and isinstance(result, Fetched) else result

    async def _answer_to(self, request: Request) -> Fetched | Unchanged:
        limits, start = self.settings.limits, request.url
        for _ in range(limits.redirects + 1):
            response = await self._client.get(request)
            if response.status == 304 and any(name.startswith("If-") for name in request.headers):
                return Unchanged(response.url)
            fetched = within_limits(_as_page(response), limits)
            if (destination := refresh_of(fetched.page, response.headers.get("Refresh"))) is None:
                return fetched
            self._client.note_redirect(start, destination)
            await self._client.admit(destination, redirected=True)
            request = Request(destination, limits.body_bytes, {}, may_be_page)
        raise too_many_redirects(limits.redirects)


def _as_page(response: Response) -> Fetched:
    if response.status >= 300:
        raise FetchError(Reason.BAD_RESPONSE, f"the site answered {response.status}, with no page", response.status)
    content_type = _plain_header(response, "Content-Type")
    if is_json(response.body, content_type):
        content_type = json_type(content_type, response.headers.items())
    elif not is_html(response.body, content_type):
        kind = media_type(content_type) or "none"
        raise FetchError(Reason.NOT_HTML, f"it is neither an HTML page nor JSON (its type is {kind})")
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
