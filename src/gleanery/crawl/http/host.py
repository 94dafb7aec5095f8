"""Polite requests to one host: each in its turn, tried again if that may help, and none once the host blocks us."""

import asyncio
import contextlib
import random
import time
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import lru_cache
from http import HTTPStatus

from gleanery.crawl.http.pace import Pace
from gleanery.crawl.http.transport import Request, Response, Transport
from gleanery.crawl.results import FetchError, Reason, SiteStopped
from gleanery.crawl.settings import CrawlSettings
from gleanery.logs import logger

_REASON_BY_STATUS = {
    401: Reason.UNAUTHORIZED,
    403: Reason.FORBIDDEN,
    404: Reason.NOT_FOUND,
    407: Reason.PROXY,
    408: Reason.TIMEOUT,
    410: Reason.GONE,
    429: Reason.RATE_LIMITED,
    451: Reason.FORBIDDEN,
}
_ADVICE_BY_STATUS = {401: "; to log in, set login, basic_auth or cookies", 403: "; it does not let this crawler in"}
_NO_USE_AGAIN = (Reason.UNAUTHORIZED, Reason.FORBIDDEN, Reason.TLS)
_BLOCKING = (Reason.UNAUTHORIZED, Reason.FORBIDDEN, Reason.RATE_LIMITED)
_KNOWN_STATUSES = frozenset(HTTPStatus)
_OVERLOADED = (502, 503, 504)
_DOUBT, _GIVE_UP = 5, 10  # failures in a row
# A cache may go on serving a known page while the site behind it is down or blocks us. Past these we give up anyway.
_MAX_REFUSALS, _MAX_SLOWINGS = 100, 7
_ABOUT_THE_PAGE = (401, 404, 410)
_log = logger(__name__)


def error_for(status: int, asks_to_wait: bool = False) -> FetchError:
    reason = _REASON_BY_STATUS.get(status, Reason.SERVER_ERROR if status >= 500 else Reason.CLIENT_ERROR)
    if asks_to_wait and status < 500 and status not in _ABOUT_THE_PAGE:
        reason = Reason.RATE_LIMITED
    words = f" {HTTPStatus(status).phrase}" if status in _KNOWN_STATUSES else ""
    return FetchError(reason, f"the site answered {status}{words}{_ADVICE_BY_STATUS.get(status, '')}", status)


class Host:
    def __init__(self, name: str, transport: Transport, settings: CrawlSettings, pace: Pace) -> None:
        self.pace = pace
        self._name, self._transport, self._settings = name, transport, settings
        self.good_request: Request | None = None
        self._failures = self._refusals = self._notices = 0
        self._is_checking = False
        self._failed_at = float("-inf")

    async def request(self, request: Request) -> Response:
        """The host's answer, unless that is an error."""
        attempt = 0
        while True:
            try:
                return await self._attempt(request, is_first=attempt == 0)
            except FetchError as error:
                if not error.reason.is_transient:
                    raise
                await self._consider_giving_up(error)
                may_repeat = request.method == "GET" or request.only_reads
                if error.reason in _NO_USE_AGAIN or attempt == self._settings.retries or not may_repeat:
                    raise
            _log.debug("%s: trying again", request.url)
            await asyncio.sleep(self._settings.backoff * 2 ** min(attempt, 6) * random.uniform(0.75, 1.25))
            attempt += 1

    def demand_delay(self, seconds: float) -> None:
        if seconds > self._settings.limits.wait_seconds:
            raise self.pace.stop(
                f"{self._name}: its robots.txt asks for {seconds:,.0f} s between requests. "
                "To crawl that slowly, raise limits.wait_seconds."
            )
        self.pace.least_interval = max(self.pace.least_interval, seconds)

    def note_page(self, is_block_notice: bool) -> None:
        """Some sites answer 200 with a page that says "too many requests", or with a challenge."""
        self._notices = self._notices + 1 if is_block_notice else 0
        if is_block_notice:
            self.pace.slow_down(time.monotonic())
        if self._notices >= _GIVE_UP:
            self._give_up("a notice in place of the page", is_block=True)

    async def _attempt(self, request: Request, is_first: bool) -> Response:
        async with self.pace.slots:
            await self.pace.turn()
            started, cpu = time.monotonic(), _cpu_time()
            try:
                response = await self._transport.send(request, self.pace)
                asks_to_wait = self.obey_retry_after(response)
                if response.status >= 400:
                    refusal = error_for(response.status, asks_to_wait)
                    refusal.body = response.body
                    raise refusal
            except FetchError as error:
                if error.reason.is_transient:
                    self._note_failure(error, started, is_first)
                elif error.status:
                    self._note_health(started, cpu)  # a dead link is a healthy host's answer
                raise
        self._note_health(started, cpu)
        if response.status in (200, 304) and request.wanted and request.method == "GET":
            self.good_request = request
        return response

    def _note_health(self, started: float, cpu: float) -> None:
        # Time in which this process was busy is not the host's slowness.
        self.pace.answered(time.monotonic() - started - (_cpu_time() - cpu))
        self._failures = self._refusals = 0

    def _note_failure(self, error: FetchError, started: float, is_first: bool) -> None:
        # One page that always times out is no sign of strain, so only its first attempt counts.
        strained = is_first and (error.status in _OVERLOADED or error.reason is Reason.TIMEOUT)
        if strained or error.reason is Reason.RATE_LIMITED or (self._failures > _DOUBT and not self._is_checking):
            self.pace.slow_down(started)
        if started >= self._failed_at and not self._is_checking:  # requests that fail together are one failure
            self._failed_at = time.monotonic()
            self._failures += 1
            self._refusals += error.reason in _BLOCKING

    async def _consider_giving_up(self, error: FetchError) -> None:
        if self._failures == _DOUBT and error.reason is not Reason.RATE_LIMITED:
            self._failures += 1
            await self._try_a_good_page()
        if self._failures >= _GIVE_UP or self._refusals >= _MAX_REFUSALS or self.pace.slowings >= _MAX_SLOWINGS:
            raise self._give_up(error.detail.partition(";")[0], is_block=error.reason in _BLOCKING)

    def _give_up(self, last_failure: str, is_block: bool) -> SiteStopped:
        if is_block:
            cause, advice = "is blocking this crawler", "Try later with a longer --delay, or ask the site's owner"
        else:
            cause, advice = "has stopped answering", "Run again later"
        return self.pace.stop(
            f"{self._name} {cause}: request after request failed (the last: {last_failure}). {advice}; the harvest "
            "goes on from here. If only one part of the site fails, leave it out with --exclude."
        )

    async def _try_a_good_page(self) -> None:
        """If a page that worked still does, the failures are those of one part of the site."""
        if self.good_request is None:
            return
        self._is_checking = True
        try:
            await self.pace.turn()  # but for no slot: the queue for those may be long
            with contextlib.suppress(FetchError):
                if (await self._transport.send(self.good_request, self.pace)).status < 400:
                    self._failures = 0
        finally:
            self._is_checking = False

    def obey_retry_after(self, response: Response) -> bool:
        """Pause for as long as the answer asks; return whether it does ask."""
        if (retry_after := response.headers.get("Retry-After")) is None:
            return False
        seconds = seconds_to_wait(retry_after, response.headers.get("Date", ""))
        _log.debug("%s: waiting %.0f s, as Retry-After asks", self._name, seconds)
        self.pace.pause(seconds)
        if seconds > self._settings.limits.wait_seconds:
            raise self.pace.stop(
                f"{self._name} answered {response.status} and asks us to stay away for {seconds / 60:,.0f} minutes. "
                "Run again after that; the harvest goes on from here."
            )
        return seconds > 0


def _cpu_time() -> float:
    """Read at most twenty times a second: in a container, reading it can cost as much as a request."""
    return _cpu_time_at(int(time.monotonic() * 20))


@lru_cache(maxsize=1)
def _cpu_time_at(_tick: int) -> float:
    return time.process_time()


def seconds_to_wait(retry_after: str, date: str) -> float:
    """A date is compared with the server's own, in case the clocks differ."""
    if retry_after.strip().replace(".", "", 1).isdecimal():
        return float(retry_after)
    return max((_timestamp(retry_after) or 0) - (_timestamp(date) or time.time()), 0)


def _timestamp(http_date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(http_date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()  # the asctime form names no zone
    except (ValueError, OverflowError):
        return None
