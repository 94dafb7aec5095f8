"""What a request for a page comes to."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from gleanery.errors import GleaneryError
from gleanery.page import Page


class Reason(StrEnum):
    """Why an address gave no page."""

    # Refusals: we chose to leave it.
    ROBOTS = "robots"
    NOFOLLOW = "nofollow"
    OFF_SITE = "off_site"
    PRIVATE_ADDRESS = "private_address"
    NOT_HTML = "not_html"
    URL_TOO_LONG = "url_too_long"
    LOGOUT = "logout"
    # Failures that will be the same next time.
    NOT_FOUND = "not_found"
    GONE = "gone"
    CLIENT_ERROR = "client_error"
    TOO_MANY_REDIRECTS = "too_many_redirects"
    TOO_LARGE = "too_large"
    TOO_DEEP = "too_deep"
    TOO_MANY_LINKS = "too_many_links"
    # Failures that say nothing about the page itself.
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    ROBOTS_UNREACHABLE = "robots_unreachable"
    UNKNOWN_HOST = "unknown_host"
    CONNECTION = "connection"
    TLS = "tls"
    PROXY = "proxy"
    TIMEOUT = "timeout"
    BAD_RESPONSE = "bad_response"
    RENDERING = "rendering"
    FORM = "form"

    @property
    def is_refusal(self) -> bool:
        return self in _REFUSALS

    @property
    def is_transient(self) -> bool:
        """Another run may get the page."""
        return self not in _REFUSALS and self not in _LASTING


_REFUSALS = frozenset({
    Reason.ROBOTS, Reason.NOFOLLOW, Reason.OFF_SITE, Reason.PRIVATE_ADDRESS, Reason.NOT_HTML, Reason.URL_TOO_LONG,
    Reason.LOGOUT,
})  # fmt: skip
_LASTING = frozenset({
    Reason.NOT_FOUND, Reason.GONE, Reason.CLIENT_ERROR, Reason.TOO_MANY_REDIRECTS, Reason.TOO_LARGE, Reason.TOO_DEEP,
    Reason.TOO_MANY_LINKS,
})  # fmt: skip


@dataclass(frozen=True)
class Fetched:
    """An HTML or JSON page. `url` is its address after redirects, and `nofollow` is what its X-Robots-Tag asks."""

    url: str
    body: bytes
    content_type: str | None = None
    status: int = 200
    etag: str | None = None
    last_modified: str | None = None
    nofollow: bool = False
    rendered: bool = False
    has_more: bool = False
    """It was still growing when rendering reached its limits."""
    exchanges: tuple["Exchange", ...] = ()
    """The JSON that its scripts got from the site, in the order of their requests."""

    @cached_property
    def page(self) -> Page:
        return Page(self.body, self.url, content_type=self.content_type)


class ApiRequest(NamedTuple):
    """A request that a page's scripts make. With a body, it is a POST."""

    url: str
    body: str | None = None
    headers: Mapping[str, str] = {}


class Exchange(NamedTuple):
    request: ApiRequest
    answer: Fetched


@dataclass(frozen=True)
class Unchanged:
    """The site says that the page is as it was."""

    url: str


@dataclass(frozen=True)
class Failure:
    """`url` is the address that was asked for."""

    url: str
    reason: Reason
    detail: str
    status: int | None = None

    @property
    def message(self) -> str:
        return f"{self.url}: {self.detail}."


class FetchError(Exception):
    """Carries a failure up to the fetcher, which returns it."""

    def __init__(self, reason: Reason, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.body = b""
        """The site's error page, if it sent one."""
        self.reason, self.detail, self.status = reason, detail, status

    def at(self, url: str) -> Failure:
        return Failure(url, self.reason, self.detail, self.status)


class SiteStopped(GleaneryError):
    """The site blocks us or is down. The address that was asked for is not at fault, and should stay in the queue."""


class LoginFailed(SiteStopped):
    """The site does not take the login. It is not tried again in this harvest."""


class BrowserMissing(GleaneryError):
    """A page needs rendering, and Playwright or Chromium is not installed or does not start."""
