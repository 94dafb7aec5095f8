"""Which addresses belong to a site."""

import re
from collections.abc import Sequence
from functools import lru_cache

from gleanery.crawl.results import Reason
from gleanery.crawl.settings import CrawlSettings
from gleanery.errors import InputError
from gleanery.page.urls import host_of, is_file_name, origin_of, typed_url

_PASSWORD_IN_URL = re.compile(r"\s*(?:\w+://)?[^/?#]*:[^/?#]*@")
_LOGOUT = re.compile(r"[/?&=](?:log|sign)[-_]?o(?:ut|ff)(?![\w-])", re.IGNORECASE)


def start_url(text: str) -> str:
    """The address that the user named, in full."""
    if _PASSWORD_IN_URL.match(text):
        raise InputError("An address is stored and shown, so it can't hold a password. Use the setting basic_auth.")
    if (url := typed_url(text)) is None:
        raise InputError(f'"{text}" is not a web address. Give one such as https://homes.example/.')
    return url


def site_of(url: str) -> str:
    """The host without `www.`: the two names, on HTTP and on HTTPS, are one site."""
    return host_of(url).removeprefix("www.")


def is_logout(url: str) -> bool:
    return _LOGOUT.search(url) is not None


def hostname_of(url: str) -> str:
    host = host_of(url)
    return host[1 : host.index("]")] if host.startswith("[") else host.partition(":")[0]


class Scope:
    def __init__(self, start_urls: Sequence[str], settings: CrawlSettings) -> None:
        self.start_urls = [start_url(url) for url in start_urls]
        self.allowed_urls = [start_url(host if "://" in host else f"https://{host}") for host in settings.allow_hosts]
        self._longest_url = settings.limits.url_length
        self._is_logged_in = bool(settings.cookies or settings.login) or "cookie" in map(str.lower, settings.headers)
        self._own = {site_of(url) for url in self.start_urls}
        self._sites = self._own | {site_of(url) for url in self.allowed_urls}
        self._roots = tuple(f"{origin_of(url)}/" for url in self.start_urls)
        self._secure = all(url.startswith("https:") for url in self.start_urls)
        # Menus repeat on every page, so most addresses have been judged before.
        self.refusal = lru_cache(maxsize=2048)(self._refusal)

    def __contains__(self, url: str) -> bool:
        return site_of(url) in self._sites

    def _refusal(self, url: str) -> Reason | None:
        """Why the address is no page of this site, as far as the address shows."""
        if not url.startswith(self._roots) and (not url.startswith(("http://", "https://")) or url not in self):
            return Reason.OFF_SITE
        if len(url) > self._longest_url:
            return Reason.URL_TOO_LONG
        if self._is_logged_in and is_logout(url):
            return Reason.LOGOUT
        # A page about a file, such as /wiki/File:Map.png or /view?file=map.png, ends as the file does.
        if "." in (name := url.rpartition("/")[2]) and is_file_name(name) and "?" not in url and ":" not in name:
            return Reason.NOT_HTML
        return None

    def may_get_credentials(self, url: str) -> bool:
        """Only the site itself does, and not in the clear if it was named with HTTPS."""
        return site_of(url) in self._own and (url.startswith("https:") or not self._secure)

    def follow_start(self, start: str, destination: str) -> None:
        """A start address may lead to a subdomain, such as a language's, or to another port for HTTPS."""
        name, new_name = (hostname_of(url).removeprefix("www.") for url in (start, destination))
        upgraded = new_name == name and start.startswith("http:") and destination.startswith("https:")
        if upgraded or new_name.endswith(f".{name}"):
            self._sites.add(site_of(destination))
            self.refusal.cache_clear()
            if site_of(start) in self._own:
                self._own.add(site_of(destination))
