"""A site's cookies. The jar is the standard library's: aiohttp's unquotes values, and sends no more than 8 kB."""

import contextlib
import time
from collections.abc import Iterable
from email.message import Message
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.request import Request
from urllib.response import addinfourl

from gleanery.errors import InputError
from gleanery.files.text import read_text

# Chromium's limits.
_MAX_PER_DOMAIN = 180
_LONGEST_COOKIE = 4096

_DOTLESS = ".local"  # what the jar adds to a host such as localhost
_HTTP_ONLY = ("HttpOnly", "httponly", "HTTPOnly", "Httponly", "httpOnly", "HTTPONLY")


class SiteCookie(NamedTuple):
    """A dot before the domain lets subdomains have it too. An expiry of 0 or less is none."""

    domain: str
    path: str
    name: str
    value: str
    secure: bool
    http_only: bool
    expires: float


class Cookies:
    def __init__(self) -> None:
        host_only = DefaultCookiePolicy.DomainStrictNonDomain
        self._policy = DefaultCookiePolicy(strict_ns_domain=host_only)
        self._jar = CookieJar(self._policy)
        self._is_used = False
        self._set_order: dict[str, dict[tuple[str, str], None]] = {}

    def header_for(self, url: str) -> str:
        """Return the value of the Cookie header for a request to `url`."""
        if not self._is_used:
            return ""
        self._jar.add_cookie_header(request := Request(url))
        return request.get_header("Cookie", "")

    def receive(self, url: str, set_cookies: Iterable[str]) -> None:
        """Keep the cookies of an answer's Set-Cookie headers."""
        headers, request = Message(), Request(url)
        for line in set_cookies:
            if line.replace("\t", " ").isprintable() and len(line.partition(";")[0]) <= _LONGEST_COOKIE + 1:
                headers["Set-Cookie"] = line
        for cookie in self._jar.make_cookies(addinfourl(BytesIO(), headers, url), request):  # type: ignore[arg-type]
            if self._policy.set_ok(cookie, request):
                self._keep(cookie)

    def add(self, cookie: SiteCookie) -> None:
        domain, path, name, value, secure, http_only, expires = cookie
        shared, until = domain.startswith("."), int(expires) if expires > 0 else None
        domain += _DOTLESS * ("." not in domain)
        rest = {"HttpOnly": ""} if http_only else {}
        self._keep(
            Cookie(0, name, value, None, False, domain, shared, shared, path, True, secure, until, False, "", "", rest)
        )

    def all(self) -> list[SiteCookie]:
        return [
            SiteCookie(
                "localhost" if cookie.domain == f"localhost{_DOTLESS}" else cookie.domain, cookie.path, cookie.name,
                cookie.value or "", cookie.secure, any(map(cookie.has_nonstandard_attr, _HTTP_ONLY)),
                cookie.expires or 0,
            )
            for cookie in self._jar
        ]  # fmt: skip

    def load(self, path: Path, hostnames: Iterable[str]) -> None:
        """Take this site's cookies from a cookies.txt file. A browser exports those of all its sites together."""
        dotted = [f".{hostname}" for hostname in hostnames]
        for number, line in enumerate(read_text(path.expanduser()).splitlines(), 1):
            http_only, line = line.startswith("#HttpOnly_"), line.removeprefix("#HttpOnly_")
            if not line.strip() or line.startswith("#"):
                continue
            try:
                domain, subdomains, folder, secure, expiry, name, value = [*line.split("\t"), ""][:7]
                domain, expires = domain.lstrip(".").lower(), float(expiry or 0)
                if not 0 < expires < time.time() and any(host.endswith(f".{domain}") for host in dotted):
                    domain = "." * (subdomains.upper() == "TRUE" and "." in domain) + domain
                    self.add(
                        SiteCookie(domain, folder or "/", name, value, secure.upper() == "TRUE", http_only, expires)
                    )
            except (ValueError, OverflowError):
                raise InputError(
                    f"{path}:{number}: not a line of a cookies.txt file, which has seven fields with tabs between them."
                ) from None

    def _keep(self, cookie: Cookie) -> None:
        self._is_used = True
        self._jar.set_cookie(cookie)
        order = self._set_order.setdefault(cookie.domain, {})
        order.pop((cookie.path, cookie.name), None)
        order[cookie.path, cookie.name] = None
        if len(order) > _MAX_PER_DOMAIN:
            del order[oldest := next(iter(order))]
            with contextlib.suppress(KeyError):  # it has expired
                self._jar.clear(cookie.domain, *oldest)


def merged(*headers: str) -> str:
    """Join Cookie headers into one. Where two have a cookie of one name, the later header's counts."""
    pairs: list[str] = []
    for header in filter(None, headers):
        added = [pair.strip() for pair in header.split(";") if pair.strip()]
        names = {pair.partition("=")[0] for pair in added}
        pairs = [pair for pair in pairs if pair.partition("=")[0] not in names] + added
    return "; ".join(pairs)
