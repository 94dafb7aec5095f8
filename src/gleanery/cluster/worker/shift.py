"""One process of a worker, from its start to its first trouble.

Procrastinate has the main thread. The stages block their event loop whenever they parse or commit, so that loop has a
thread of its own; two more renew the lease and tend the jobs.
"""

import asyncio
import logging
import math
import os
import signal
import time
import traceback
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any, LiteralString, NoReturn

from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.worker import Worker
from psycopg import OperationalError
from sqlalchemy import URL, Connection

from gleanery.cluster import maintenance_jobs
from gleanery.cluster.lease import Lease
from gleanery.cluster.roster import enlist, quiet_for, session_name
from gleanery.cluster.site_job import SiteJob, Workplace
from gleanery.cluster.timing import Timing
from gleanery.cluster.worker import monitor
from gleanery.crawl import run
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.config import ProjectFile
from gleanery.project.location import PROJECT_FILE
from gleanery.project.project import Project
from gleanery.store.db.engine import Database, without_password
from gleanery.store.db.errors import StoreError
from gleanery.store.db.locks import become_fellow_writer, has_sole_writer

_LOCK_WAIT_SECONDS = 600  # workers take turns at the records' tables and at the index
_SECONDS_BETWEEN_COMMITS = 15  # and those turns cost much the same for 2 pages as for 15


def run_shift(url: URL, name: str, folder: Path, slots: int, timing: Timing, report: Callable[[str], None]) -> NoReturn:
    for library in ("procrastinate", "psycopg"):
        logging.getLogger(library).setLevel(logging.CRITICAL)  # what matters of it is reported in our words
    named = url.update_query_dict({"application_name": session_name(name)})
    database, lease = Database(named, _LOCK_WAIT_SECONDS), Lease(timing.lease, report)
    database.name, database.before_commit = without_password(url), lease.check
    database.seconds_between_commits = min(_SECONDS_BETWEEN_COMMITS, timing.job_seconds)
    project = Project(folder, ProjectFile(folder / PROJECT_FILE), database, keeps_copies=False)
    with CrashJournal(folder) as journal:
        shift = _Shift(Workplace(name, project, journal, lease, timing, report), named, slots)
        shift.run()


class _Connector(PsycopgConnector):
    """Procrastinate goes on if it fails to mark a job as done, and that job would hold its host for ever."""

    def __init__(self, url: URL, guard: Callable[[], Any]) -> None:
        parameters = url.translate_connect_args(username="user", database="dbname") | dict(url.query)
        super().__init__(kwargs=parameters, min_size=1, max_size=2)
        self._guard = guard

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        with self._guard():
            await super().execute_query_async(query, **arguments)


class _Shift:
    def __init__(self, place: Workplace, url: URL, slots: int) -> None:
        self._place, self._database, self._tick = place, place.project.database, place.timing.tick_seconds
        self._jobs: dict[int, SiteJob] = {}
        self._is_ending = False
        self._stages_loop: Future[asyncio.AbstractEventLoop] = Future()
        self._stages_seen_at = math.inf
        self._is_enlisted = asyncio.Event()
        self._app = App(connector=_Connector(url, self._ending_on_error))
        self._worker: Any = Worker(  # its methods have no types
            self._app,
            concurrency=slots,
            fetch_job_polling_interval=self._tick,
            update_heartbeat_interval=2 * self._tick,
            stalled_worker_timeout=place.timing.stall_seconds,
            delete_jobs="always",
            install_signal_handlers=False,
        )
        self._add_tasks()

    def run(self) -> NoReturn:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: self._end())
        with self._ending_on_error(), self._database.session() as session:
            self._wait_for_sole_writer(session)
            self._start(lambda: run(self._keep_stages_loop()))
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # psycopg needs this kind
                runner.run(self._work(session))
        os._exit(0)

    def _end(self) -> None:
        self._is_ending = True

    def _add_tasks(self) -> None:
        place, task = self._place, self._app.task

        @task(name="harvest", pass_context=True)
        async def harvest(context: JobContext, site_id: int) -> None:
            job = SiteJob(place, context.job.id or 0, site_id)
            self._jobs[job.id] = job
            await self._on_stages_loop(job.run())
            del self._jobs[job.id]

        @task(name="wake", pass_context=True)
        async def wake(context: JobContext, site_id: int) -> None:
            await self._on_stages_loop(maintenance_jobs.wake(place, context.job.id or 0, site_id))

        @task(name="post")
        async def post(site_id: int) -> None:
            await self._on_stages_loop(maintenance_jobs.post(place, site_id))

        @task(name="group", pass_context=True)
        async def group(context: JobContext, schema: str) -> None:
            await self._on_stages_loop(maintenance_jobs.group(place, schema, context.job.attempts))

    async def _on_stages_loop(self, job: Coroutine[Any, Any, None]) -> None:
        await self._is_enlisted.wait()
        with self._ending_on_error():
            await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(job, self._stages_loop.result()))

    async def _keep_stages_loop(self) -> None:
        self._stages_loop.set_result(asyncio.get_running_loop())
        while True:
            self._stages_seen_at = time.monotonic()
            await asyncio.sleep(self._tick)

    def _end_if_stuck(self) -> None:
        """As in a crash, so that the pages in hand come under suspicion and the sites go to another shift."""
        if time.monotonic() - self._stages_seen_at > (seconds := self._place.timing.stuck_seconds):
            self._place.report(f"{self._place.worker} has been stuck for {seconds:g} s.")
            os.abort()

    def _wait_for_sole_writer(self, session: Connection) -> None:
        if not become_fellow_writer(session):
            self._place.report("Waiting for another Gleanery process that has the database to itself.")
            while not become_fellow_writer(session):
                if self._is_ending:
                    os._exit(0)
                time.sleep(self._tick)

    async def _work(self, session: Connection) -> None:
        place = self._place
        async with self._app.open_async():
            working = asyncio.create_task(self._worker.run())
            while not working.done():
                if (registration := self._worker.worker_id) and not self._is_enlisted.is_set():
                    place.lease.begin()
                    with self._database.transaction() as connection:
                        enlist(connection, place.worker, registration)
                    self._start(partial(self._keep_lease, session, registration))
                    self._start(partial(self._tend, asyncio.get_running_loop()))
                    self._is_enlisted.set()
                    place.report(f"{place.worker} is at work on {self._database.name}.")
                await asyncio.wait([working], timeout=self._tick / 10)
                place.lease.check()  # the other threads may all be waiting for a database that is gone
                self._end_if_stuck()
                if self._is_ending:
                    self._worker.stop()
                    for job in self._jobs.values():
                        job.interrupt()
            working.result()
        if not self._is_ending:
            raise ConnectorException

    def _keep_lease(self, session: Connection, registration: int) -> None:
        """Once the shift is ending there are no more heartbeats, and what is left of the lease is its time to end."""
        with self._database.explaining():
            while not self._is_ending:
                self._place.lease.renew(partial(quiet_for, session, registration))
                if has_sole_writer(session):
                    self._end()
                time.sleep(self._tick)

    def _tend(self, queue_loop: asyncio.AbstractEventLoop) -> None:
        while not self._is_ending:
            monitor.watch_own_jobs(self._place, list(self._jobs.values()))
            monitor.take_over_silent_workers(self._place)
            monitor.retry_stalled_jobs(self._place, self._app.job_manager, queue_loop)
            time.sleep(2 * self._tick)

    def _start(self, work: Callable[[], None]) -> None:
        Thread(target=self._ending_on_error()(work), daemon=True).start()

    @contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        lease = self._place.lease
        try:
            yield
        except StoreError as error:
            lease.lose_database(str(error))
        except (ConnectorException, OperationalError):
            lease.lose_database(f"{self._database.name}: the connection to the database was lost.")
        except Exception:
            lease.give_up(traceback.format_exc(), 1)
