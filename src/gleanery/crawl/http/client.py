"""Requests for one site, kept within its scope and its robots.txt through every redirect."""

import asyncio
import time
from collections import defaultdict
from urllib.parse import quote

from gleanery.crawl.http.guard import Network
from gleanery.crawl.http.host import Host
from gleanery.crawl.http.robots import Robots
from gleanery.crawl.http.transport import Request, Response, Transport
from gleanery.crawl.results import FetchError, Reason, SiteStopped
from gleanery.crawl.scope import Scope, site_of
from gleanery.crawl.settings import CrawlSettings
from gleanery.page.urls import host_of, origin_of, web_url

_REDIRECTS = (301, 302, 303, 307, 308)
_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))
_ROBOTS_BYTES = 2**20
_ROBOTS_REDIRECTS = 10
_ROBOTS_LIFE, _ROBOTS_RETRY = 24 * 3600, 600
_NO_RULES_AFTER = (Reason.UNAUTHORIZED, Reason.FORBIDDEN)


def redirect_of(response: Response) -> str | None:
    if response.status not in _REDIRECTS:
        return None
    if not (location := response.headers.get("Location")):
        raise FetchError(Reason.BAD_RESPONSE, "it redirects, and does not say where to", response.status)
    if not location.isascii():
        location = quote(location, safe=_PRINTABLE, errors="surrogateescape")
    if (url := web_url(location, response.url)) is None:
        raise FetchError(Reason.OFF_SITE, "it redirects to something that is not a web address")
    return url


class Client:
    def __init__(self, scope: Scope, settings: CrawlSettings, network: Network) -> None:
        self.scope, self.settings = scope, settings
        self.transport = Transport(scope, settings, network)
        self._pace_of = network.pace_of
        self._hosts: dict[str, Host] = {}
        self._robots: dict[str, tuple[float, Robots | FetchError]] = {}
        self._robots_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def host(self, url: str) -> Host:
        if (site := site_of(url)) not in self._hosts:
            self._hosts[site] = Host(site, self.transport, self.settings, self._pace_of(site, self.settings))
        return self._hosts[site]

    async def get(self, request: Request) -> Response:
        """The answer at the end of the redirects."""
        start = request.url
        for _ in range(self.settings.limits.redirects + 1):
            await self.admit(request.url, redirected=request.url != start, anywhere=request.is_file)
            response = await self.host(request.url).request(request)
            if (destination := redirect_of(response)) is None:
                return response
            self.note_redirect(start, destination)
            # What we know of one address's version says nothing about another's.
            headers = {name: value for name, value in request.headers.items() if not name.startswith("If-")}
            request = request._replace(url=destination, headers=headers)
            if response.status not in (307, 308):
                kept = {name: value for name, value in headers.items() if name not in ("Content-Type", "Origin")}
                request = request._replace(method="GET", data=None, headers=kept)
            elif request.data and not may_get_form(destination, start):
                raise FetchError(Reason.FORM, f"its form is passed on to {origin_of(destination)}")
        raise too_many_redirects(self.settings.limits.redirects)

    def note_redirect(self, start: str, destination: str) -> None:
        if start in self.scope.start_urls:
            self.scope.follow_start(start, destination)

    async def admit(self, url: str, redirected: bool = False, anywhere: bool = False) -> None:
        subject = f"it redirects to {url[:200]}, which" if redirected else "it"
        if url not in self.scope and not anywhere:
            raise FetchError(Reason.OFF_SITE, f"{subject} is on another site; to crawl that, name it as the address")
        if len(url) > self.settings.limits.url_length:
            raise FetchError(Reason.URL_TOO_LONG, f"{subject} is a longer address than limits.url_length allows")
        if not (await self.robots(url)).allows(url):
            raise FetchError(Reason.ROBOTS, f"{subject} is closed to crawlers by the site's robots.txt")

    async def robots(self, url: str) -> Robots:
        origin = origin_of(url)
        if self._robots_are_due(origin):
            async with self._robots_locks[origin]:
                if self._robots_are_due(origin):
                    await self._renew_robots(origin)
        found = self._robots[origin][1]
        if isinstance(found, Robots):
            return found
        if found.status:
            detail = f"its robots.txt can't be read ({found.detail}), and until it can the whole site is off limits"
            found = FetchError(Reason.ROBOTS_UNREACHABLE, detail, found.status)
        if any(origin == origin_of(start) for start in self.scope.start_urls):
            raise SiteStopped(f"{host_of(url)}: {found.detail}.")
        raise FetchError(found.reason, found.detail, found.status)

    def _robots_are_due(self, origin: str) -> bool:
        return origin not in self._robots or self._robots[origin][0] < time.monotonic()

    async def _renew_robots(self, origin: str) -> None:
        try:
            robots = Robots(await self._robots_file(f"{origin}/robots.txt"), self.settings.user_agent)
        except FetchError as error:
            earlier = self._robots.get(origin, (0, error))[1]
            self._robots[origin] = time.monotonic() + _ROBOTS_RETRY, earlier if isinstance(earlier, Robots) else error
        else:
            host = self.host(origin)
            host.demand_delay(robots.delay)
            # A resumed harvest may meet failures before any page that works.
            for start in self.scope.start_urls:
                if host.good_request is None and origin_of(start) == origin and robots.allows(start):
                    host.good_request = Request(start, self.settings.limits.body_bytes)
            self._robots[origin] = time.monotonic() + _ROBOTS_LIFE, robots

    async def _robots_file(self, url: str) -> bytes:
        """RFC 9309: redirects are followed even to another host, a 4xx means no rules, and a 5xx means keep out."""
        for _ in range(_ROBOTS_REDIRECTS):
            try:
                response = await self.host(url).request(Request(url, _ROBOTS_BYTES, cut=True))
                if (destination := redirect_of(response)) is None:
                    return response.body
            except FetchError as error:
                if error.reason.is_transient and error.reason not in _NO_RULES_AFTER:
                    raise
                break
            url = destination
        return b""


def may_get_form(url: str, page_url: str) -> bool:
    """Return whether what was typed on a page may go to `url`: on the same site, and no less securely."""
    return site_of(url) == site_of(page_url) and (url.startswith("https:") or page_url.startswith("http:"))


def too_many_redirects(limit: int) -> FetchError:
    return FetchError(Reason.TOO_MANY_REDIRECTS, f"it redirects more than {limit} times")
