"""Keeps the browser's cookies in step with the jar, since scripts read and write them."""

import contextlib

from playwright.async_api import BrowserContext, Error

from gleanery.crawl.http.cookies import Cookies, SiteCookie


class CookieSync:
    def __init__(self, context: BrowserContext, cookies: Cookies) -> None:
        self.context, self._cookies = context, cookies
        self._known: dict[tuple[str, str, str], str] = {}

    async def to_browser(self) -> None:
        for cookie in self._cookies.all():
            if self._known.get(key := (cookie.domain, cookie.path, cookie.name)) != cookie.value:
                with contextlib.suppress(Error):  # one that the browser refuses is still sent from the jar
                    await self.context.add_cookies([{
                        "domain": cookie.domain, "path": cookie.path, "name": cookie.name, "value": cookie.value,
                        "secure": cookie.secure, "httpOnly": cookie.http_only, "expires": cookie.expires or -1,
                    }])  # fmt: skip
                self._known[key] = cookie.value

    async def from_browser(self) -> None:
        """Take what scripts have set. Where the jar has changed meanwhile, it is the newer."""
        in_jar = {(cookie.domain, cookie.path, cookie.name): cookie.value for cookie in self._cookies.all()}
        for cookie in await self.context.cookies():
            key, value = (cookie["domain"], cookie["path"], cookie["name"]), cookie["value"]
            if in_jar.get(key) == self._known.get(key) != value and not cookie["httpOnly"]:
                self._cookies.add(SiteCookie(*key, value, cookie["secure"], False, cookie["expires"]))
                self._known[key] = value
