"""The job `harvest`: a site's stages for some minutes, and then the choice of what comes next for the site."""

import asyncio
import random
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from sqlalchemy import Connection

from gleanery.api.webhooks import write_messages
from gleanery.cluster import transitions
from gleanery.cluster.definitions import defined_site
from gleanery.cluster.hosts import Hosts
from gleanery.cluster.jobs import dispatching
from gleanery.cluster.lease import Lease
from gleanery.cluster.strikes import stored_strikes
from gleanery.cluster.timing import Timing
from gleanery.crawl.http.guard import Network
from gleanery.errors import GleaneryError
from gleanery.pipeline.run import RunOptions, begin_run, harvest_site
from gleanery.pipeline.runtime.async_tasks import stop
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.add_sites import check_access
from gleanery.project.project import Project
from gleanery.project.site import Site
from gleanery.store.cluster import Submission, change_submission, submission_of
from gleanery.store.db.errors import StoreError
from gleanery.store.runs import last_run

_LOOKS_FOR_ANSWERS = 20


@dataclass(frozen=True)
class Workplace:
    """What the jobs of one shift share. The project's folder is a temporary one."""

    worker: str
    project: Project
    journal: CrashJournal
    lease: Lease
    timing: Timing
    report: Callable[[str], None]


class SiteJob:
    """It ends as Ctrl-C ends a local harvest, and the next job takes the run up."""

    def __init__(self, place: Workplace, job_id: int, site_id: int) -> None:
        self.id, self.site_id = job_id, site_id
        self.progress: dict[str, Any] = {}
        self._place, self._database = place, place.project.database
        self._hosts = Hosts(self._database, job_id, place.lease, self._give_way)
        self._is_cut_short = False
        self._crawling_since: float | None = None
        self._wait: timedelta | None = None

    async def run(self) -> None:
        with dispatching(self._database) as connection:
            if not (submission := self._submission(connection)):
                return
            is_over = self._begin(connection, submission)
        notices = [] if is_over else await self._harvest(submission)
        if submission.has_webhook and not self._is_cut_short:
            with self._noting_errors(submission):
                write_messages(self._site())
        with dispatching(self._database) as connection:
            if submission := self._submission(connection):
                change_submission(connection, self.site_id, notices=list(dict.fromkeys(submission.notices + notices)))
                (self._go_on if self._is_cut_short else self._end)(connection, submission)

    def interrupt(self) -> None:
        """Ask the job to end. Any thread may call it."""
        self._hosts.is_closed = True

    def _submission(self, connection: Connection) -> Submission | None:
        """Return the site's submission; None if it has been stopped, removed or given to another job."""
        submission = submission_of(connection, self.site_id)
        return submission if submission and submission.job_id == self.id else None

    def _site(self) -> Site:
        with self._database.snapshot() as connection:
            return defined_site(connection, self._place.project, self.site_id)

    def _begin(self, connection: Connection, submission: Submission) -> bool:
        """True if the run is over already: the job before this one got no further than that."""
        change_submission(connection, self.site_id, state="running", worker=self._place.worker, is_begun=True)
        self._place.journal.recall(stored_strikes(connection))
        run = last_run(connection, self.site_id)
        if submission.is_begun and run:
            return bool(run.finished_at or run.error)
        run = begin_run(connection, self.site_id, retry_failed=submission.orders.get("retry_failed", False))
        change_submission(connection, self.site_id, notices=[], progress={})
        self._place.report(f"{submission.name}: working on run {run.number}.")
        return False

    async def _harvest(self, submission: Submission) -> list[str]:
        """Run the site's stages; return their notices."""
        place, max_pages = self._place, submission.orders.get("max_pages")
        orders = RunOptions(
            max_pages=max_pages,
            learn_only=submission.orders.get("learn_only", False),
            retry_failed=False,
            report=partial(self._note, may_cut=max_pages is None),
            journal=place.journal,
            network=Network(pace_of=self._hosts.pace_of),
        )
        notices: list[str] = []
        with self._noting_errors(submission):
            site = self._site()
            notices = site.notices
            if submission.has_webhook and site.state.has_history and not site.state.posted:
                write_messages(site)  # it was harvested before it had a webhook: this marks where the news begins
            await check_access([site])  # in the stages, a secret that only this worker lacks would end the whole run
            await self._until_interrupted(asyncio.create_task(harvest_site(site, orders)))
        return notices

    async def _until_interrupted(self, stages: asyncio.Task[None]) -> None:
        """Run the stages until they end or are interrupted.

        The answers that are on their way are waited for, since one may ask us to stay away.
        """
        tick = self._place.timing.tick_seconds
        while not stages.done() and not self._hosts.is_closed:
            await asyncio.wait([stages], timeout=tick / 4)
        for _ in range(_LOOKS_FOR_ANSWERS):
            if self._hosts.has_requests_in_flight:
                await asyncio.wait([stages], timeout=tick / 4)
        await stop([stages])
        self._is_cut_short = stages.cancelled()
        if not self._is_cut_short:
            stages.result()

    @contextmanager
    def _noting_errors(self, submission: Submission) -> Iterator[None]:
        """Record an error as the site's failure. One site's trouble, even a fault of ours, must not end the worker."""
        try:
            yield
        except StoreError:
            raise
        except Exception as error:
            said = str(error)
            if not isinstance(error, GleaneryError):
                self._place.report(traceback.format_exc())
                said = f"{submission.name}: the worker {self._place.worker} met {error!a:.200}. See its log."
            with self._database.transaction() as connection:
                transitions.write_error(connection, submission, said)

    def _note(self, progress: Progress, *, may_cut: bool) -> None:
        """Take in the progress, and end the job if its time is up.

        Only a crawl or a download is cut. Other stages would begin again in the next job, and might never end.
        """
        self.progress = {"stage": progress.stage, "pages": progress.pages, "waiting": progress.waiting}
        if may_cut and progress.stage in ("crawling", "downloading"):
            self._crawling_since = self._crawling_since or time.monotonic()
            if progress.pages and time.monotonic() - self._crawling_since > self._place.timing.job_seconds:
                self.interrupt()

    def _give_way(self, pause: timedelta) -> None:
        # By chance, so that two sites that each want the other's host don't meet again.
        self._wait = max(pause, timedelta(seconds=self._place.timing.tick_seconds * random.uniform(5, 15)))
        self.interrupt()

    def _go_on(self, connection: Connection, submission: Submission) -> None:
        if self._wait:
            transitions.wake_at(connection, submission, "queued", datetime.now(UTC) + self._wait)
        else:
            transitions.queue(connection, submission)

    def _end(self, connection: Connection, submission: Submission) -> None:
        run, report = last_run(connection, self.site_id), self._place.report
        assert run
        if run.error:
            report(run.error)
            transitions.after_failure(connection, submission, run.error, self._place.timing.first_retry)
        elif run.finished_at:
            report(f"{submission.name}: run {run.number} is finished.")
            transitions.after_success(connection, submission)
        else:
            report(f"{submission.name}: run {run.number} is paused, as it was ordered.")
            transitions.rest(connection, submission, "idle", failures=0)
        if submission.has_webhook:
            transitions.post(connection, self.site_id)
        transitions.group_duplicates(connection, submission.schema)
