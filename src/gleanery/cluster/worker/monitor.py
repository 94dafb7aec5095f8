"""What a worker does beside its jobs: it tells how they are going, and looks out for workers that have died."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any, TypeVar

from procrastinate.manager import JobManager

from gleanery.cluster.jobs import dispatching
from gleanery.cluster.roster import silent_workers
from gleanery.cluster.site_job import SiteJob, Workplace
from gleanery.cluster.takeover import take_over
from gleanery.store.cluster import current_jobs, save_progress

T = TypeVar("T")


def watch_own_jobs(place: Workplace, jobs: Sequence[SiteJob]) -> None:
    """Report the jobs' progress, and end those whose site has been stopped or submitted anew."""
    if not jobs:
        return
    with place.project.database.transaction() as connection:
        save_progress(connection, {job.id: job.progress for job in jobs if job.progress})
        wanted = current_jobs(connection, [job.id for job in jobs])
    for job in jobs:
        if job.id not in wanted:
            job.interrupt()


def take_over_silent_workers(place: Workplace) -> None:
    with place.project.database.reading() as connection:
        silent = silent_workers(connection, place.timing.silence)
    for worker in set(silent) - {place.worker}:
        if sites := take_over(place.project.database, worker, place.timing, has_died=True):
            place.report(f"{worker} has fallen silent. Queued its sites again: {', '.join(sites)}.")


def retry_stalled_jobs(place: Workplace, manager: JobManager, its_loop: asyncio.AbstractEventLoop) -> None:
    """Retry the jobs of dismissed workers, which hold their locks until then."""

    def result_of(call: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(call, its_loop).result()

    seconds = place.timing.stall_seconds
    if result_of(manager.get_stalled_jobs(seconds_since_heartbeat=seconds)):
        with dispatching(place.project.database):  # or a second worker might take a job from its new holder
            for job in result_of(manager.get_stalled_jobs(seconds_since_heartbeat=seconds)):
                result_of(manager.retry_job(job))
