"""One HTTP request: no waiting, no retries and no redirects."""

import contextlib
import os
import socket
import ssl
import time
import urllib.request
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

import aiohttp
from aiohttp.connector import Connection
from multidict import CIMultiDictProxy
from yarl import URL

from gleanery.crawl.http.cookies import Cookies, merged
from gleanery.crawl.http.credentials import own_headers, revealed_in_url
from gleanery.crawl.http.guard import Guard, Network
from gleanery.crawl.http.pace import Pace
from gleanery.crawl.results import FetchError, Reason
from gleanery.crawl.scope import Scope, hostname_of
from gleanery.crawl.settings import CrawlSettings
from gleanery.errors import InputError
from gleanery.logs import logger
from gleanery.page.compression import DamagedBody, decompressed
from gleanery.page.urls import origin_of

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_LONGEST_HEADER = 2**18  # as in Chromium
_MAX_HEADERS = 1024
_LONGEST_CONNECT = 20
_ENOUGH_OF_AN_ERROR_PAGE = 2**18
_LEGACY_SERVER_CONNECT = 0x4  # OpenSSL's option, which `ssl` names only from Python 3.12
_log = logger(__name__)
_pace: ContextVar[Pace | None] = ContextVar("pace")  # aiohttp has no way to hand a request's class an argument


class Request(NamedTuple):
    """The body is read only if its content type is `wanted`. Past `largest` bytes it is cut, or else refused."""

    url: str
    largest: int
    headers: Mapping[str, str] = {}
    wanted: Callable[[str | None], bool] | None = None
    cut: bool = False
    method: str = "GET"
    data: bytes | None = None
    is_file: bool = False
    """It may be on any host, and is kept as it is even if it is gzipped."""
    only_reads: bool = False
    """It may be tried again, although it is a POST."""


class Response(NamedTuple):
    url: str
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes


class _PacedRequest(aiohttp.ClientRequest):
    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        pace = _pace.get()
        if pace is None or not pace.least_interval:
            return await super().send(conn)
        async with pace.sending():
            return await super().send(conn)


class Transport:
    def __init__(self, scope: Scope, settings: CrawlSettings, network: Network) -> None:
        self._scope, self._settings = scope, settings
        self._own_headers = own_headers(settings)
        self._proxy = _proxy_url(revealed_in_url(settings.proxy)) if settings.proxy else None
        self._proxy_by_origin: dict[str, URL | None] = {}
        start_hosts = [hostname_of(url) for url in scope.start_urls]
        named = (start_hosts, list(map(hostname_of, scope.allowed_urls)))
        self.guard = Guard((), (), network) if settings.public_only else Guard(*named, network)
        self.cookies = Cookies()
        if settings.cookies:
            self.cookies.load(settings.cookies, [*start_hosts, *(f"www.{host}" for host in start_hosts)])
        tls = _tls_context(settings.ca_file) if settings.ca_file else _usual_tls_context()
        seconds = settings.limits.response_seconds
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self.guard, ssl=tls, limit=0, ttl_dns_cache=300),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            request_class=_PacedRequest,
            headers={"User-Agent": settings.user_agent, "Accept": _ACCEPT},
            timeout=aiohttp.ClientTimeout(total=seconds, sock_connect=_LONGEST_CONNECT),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
            max_headers=_MAX_HEADERS,
        )

    async def close(self) -> None:
        await self._session.close()
        await self.guard.close()

    async def send(self, request: Request, pace: Pace | None = None) -> Response:
        started = time.monotonic()
        try:
            response = await self._send(request, pace)
        except FetchError as error:
            _log.debug("%s %s: %s", request.method, request.url, error.detail)
            raise
        size, seconds = len(response.body), time.monotonic() - started
        _log.debug("%s %s: %d, %d bytes, %.2f s", request.method, request.url, response.status, size, seconds)
        return response

    def _headers_for(self, request: Request) -> dict[str, str]:
        headers = {name.title(): value for name, value in request.headers.items()}
        own = self._own_headers if self._own_headers and self._scope.may_get_credentials(request.url) else {}
        # A cookie's domain may cover other ports and subdomains, such as that of the pictures.
        kept = self.cookies.header_for(request.url) if request.url in self._scope else ""
        # The site may have renewed a cookie of the user's, and a page's script one of the site's.
        cookie = merged(own.get("Cookie", ""), kept, headers.get("Cookie", ""))
        return headers | own | ({"Cookie": cookie} if cookie else {})

    async def _send(self, request: Request, pace: Pace | None) -> Response:
        url = request.url
        _pace.set(pace)
        if (origin := origin_of(url)) not in self._proxy_by_origin:
            await self.guard.check(hostname_of(url))
            self._proxy_by_origin[origin] = self._proxy_for(url)
        try:
            async with self._session.request(
                request.method,
                URL(url, encoded=True),
                headers=self._headers_for(request),
                data=request.data,
                proxy=self._proxy_by_origin[origin],
                allow_redirects=False,
            ) as response:
                if set_cookies := response.headers.getall("Set-Cookie", ()):
                    self.cookies.receive(url, set_cookies)
                return Response(url, response.status, response.headers, await _body_of(response, request))
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            # The library's own messages can quote a proxy's password, so the cause is dropped.
            raise FetchError(*_named(error, hostname_of(url), self._settings)) from None

    def _proxy_for(self, url: str) -> URL | None:
        proxy, hostname = self._proxy, hostname_of(url)
        usual = urllib.request.getproxies().get(url.partition(":")[0])
        on_this_machine = hostname in ("localhost", "::1") or hostname.startswith("127.")
        if proxy is None and usual and not on_this_machine and not urllib.request.proxy_bypass(hostname):
            proxy = _proxy_url(usual)
        if proxy is not None and proxy.raw_host:
            self.guard.proxies.add(proxy.raw_host)
        return proxy


def _proxy_url(text: str) -> URL:
    with contextlib.suppress(ValueError):
        proxy = URL(text if "://" in text else f"http://{text}")
        if proxy.scheme in ("http", "https") and proxy.host and proxy.port:
            return proxy
    raise InputError("The proxy must be an HTTP or HTTPS address, such as http://proxy.example:3128.")


@cache
def _usual_tls_context() -> ssl.SSLContext:
    return _tls_context(None)


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Accept the servers that browsers accept. Python's own choices are stricter."""
    context = ssl.create_default_context()
    context.set_ciphers("DEFAULT")
    context.set_alpn_protocols(["http/1.1"])
    context.options |= _LEGACY_SERVER_CONNECT
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    try:
        if ca_file:
            context.load_verify_locations(ca_file.expanduser())
    except ssl.SSLError:
        raise InputError(f"{ca_file}: not a file of certificates in PEM form.") from None
    except OSError as error:
        raise InputError(f"{ca_file}: {error.strerror}.") from None
    return context


async def _body_of(response: aiohttp.ClientResponse, request: Request) -> bytes:
    largest, cut = request.largest, request.cut
    if response.status >= 300:
        largest, cut = _ENOUGH_OF_AN_ERROR_PAGE, True
    elif request.wanted and not request.wanted(response.headers.get("Content-Type")):
        return b""
    elif not cut and (response.content_length or 0) > largest:
        raise too_large(largest)
    pieces, size = [], 0
    while size <= largest and (piece := await response.content.readany()):
        pieces.append(piece)
        size += len(piece)
    codings = ",".join(response.headers.getall("Content-Encoding", ()))
    try:
        body = decompressed(b"".join(pieces), codings, largest, sniff=not request.is_file)
    except DamagedBody:
        if response.status >= 300:
            return b""  # the status is the answer
        raise FetchError(Reason.BAD_RESPONSE, "its compressed data is damaged") from None
    if max(size, len(body)) > largest and not cut:
        raise too_large(largest)
    return body[:largest]


def too_large(largest: int) -> FetchError:
    return FetchError(Reason.TOO_LARGE, f"it is larger than the limit of {largest:,} bytes")


def _named(error: Exception, host: str, settings: CrawlSettings) -> tuple[Reason, str]:
    match error:
        case aiohttp.ClientHttpProxyError():
            return Reason.PROXY, f"the proxy answered {error.status}"
        case aiohttp.ClientProxyConnectionError():
            return Reason.PROXY, "the proxy can't be reached"
        case aiohttp.ClientConnectorCertificateError():
            why = getattr(error.certificate_error, "verify_message", "unknown cause")
            return Reason.TLS, f"the certificate of {host} is not trusted ({why}); for a private CA, set ca_file"
        case aiohttp.ClientSSLError():
            return Reason.TLS, f"no secure connection to {host}; if the site has no HTTPS, name it with http://"
        case aiohttp.ClientConnectorDNSError():
            return Reason.UNKNOWN_HOST, f"the name {error.host} is not known; check its spelling and your network"
        case socket.gaierror() | UnicodeError():
            return Reason.UNKNOWN_HOST, f"{host} is not a name that can be looked up"
        case aiohttp.ConnectionTimeoutError():
            return Reason.TIMEOUT, f"no connection to {host} within {_LONGEST_CONNECT} s"
        case TimeoutError():
            return Reason.TIMEOUT, f"no whole answer within {settings.limits.response_seconds:g} s"
        case aiohttp.ClientConnectorError():
            why = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "no address answers"
            return Reason.CONNECTION, f"can't connect to {host} ({why})"
        case aiohttp.ClientConnectionError() | OSError():
            return Reason.CONNECTION, f"{host} dropped the connection"
    return Reason.BAD_RESPONSE, "the answer is cut short, or is not valid HTTP"
