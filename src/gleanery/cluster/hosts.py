"""The hosts that a job asks. Their pace is kept in the database, so that it holds from one job to the next.

Procrastinate's lock keeps two jobs from the host of one start address. A site may reach further hosts, through
`allow_hosts` or a redirect, so a job also claims each host before it asks it anything.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

from sqlalchemy import Interval, func, select, type_coerce, update

from gleanery.cluster.jobs import dispatching, jobs, running_harvests
from gleanery.cluster.lease import Lease
from gleanery.crawl import CrawlSettings
from gleanery.crawl.http.pace import Pace
from gleanery.store.cluster import hosts
from gleanery.store.db.bulk import upsert
from gleanery.store.db.engine import Database

_WORTH_A_JOBS_WAIT = timedelta(seconds=30)
_LONGEST_PAUSE = timedelta(days=7)


class Hosts:
    """If a host can't be had, `give_way` is told for how long, as far as that is known."""

    def __init__(self, database: Database, job_id: int, lease: Lease, give_way: Callable[[timedelta], None]) -> None:
        self.is_closed, self.lease = False, lease
        self._database, self._job_id, self._give_way = database, job_id, give_way
        self._paces: list[_SharedPace] = []

    def pace_of(self, host: str, settings: CrawlSettings) -> Pace:
        def save(**values: object) -> None:
            with self._database.transaction() as connection:
                connection.execute(update(hosts).where(hosts.c.name == host).values(values))

        self._paces.append(pace := _SharedPace(settings, self._claim(host, settings.delay), self, save))
        return pace

    @property
    def has_requests_in_flight(self) -> bool:
        return any(pace.in_flight for pace in self._paces)

    def _claim(self, host: str, delay: float) -> float:
        """Return the seconds to wait: the host's last job may have sent a request in its last moment."""
        is_held = running_harvests().where(jobs.c.id == hosts.c.job_id, jobs.c.id != self._job_id).exists()
        left = type_coerce(hosts.c.paused_until - func.clock_timestamp(), Interval)
        with dispatching(self._database) as connection:
            known = connection.execute(select(is_held, hosts.c.delay, left).where(hosts.c.name == host)).first()
            is_taken, last_delay, pause = known or (False, 0.0, None)
            pause, delay = pause or timedelta(), max(delay, last_delay)
            if is_taken or pause > _WORTH_A_JOBS_WAIT:
                self._give_way(pause)
                return math.inf
            upsert(connection, hosts, [{"name": host, "job_id": self._job_id, "delay": delay}])
        return max(delay, pause.total_seconds()) if known else 0


class _SharedPace(Pace):
    def __init__(self, settings: CrawlSettings, first_wait: float, job: Hosts, save: Callable[..., None]) -> None:
        super().__init__(settings)
        super().pause(first_wait)
        self.in_flight: set[asyncio.Task[Any] | None] = set()
        self.slots = _Slots(settings.concurrency, self.in_flight)
        self._job, self._save = job, save
        self._has_asked, self._saved_delay = False, math.nan

    async def turn(self, spaced: bool = True) -> None:
        # The first request is for robots.txt. Until that is read, the last job's delay is the best that we know.
        if self._has_asked and self.least_interval != self._saved_delay:
            self._saved_delay = self.least_interval
            self._save(delay=self.least_interval)
        await super().turn(spaced)
        if self._job.is_closed:
            await asyncio.Future()  # until the job is cancelled
        self._job.lease.check()
        self._has_asked = True
        self.in_flight.add(asyncio.current_task())

    @asynccontextmanager
    async def sending(self) -> AsyncIterator[None]:
        async with super().sending():
            self._job.lease.check()  # the process may have been suspended while it was connecting
            yield

    def pause(self, seconds: float) -> None:
        super().pause(seconds)
        if seconds > 0:
            until = func.clock_timestamp() + timedelta(seconds=min(seconds, _LONGEST_PAUSE.total_seconds()))
            self._save(paused_until=func.greatest(hosts.c.paused_until, until))


class _Slots(asyncio.Semaphore):
    """A request gives up its slot when it has had its answer."""

    def __init__(self, concurrency: int, in_flight: set[asyncio.Task[Any] | None]) -> None:
        super().__init__(concurrency)
        self._in_flight = in_flight

    def release(self) -> None:
        self._in_flight.discard(asyncio.current_task())
        super().release()
