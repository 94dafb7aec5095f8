"""Long work that goes on in the background. Jobs that write to the project take turns; the others start at once."""

import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Literal

from gleanery.api.background.process import JobProcess, Outcome, Work
from gleanery.errors import InputError, NotFound
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import is_busy

Kind = Literal["harvest", "reextract", "restore", "accept", "draft"]
State = Literal["waiting", "running", "stopping", "finished", "failed", "stopped"]

_SECONDS_BETWEEN_LOOKS = 0.2
_MAX_ENDED, _MAX_WRITERS, _MAX_DRAFTS = 50, 100, 4


@dataclass(frozen=True)
class Task:
    kind: Kind
    sites: list[str]
    work: Work

    @property
    def writes(self) -> bool:
        return self.kind != "draft"


@dataclass(eq=False)
class Job:
    id: int
    task: Task
    state: State = "waiting"
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    ended_at: datetime | None = None
    progress: dict[str, Progress] = field(default_factory=dict)
    outcome: Outcome | None = None
    process: JobProcess | None = None
    halt: threading.Event = field(default_factory=threading.Event)

    def note(self, progress: Progress) -> None:
        self.progress = self.progress | {progress.site: progress}  # a new dict, since another thread may be reading


class Jobs:
    """They last as long as this process. What a stopped job has stored stays, and the next one goes on from there."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._jobs: dict[int, Job] = {}
        self._threads: list[threading.Thread] = []
        self._numbers = count(1)
        self._lock = threading.Lock()

    def all(self) -> list[Job]:
        """Return the jobs, the oldest first."""
        with self._lock:
            return list(self._jobs.values())

    def get(self, id: int) -> Job:
        if (job := self._jobs.get(id)) is None:
            raise NotFound(f"There is no job {id}. Jobs are forgotten when the server ends.")
        return job

    def start(self, task: Task) -> Job:
        with self._lock:
            ended = [job for job in self._jobs.values() if job.ended_at]
            alike = sum(job.task.writes == task.writes and not job.ended_at for job in self._jobs.values())
            if alike >= (_MAX_WRITERS if task.writes else _MAX_DRAFTS):
                raise InputError("Too many jobs are under way. Wait for one to end, or stop it.")
            for old in ended[:-_MAX_ENDED]:
                del self._jobs[old.id]
            job = Job(next(self._numbers), task)
            self._jobs[job.id] = job
            thread = threading.Thread(target=self._see_through, args=(job,))
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()
        return job

    def stop(self, job: Job) -> None:
        with self._lock:
            job.halt.set()
            if not job.ended_at:
                job.state = "stopping"
            if job.process:
                job.process.stop()

    def close(self) -> None:
        for job in self.all():
            self.stop(job)
        for thread in self._threads:
            thread.join()

    def _see_through(self, job: Job) -> None:
        outcome = Outcome("failed", "The job could not be started. The server's output has the details.")
        try:
            # Another writer may have come while the process was starting.
            while (attempt := self._attempt(job)).state == "busy" and is_busy(self._folder):
                job.state = "waiting"
            outcome = attempt
        finally:
            with self._lock:
                job.outcome, job.ended_at, job.process = outcome, datetime.now(UTC), None
                job.state = "failed" if outcome.state == "busy" else outcome.state

    def _attempt(self, job: Job) -> Outcome:
        while not self._has_the_turn(job) and not job.halt.wait(_SECONDS_BETWEEN_LOOKS):
            pass
        with self._lock:
            if job.halt.is_set():
                return Outcome("stopped")
            job.process, job.state = JobProcess(job.task.work, is_harvest=job.task.kind == "harvest"), "running"
        return job.process.follow(job.note)

    def _has_the_turn(self, job: Job) -> bool:
        writers = (other for other in self.all() if other.task.writes and not other.ended_at)
        return not job.task.writes or (next(writers) is job and not is_busy(self._folder))
