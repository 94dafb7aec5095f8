"""The workers that a cluster has. Their heartbeats are Procrastinate's."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection, column, delete, func, insert, inspect, select, table

from gleanery.project.location import database_of
from gleanery.store.cluster import find_submissions
from gleanery.store.cluster import workers as roster
from gleanery.store.db.tables import Moment

SILENCE = timedelta(seconds=20)
"""A worker with no heartbeat for so long is taken for dead."""

_heartbeats = table("procrastinate_workers", column("id"), column("last_heartbeat", Moment))
_sessions = table("pg_stat_activity", *map(column, ("pid", "application_name", "datname", "usename")))
_WITH_HEARTBEATS = roster.outerjoin(_heartbeats, _heartbeats.c.id == roster.c.registration)
_QUIET_FOR = func.clock_timestamp() - _heartbeats.c.last_heartbeat


@dataclass(frozen=True)
class WorkerStatus:
    """The name is that of its machine, its process id and a random part."""

    name: str
    started_at: datetime
    seen_at: datetime
    sites: list[str]


def workers(project: str | Path = ".", *, db: str | None = None) -> list[WorkerStatus]:
    with database_of(project, db) as database, database.snapshot() as connection:
        return live_workers(connection)


def live_workers(connection: Connection) -> list[WorkerStatus]:
    if not inspect(connection).has_table(_heartbeats.name):
        return []
    query = select(roster.c.name, roster.c.started_at, _heartbeats.c.last_heartbeat).select_from(_WITH_HEARTBEATS)
    rows = connection.execute(query.where(_QUIET_FOR < SILENCE).order_by(roster.c.name)).all()
    running = find_submissions(connection, state="running")
    return [WorkerStatus(*row, sites=[each.name for each in running if each.worker == row.name]) for row in rows]


def silent_workers(connection: Connection, silence: timedelta) -> list[str]:
    is_silent = _heartbeats.c.id.is_(None) | (silence <= _QUIET_FOR)
    return list(connection.scalars(select(roster.c.name).select_from(_WITH_HEARTBEATS).where(is_silent)))


def quiet_for(connection: Connection, registration: int) -> timedelta | None:
    """Return the time since the worker's last heartbeat, by the database's clock; None if it has been dismissed."""
    quiet: timedelta | None = connection.scalar(select(_QUIET_FOR).where(_heartbeats.c.id == registration))
    return quiet


def session_name(worker: str) -> str:
    """Return the `application_name` of all its connections."""
    return f"gleanery {worker}"


def enlist(connection: Connection, worker: str, registration: int) -> None:
    connection.execute(insert(roster).values(name=worker, registration=registration, started_at=func.now()))


def end_sessions(connection: Connection, worker: str) -> None:
    """End the worker's database sessions.

    A machine that has lost power leaves them open for hours, with all their locks.
    """
    session = _sessions.c
    is_ours = (session.datname == func.current_database(), session.usename == func.current_user())
    its = select(func.pg_terminate_backend(session.pid)).where(session.application_name == session_name(worker))
    connection.execute(its.where(*is_ours))


def dismiss(connection: Connection, worker: str) -> None:
    """Procrastinate then counts its jobs as stalled."""
    registration = connection.scalar(delete(roster).filter_by(name=worker).returning(roster.c.registration))
    connection.execute(delete(_heartbeats).where(_heartbeats.c.id == registration))
