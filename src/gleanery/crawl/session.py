"""Logs in before the first request, and again when the session has ended."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from gleanery.crawl.results import Fetched, FetchError, LoginFailed, Reason
from gleanery.crawl.scope import is_logout, site_of
from gleanery.crawl.settings import CrawlSettings
from gleanery.logs import logger
from gleanery.page import Page
from gleanery.page.forms import has_fields
from gleanery.page.links import links_of
from gleanery.page.text import squeeze
from gleanery.page.urls import routed_url, url_key

T = TypeVar("T")

_ATTEMPTS = 3  # other requests may use a short session up before this one has its turn
_MAX_FRUITLESS = 2
_PAGES_THAT_SHOW_A_SESSION = 50
_COMPLAINTS = (
    ":is([role=alert], [class*=error i], [id*=error i], [class*=danger i], [class*=invalid i])"
    ":not([class*=success i], [class*=info i], [hidden], [hidden] *, [style*=none], html, body)"
)
_LONGEST_COMPLAINT = 200
_log = logger(__name__)


class Session:
    """`submit` sends the login form at an address; it returns the answer, and whether that is the form's page still."""

    def __init__(
        self, start_url: str, settings: CrawlSettings, submit: Callable[[str], Awaitable[tuple[Fetched, bool]]]
    ) -> None:
        self._url = routed_url(settings.login or "", start_url) or start_url
        self._is_start = place_of(self._url) == place_of(start_url)
        self._names, self._submit = list(settings.login_fields), submit
        self._lock = asyncio.Lock()
        self._logins = self._fruitless = self._pages_since_login = 0
        self._failure: LoginFailed | None = None
        self._form_is_everywhere = False

    async def get(self, url: str, attempt: Callable[[bool], Awaitable[T]]) -> T:
        """Return what `attempt` gets as a member. It is told whether an earlier attempt met the login page."""
        await self._log_in(after=0)
        for number in range(_ATTEMPTS):
            logins = self._logins
            try:
                result = await attempt(number > 0)
            except FetchError as error:
                if error.status not in (401, 403):
                    raise
            else:
                if not isinstance(result, Fetched) or not self.asks_to_log_in(url, result):
                    self._pages_since_login += 1
                    if number or self._pages_since_login >= _PAGES_THAT_SHOW_A_SESSION:
                        self._fruitless = 0
                    return result
            if logins == self._logins:
                if logins == 1 and not self._pages_since_login:
                    raise self._fail(f"after it, {url} still asks for a login")
                if self._fruitless >= _MAX_FRUITLESS or (number and not self._pages_since_login):
                    break
            if number < _ATTEMPTS - 1:
                await self._log_in(after=logins)
        raise FetchError(Reason.UNAUTHORIZED, "it asks for a login, although Gleanery has logged in")

    async def _log_in(self, after: int) -> None:
        """Log in, unless another request has done so since login number `after`."""
        async with self._lock:
            if self._failure:
                raise self._failure
            if self._logins > after:
                return
            _log.debug("%s: logging in%s", self._url, " again" * bool(after))
            try:
                answer, is_still_there = await self._submit(self._url)
            except FetchError as error:
                raise self._fail(error.detail.partition("; to log in")[0]) from None
            self._form_is_everywhere = has_fields(answer.page, self._names)
            complaint = _complaint_in(answer.page) if is_still_there or self._form_is_everywhere else None
            is_welcomed = any(is_logout(link.url) for link in links_of(answer.page))
            if not is_welcomed and (complaint or (is_still_there and self._form_is_everywhere)):
                raise self._fail(f'the site says "{complaint}"' if complaint else "the site shows its form again")
            self._logins, self._pages_since_login = self._logins + 1, 0
            self._fruitless += bool(after)

    def _fail(self, cause: str) -> LoginFailed:
        self._failure = LoginFailed(
            f"{site_of(self._url)}: the login at {self._url} failed: {cause}. Check --login and --login-field."
        )
        return self._failure

    def asks_to_log_in(self, url: str, fetched: Fetched) -> bool:
        login = place_of(self._url)
        if not self._is_start and login in (place_of(url), place_of(fetched.url)):
            return place_of(url) != login
        may_have_form = not self._form_is_everywhere and b"password" in fetched.body
        return may_have_form and has_fields(fetched.page, self._names)


def place_of(url: str) -> str:
    """Return the address without the parameters that say where to go on to, but with `?page=login`."""
    path, _, query = url_key(url).partition("?")
    kept = [pair for pair in query.split("&") if "log" in pair.lower() or "sign" in pair.lower()]
    return "?".join([path.rstrip("/"), *kept])


def _complaint_in(page: Page) -> str | None:
    texts = (squeeze(node.text) for node in page.document.select(_COMPLAINTS))
    return next((text for text in texts if 0 < len(text) <= _LONGEST_COMPLAINT), None)
