"""A cluster's tables, and the sites that it has been given. A change to a table needs a migration."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    bindparam,
    func,
    select,
    update,
)

from gleanery.store.db.bulk import insert_into
from gleanery.store.db.tables import Moment, sites

metadata = MetaData()

submissions = Table(
    "gleanery_submissions",
    metadata,
    Column("site_id", Integer, ForeignKey(sites.c.id, ondelete="CASCADE"), primary_key=True),
    Column("definition", JSON, nullable=False),  # the site's settings, its schema's name, and the digests of its files
    Column("orders", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("job_id", BigInteger),  # the one job that may work on the site
    Column("due_at", Moment),
    Column("is_begun", Boolean, nullable=False),  # the site's latest run is the one that was asked for
    Column("failures", Integer, nullable=False),  # in a row
    Column("pages_at_failure", BigInteger, nullable=False),
    Column("worker", Text),
    Column("progress", JSON, nullable=False),
    Column("notices", JSON, nullable=False),
)

# Examples, models and certificates.
files = Table(
    "gleanery_files",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

hosts = Table(
    "gleanery_hosts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("job_id", BigInteger, nullable=False),  # the last to ask it; no other may while that one is running
    Column("delay", Double, nullable=False),  # the seconds that this job left between requests
    Column("paused_until", Moment),
)

# The pages that were in hand when a worker crashed.
strikes = Table(
    "gleanery_strikes",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("count", Integer, nullable=False),
)

workers = Table(
    "gleanery_workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("registration", BigInteger, nullable=False),  # its id in procrastinate_workers
    Column("started_at", Moment, nullable=False),
)
State = Literal["queued", "running", "scheduled", "set_aside", "idle"]
"""A `scheduled` site waits for its next run or its next try. The cluster does nothing for an `idle` one."""

UNDER_WAY: tuple[State, ...] = ("queued", "running")
AFRESH = {"is_begun": False, "failures": 0, "pages_at_failure": 0, "progress": {}, "notices": []}


@dataclass(frozen=True)
class Submission:
    """A row of the table `submissions`, with the site's name and address."""

    name: str
    url: str
    site_id: int
    definition: dict[str, Any]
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

    @property
    def schema(self) -> str | None:
        name: str | None = self.definition["schema"]
        return name

    @property
    def has_webhook(self) -> bool:
        return bool(self.definition["settings"].get("webhook"))


def find_submissions(connection: Connection, **equal: object) -> list[Submission]:
    query = select(sites.c.name, sites.c.url, submissions).join_from(submissions, sites).order_by(sites.c.id)
    return [Submission(*row) for row in connection.execute(query.where(*(submissions.c[k] == equal[k] for k in equal)))]


def submission_of(connection: Connection, site_id: int) -> Submission | None:
    return next(iter(find_submissions(connection, site_id=site_id)), None)


def save_definitions(connection: Connection, by_site: Mapping[int, dict[str, Any]]) -> None:
    """A site that is new to the cluster is idle."""
    insert, blank = insert_into(connection.dialect, submissions), {"orders": {}, "state": "idle", **AFRESH}
    connection.execute(
        insert.on_conflict_do_update(index_elements=["site_id"], set_={"definition": insert.excluded.definition}),
        [{"site_id": site_id, "definition": definition, **blank} for site_id, definition in by_site.items()],
    )


def save_progress(connection: Connection, by_job: Mapping[int, dict[str, Any]]) -> None:
    """It waits for no row, so it can't deadlock with a transaction that changes many."""
    free = (
        select(submissions.c.site_id).where(submissions.c.job_id == bindparam("job")).with_for_update(skip_locked=True)
    )
    if by_job:
        rows = [{"job": job_id, "progress": progress} for job_id, progress in by_job.items()]
        connection.execute(update(submissions).where(submissions.c.site_id.in_(free)), rows)


def current_jobs(connection: Connection, among: Collection[int]) -> set[int | None]:
    return set(connection.scalars(select(submissions.c.job_id).where(submissions.c.job_id.in_(among))))


def change_submission(connection: Connection, site_id: int, **values: object) -> None:
    connection.execute(update(submissions).where(submissions.c.site_id == site_id).values(values))


def count_submissions(connection: Connection, states: Collection[State]) -> int:
    return connection.execute(select(func.count()).where(submissions.c.state.in_(states))).scalar_one()
