"""The sites that a cluster has been given, and where each stands."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, func, select, update

from gleanery.store.cluster_tables import submissions
from gleanery.store.tables import sites

State = Literal["queued", "running", "scheduled", "set_aside", "idle"]
"""A `scheduled` site waits for its next run or its next try. The cluster does nothing for an `idle` one."""

UNDER_WAY: tuple[State, ...] = ("queued", "running")


@dataclass(frozen=True)
class Submission:
    """A row of the table `submissions`, with the site's name and address in place of its definition."""

    name: str
    url: str
    site_id: int
    orders: dict[str, Any]
    state: State
    job_id: int | None
    due_at: datetime | None
    is_begun: bool
    failures: int
    pages_at_failure: int
    worker: str | None
    progress: dict[str, Any]
    notices: list[str]


def find_submissions(connection: Connection, **equal: object) -> list[Submission]:
    columns = [column for column in submissions.c if column.name != "definition"]
    query = select(sites.c.name, sites.c.url, *columns).join_from(submissions, sites).order_by(sites.c.id)
    return [Submission(*row) for row in connection.execute(query.where(*(submissions.c[k] == equal[k] for k in equal)))]


def submission_of(connection: Connection, site_id: int) -> Submission | None:
    return next(iter(find_submissions(connection, site_id=site_id)), None)


def change_submission(connection: Connection, site_id: int, **values: object) -> None:
    connection.execute(update(submissions).where(submissions.c.site_id == site_id).values(values))


def count_submissions(connection: Connection, states: Collection[State]) -> int:
    return connection.execute(select(func.count()).where(submissions.c.state.in_(states))).scalar_one()
