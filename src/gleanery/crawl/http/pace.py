"""How fast one host is asked."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from statistics import median

from gleanery.crawl.results import SiteStopped
from gleanery.crawl.settings import CrawlSettings

_LONGEST_PENALTY = 30.0
_RECOVERY = 0.9  # what each good answer leaves of the penalty
_NO_PENALTY = 0.005
_LATENCIES = 7
_NEVER_SLOW = 0.25  # seconds
_SLOW = 3  # times the host's own best
_LONGEST_NAP = 0.5  # so that a request that is waiting learns soon that the host has been given up


class Pace:
    """Requests start `interval` apart: the user's delay or the site's, and more while the host shows strain."""

    def __init__(self, settings: CrawlSettings) -> None:
        self.least_interval = settings.delay
        self.slowings = 0  # since the last good answer
        self.slots = asyncio.Semaphore(settings.concurrency)
        self._first_penalty = settings.backoff / 4
        self._penalty = self._drag = 0.0
        self._latencies: deque[float] = deque(maxlen=_LATENCIES)
        self._best_latency = float("inf")
        self._last_start = self._last_sent = self._paused_until = self._slowed_at = float("-inf")
        self._line = asyncio.Lock()
        self._why_stopped: str | None = None

    @property
    def interval(self) -> float:
        return max(self.least_interval + self._penalty, self._drag)

    async def turn(self, spaced: bool = True) -> None:
        """Wait until a request may start. One that is not `spaced` waits only for a pause to end."""
        if not spaced:
            while (left := self._left(self._paused_until)) > 0:
                await asyncio.sleep(min(left, _LONGEST_NAP))
            return
        async with self._line:
            while (left := self._left(max(self._last_start + self.interval, self._paused_until))) > 0:
                await asyncio.sleep(min(left, _LONGEST_NAP))
            self._last_start = time.monotonic()

    @asynccontextmanager
    async def sending(self) -> AsyncIterator[None]:
        """A slow connection or a busy process holds a request up after its turn, and the next must not catch up."""
        while (left := self._left(self._last_sent + self.least_interval)) > 0:
            await asyncio.sleep(left)
        try:
            yield
        finally:
            self._last_start = self._last_sent = time.monotonic()

    def answered(self, latency: float) -> None:
        self._penalty = self._penalty * _RECOVERY if self._penalty > _NO_PENALTY else 0.0
        self.slowings = 0
        self._latencies.append(latency)
        if len(self._latencies) == _LATENCIES:
            usual = median(self._latencies)
            self._best_latency = min(self._best_latency, usual)
            # One request in each answer's time leaves the host about one of ours to work on.
            strained = usual > max(_NEVER_SLOW, _SLOW * self._best_latency)
            self._drag = min(usual, _LONGEST_PENALTY) if strained else 0.0
            if strained:
                self._best_latency *= 1.02  # a part of the site that is always slower becomes the new normal

    def slow_down(self, started: float) -> None:
        """Requests that were already on their way at the last slowing tell nothing new."""
        if started >= self._slowed_at:
            self._slowed_at = time.monotonic()
            self.slowings += 1
            self._penalty = min(max(2 * self._penalty, self._first_penalty, self.least_interval), _LONGEST_PENALTY)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def stop(self, why: str) -> SiteStopped:
        self._why_stopped = self._why_stopped or why
        return SiteStopped(self._why_stopped)

    def _left(self, until: float) -> float:
        if self._why_stopped:
            raise SiteStopped(self._why_stopped)
        return until - time.monotonic()
