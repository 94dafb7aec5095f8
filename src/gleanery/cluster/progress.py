"""Watches submitted sites until the cluster is through with them. The work goes on whether or not anyone follows."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection

from gleanery.api.summary import Summary, summary_of
from gleanery.cluster.jobs import check_is_shared, has_due
from gleanery.cluster.roster import live_workers
from gleanery.errors import InputError, likely_fix
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.downloads import copy_shared_files
from gleanery.project.project import Project, ProjectBusy, holding_folder, open_project
from gleanery.project.recipe_files import is_edited, reconcile
from gleanery.project.site import sites_of
from gleanery.store.cluster import UNDER_WAY, Submission, find_submissions
from gleanery.store.db.errors import StoreError

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_WITHOUT_WORKERS = 10.0
_WORTH_TELLING = timedelta(minutes=2)


def follow(
    project: str | Path = ".",
    *,
    sites: Sequence[str] = (),
    db: str | None = None,
    learn_only: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
    report: Callable[[str], None] = lambda message: None,
) -> Summary:
    """Wait until each of these sites, or else of all, has finished, paused or failed. A lost database is waited for."""
    with open_project(project, db) as opened:
        check_is_shared(opened.database.is_sqlite)
        with opened.database.reading() as connection:
            follower = _Follower(opened, chosen_submissions(connection, sites), progress, report)
        while not follower.is_through():
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        ours = [site for site in sites_of(opened) if site.id in follower.ended]
        with suppress(ProjectBusy), holding_folder(project, db), opened.database.reading() as connection:
            for site in ours:
                if not is_edited(connection, site):  # an edit has to wait for a command that has the site to itself
                    reconcile(site)
        copy_shared_files(opened)
        for site in ours:
            site.notices += follower.ended[site.id].notices
        return Summary(opened.folder, [summary_of(site, learn_only=learn_only) for site in ours])


def chosen_submissions(connection: Connection, names: Sequence[str]) -> list[Submission]:
    """Return the submissions of these sites; with no names, all."""
    by_name = {submission.name: submission for submission in find_submissions(connection)}
    for name in names:
        if name not in by_name:
            raise InputError(
                f'The cluster has no site "{name}". {likely_fix(name, by_name) if by_name else ""}'.strip()
            )
    return [by_name[name] for name in dict.fromkeys(names or by_name)]


class _Follower:
    def __init__(
        self,
        project: Project,
        submissions: list[Submission],
        progress: Callable[[Progress], None],
        report: Callable[[str], None],
    ) -> None:
        self.ended: dict[int, Submission] = {}
        self._database, self._progress, self._report = project.database, progress, report
        self._shown: dict[int, Progress | None] = {submission.site_id: None for submission in submissions}
        self._told: set[str] = set()
        self._staffed_at = time.monotonic()

    def is_through(self) -> bool:
        try:
            with self._database.snapshot() as connection:
                submissions, has_workers = find_submissions(connection), bool(live_workers(connection))
                is_grouping = has_workers and has_due(connection, "group")
        except StoreError:
            self._tell(f"{self._database.name} does not answer. Waiting for it.")
            self._staffed_at = time.monotonic()
            return False
        self._database.last_error = None
        left = [each for each in submissions if each.site_id in self._shown and each.site_id not in self.ended]
        for submission in left:
            self._show(submission)
        if has_workers:
            self._staffed_at = time.monotonic()
        elif time.monotonic() - self._staffed_at > _SECONDS_WITHOUT_WORKERS:
            self._tell(f"No worker is running. Start one with: gleanery worker --db {self._database.name}")
        return not is_grouping and not any(submission.state in UNDER_WAY for submission in left)

    def _show(self, submission: Submission) -> None:
        if submission.state not in UNDER_WAY:
            self.ended[submission.site_id] = submission
            self._progress(Progress(submission.name, "finished"))
        elif (due_at := submission.due_at) and due_at > datetime.now(UTC) + _WORTH_TELLING:
            self._tell(f"{submission.name} has to wait until {due_at.astimezone():%Y-%m-%d %H:%M}.")
        elif submission.progress:
            progress = Progress(submission.name, **submission.progress)
            if progress != self._shown[submission.site_id]:
                self._shown[submission.site_id] = progress
                self._progress(progress)

    def _tell(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._report(message)
