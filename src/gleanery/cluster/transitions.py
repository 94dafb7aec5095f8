"""What comes next for a submitted site. Each step is one `dispatching` transaction, and leaves it one job at most."""

import random
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from gleanery.api.webhooks import add_event
from gleanery.cluster.jobs import bring_forward, defer, drop_queued, has_queued
from gleanery.crawl.scope import site_of
from gleanery.project.schedule import next_time
from gleanery.store.cluster import UNDER_WAY, State, Submission, change_submission, count_submissions
from gleanery.store.queue import storable
from gleanery.store.records import stored_schemas
from gleanery.store.runs import counts_of, last_run, next_run, save_run

MAX_FAILURES = 5
"""In a row. Then a site is set aside."""

_RETRY_GROWTH = 6
_HEADWAY = 20  # pages; a site that blocks us with notices gives about ten before it is left alone
_BETWEEN_GROUPINGS = timedelta(hours=1)


def queue(connection: Connection, submission: Submission, **changes: Any) -> None:
    """Behind the other sites on its host."""
    job_id = defer(connection, "harvest", lock=site_of(submission.url), site_id=submission.site_id)
    _move(connection, submission, "queued", job_id, None, changes)


def wake_at(connection: Connection, submission: Submission, state: State, at: datetime, **changes: Any) -> None:
    """Have the site queued at that time.

    By a job of its own: one that waited with the host's lock would hold up the other sites on that host.
    """
    _move(connection, submission, state, defer(connection, "wake", at=at, site_id=submission.site_id), at, changes)


def rest(connection: Connection, submission: Submission, state: State, **changes: Any) -> None:
    _move(connection, submission, state, None, None, changes)


def after_success(connection: Connection, submission: Submission) -> None:
    changes = {"failures": 0, "pages_at_failure": 0, "orders": {}, "is_begun": False}
    if schedule := submission.definition["settings"].get("schedule"):
        wake_at(connection, submission, "scheduled", next_time(schedule, datetime.now(UTC)), **changes)
    else:
        rest(connection, submission, "idle", **changes)


def after_failure(connection: Connection, submission: Submission, error: str, first_retry: timedelta) -> None:
    failures, counted = _count_failure(connection, submission)
    if failures < MAX_FAILURES:
        at = datetime.now(UTC) + first_retry * _RETRY_GROWTH ** (failures - 1)
        wake_at(connection, submission, "scheduled", at, is_begun=False, **counted)
    else:
        _set_aside(connection, submission, error, counted)


def after_loss(connection: Connection, submission: Submission, first_retry: timedelta) -> None:
    """Retry a site whose worker has died. After a second death the sites are spread out, to show which is to blame."""
    failures, counted = _count_failure(connection, submission)
    if failures == 1:
        queue(connection, submission, **counted)
    elif failures < MAX_FAILURES:
        at = datetime.now(UTC) + first_retry * random.uniform(0, failures - 1)
        wake_at(connection, submission, "queued", at, **counted)
    else:
        error = f"{submission.name}: its worker died {failures} times in a row. It may have too little memory."
        write_error(connection, submission, error)
        _set_aside(connection, submission, error, counted)


def webhook_lock(site_id: int) -> str:
    return f"webhook {site_id}"


def post(connection: Connection, site_id: int, at: datetime | None = None) -> None:
    if not has_queued(connection, lock := webhook_lock(site_id)):
        defer(connection, "post", lock=lock, at=at, site_id=site_id)


def group_duplicates(connection: Connection, schema: str | None) -> None:
    """Defer the grouping of duplicates.

    It reads the whole table, so it waits for an hour, or until no site is under way.
    """
    if schema and stored_schemas(connection)[schema].duplicates and not has_queued(connection, f"duplicates {schema}"):
        at = datetime.now(UTC) + _BETWEEN_GROUPINGS
        defer(connection, "group", lock=f"duplicates {schema}", at=at, schema=schema)
    if not count_submissions(connection, UNDER_WAY):
        bring_forward(connection, "group")


def _move(
    connection: Connection,
    submission: Submission,
    state: State,
    job_id: int | None,
    due_at: datetime | None,
    changes: dict[str, Any],
) -> None:
    """Give the submission a new state and job.

    A former job that is running sees that it is the site's no more, and ends.
    """
    drop_queued(connection, id=submission.job_id)
    change_submission(connection, submission.site_id, state=state, job_id=job_id, due_at=due_at, worker=None, **changes)


def _count_failure(connection: Connection, submission: Submission) -> tuple[int, dict[str, Any]]:
    """Count a failure, from one again if the run has got further: such a run is not failing for good."""
    run = last_run(connection, submission.site_id)
    counts = counts_of(connection, run) if run and not run.finished_at else {}
    pages = sum(counts.get(change, 0) for change in ("new", "changed", "unchanged"))
    failures = 1 if pages >= submission.pages_at_failure + _HEADWAY else submission.failures + 1
    return failures, {"failures": failures, "pages_at_failure": pages}


def write_error(connection: Connection, submission: Submission, error: str) -> None:
    run = last_run(connection, submission.site_id) or next_run(submission.site_id, None)
    run.error, run.is_active = storable(error), False
    save_run(connection, run)


def _set_aside(connection: Connection, submission: Submission, error: str, changes: dict[str, Any]) -> None:
    rest(connection, submission, "set_aside", is_begun=False, **changes)
    if submission.has_webhook:
        add_event(connection, submission.site_id, submission.name, {"event": "set_aside", "error": storable(error)})
        post(connection, submission.site_id)
