"""Logs in before the first request, and again when the session has ended."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from gleanery.crawl.results import Fetched, FetchError, LoginFailed, Reason
from gleanery.crawl.scope import site_of
from gleanery.crawl.settings import CrawlSettings
from gleanery.crawl.signed_out import GuestCheck, place_of
from gleanery.logs import logger
from gleanery.page import Page
from gleanery.page.forms import has_fields
from gleanery.page.json.extent import extent_of
from gleanery.page.json.hints import objects_in
from gleanery.page.text import squeeze
from gleanery.page.urls import routed_url

T = TypeVar("T")

_NO_SESSION = (401, 403, 419, 440)  # the last two are Laravel's and IIS's
_ATTEMPTS = 3  # other requests may use a short session up before this one has its turn
_MAX_FRUITLESS = 2
_PAGES_THAT_SHOW_A_SESSION = 50
_COMPLAINTS = (
    ":is([role=alert], [class*=error i], [id*=error i], [class*=danger i], [class*=invalid i])"
    ":not([class*=success i], [class*=info i], [hidden], [hidden] *, [style*=none], html, body)"
)
_LONGEST_COMPLAINT = 200
_log = logger(__name__)


class LoginAnswer(NamedTuple):
    page: Fetched
    is_still_there: bool
    """It is the form's own page still."""
    has_set_cookies: bool = True


class Session:
    """`submit` sends the login form at an address."""

    def __init__(
        self, start_url: str, settings: CrawlSettings, submit: Callable[[str], Awaitable[LoginAnswer]]
    ) -> None:
        self._url = routed_url(settings.login or "", start_url) or start_url
        self._is_start = place_of(self._url) == place_of(start_url)
        self._names, self._submit = list(settings.login_fields), submit
        self._lock = asyncio.Lock()
        self._logins = self._fruitless = self._pages_since_login = 0
        self._failure: LoginFailed | None = None
        self._form_is_everywhere = False
        self._guests = GuestCheck(None if self._is_start else self._url)
        self.is_in_doubt = False
        """The site neither refused the login nor gave a sign of taking it."""

    async def get(self, url: str, attempt: Callable[[bool], Awaitable[T]]) -> T:
        """Return what `attempt` gets as a member. It is told whether an earlier attempt met the login page."""
        await self._log_in(after=0)
        for number in range(_ATTEMPTS):
            logins, as_a_guest = self._logins, None
            try:
                result = await attempt(number > 0)
            except FetchError as error:
                if error.status not in _NO_SESSION:
                    raise
            else:
                page = result if isinstance(result, Fetched) else None
                is_closed = page and self.asks_to_log_in(url, page)
                as_a_guest = page if page and not is_closed and self._guests.is_for_a_guest(page) else None
                if not (is_closed or as_a_guest):
                    self._pages_since_login += 1
                    if number or self._pages_since_login >= _PAGES_THAT_SHOW_A_SESSION:
                        self._fruitless = 0
                    return result
            is_new_session = logins == self._logins and not self._pages_since_login
            is_in_vain = is_new_session or number == _ATTEMPTS - 1 or self._fruitless >= _MAX_FRUITLESS
            if as_a_guest and is_in_vain and self._guests.excuse(as_a_guest):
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
                answer, is_still_there, has_set_cookies = await self._submit(self._url)
            except FetchError as error:
                said, cause = _complaint_in(Page(error.body)), error.detail.partition("; to log in")[0]
                raise self._fail(f'the site says "{said}"' if said else cause) from None
            self._form_is_everywhere = has_fields(answer.page, self._names)
            complaint = _complaint_in(answer.page) if is_still_there or self._form_is_everywhere else None
            doors = self._guests.doors_of(answer.page)
            self.is_in_doubt |= doors.way_in and not doors.way_out and not has_set_cookies
            if not doors.way_out and (complaint or (is_still_there and self._form_is_everywhere)):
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


def _complaint_in(page: Page) -> str | None:
    texts = [squeeze(node.text) for node in page.document.select(_COMPLAINTS)]
    if page.is_json:
        said = (text for _, item in objects_in(page.data) for key, text in item.items() if key in ("message", "error"))
        texts = [text for text in said if type(text) is str] if extent_of(page.data, None).has_failed else []
    return next((text for text in texts if 0 < len(text) <= _LONGEST_COMPLAINT), None)
