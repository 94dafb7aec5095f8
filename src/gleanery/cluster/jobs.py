"""Procrastinate's queue. A job is deferred in the caller's transaction, so it exists only if the reason for it does."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from sqlalchemy import Connection, Select, column, delete, func, literal_column, select, table, text, update

from gleanery.errors import GleaneryError, InputError, MissingExtraError
from gleanery.store.db.engine import Database
from gleanery.store.db.errors import StoreError
from gleanery.store.db.locks import advisory_lock

if TYPE_CHECKING:
    from procrastinate import App

Task = Literal["harvest", "wake", "post", "group"]
"""Queued jobs keep these names and their arguments, so they are part of the database's format."""

jobs = table("procrastinate_jobs", *map(column, ("id", "task_name", "lock", "scheduled_at")))
IS_DOING, IS_TO_DO = text("status = 'doing'"), text("status = 'todo'")

_SECONDS_TO_KEEP_THE_TURN = 60


def check_extra() -> None:
    if not (find_spec("procrastinate") and find_spec("psycopg")):
        raise MissingExtraError("A cluster", "cluster")


def check_is_shared(is_sqlite: bool) -> None:
    if is_sqlite:
        raise InputError("A cluster needs PostgreSQL. Name it with: --db postgresql://user@host/name")


@contextmanager
def dispatching(database: Database) -> Iterator[Connection]:
    """Begin a transaction that may change jobs and submissions. These are short and few, and run one at a time."""
    with database.transaction() as connection:
        # Even the takeover of a machine that has vanished in here needs the turn.
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{_SECONDS_TO_KEEP_THE_TURN}s'")
        advisory_lock(connection, "jobs")
        yield connection


def install(database: Database) -> None:
    """Create Procrastinate's tables, or apply the migrations that a newer Procrastinate has brought."""
    from procrastinate.schema import SchemaManager

    migrations = sorted(Path(SchemaManager.get_migrations_path()).glob("*.sql"))
    with dispatching(database) as connection:
        ours = func.to_regclass(jobs.name)
        found, applied = connection.execute(
            select(ours, func.obj_description(ours, literal_column("'pg_class'")))
        ).one()
        # Tables without our comment were made by someone else, who also migrates them.
        if found and not applied:
            _check_up_to_date(connection, SchemaManager.get_schema(), database.name)
        due = [file.read_text(encoding="utf-8") for file in migrations if applied and file.name > applied]
        if scripts := due if found else [SchemaManager.get_schema()]:
            for script in (*scripts, f"COMMENT ON TABLE {jobs.name} IS '{migrations[-1].name}'"):
                connection.exec_driver_sql(script.replace("%", "%%"))


def _check_up_to_date(connection: Connection, schema: str, database_name: str) -> None:
    """Procrastinate records no version, but each of its functions has one in its name."""
    needed = set(re.findall(r"CREATE (?:OR REPLACE )?FUNCTION (\w+)", schema))
    present = connection.scalars(text("SELECT proname FROM pg_proc WHERE pg_function_is_visible(oid)"))
    if missing := needed.difference(present):
        raise GleaneryError(
            f"{database_name} has another program's Procrastinate tables, of another version: "
            f"{min(missing)} is missing. Migrate them to Procrastinate {version('procrastinate')}, "
            "or give Gleanery a database of its own."
        )


def defer(
    connection: Connection, task: Task, *, lock: str | None = None, at: datetime | None = None, **arguments: int | str
) -> int:
    from procrastinate.exceptions import ConnectorException

    priority = 0 if task == "harvest" else 1  # the others are quick
    ours = connection.connection.driver_connection
    job = _app().configure_task(task, lock=lock, schedule_at=at, priority=priority, connection=ours)
    try:
        return job.defer(**arguments)
    except ConnectorException as error:
        cause = str(error.__cause__).partition("\n")[0]
        raise StoreError(f"A job could not be queued: {cause}") from error


def has_queued(connection: Connection, lock: str) -> bool:
    return bool(connection.scalar(select(select(jobs.c.id).where(jobs.c.lock == lock, IS_TO_DO).exists())))


def has_due(connection: Connection, task: Task) -> bool:
    """Tell whether such a job is running, or waits only for a worker."""
    is_due = func.coalesce(jobs.c.scheduled_at, func.now()) <= func.now()
    return bool(connection.scalar(select(select(jobs.c.id).where(jobs.c.task_name == task, is_due).exists())))


def bring_forward(connection: Connection, task: Task) -> None:
    connection.execute(update(jobs).where(IS_TO_DO, jobs.c.task_name == task).values(scheduled_at=None))


def drop_queued(connection: Connection, **equal: int | str | None) -> None:
    connection.execute(delete(jobs).where(IS_TO_DO, *(jobs.c[name] == value for name, value in equal.items())))


def running_harvests() -> Select[int]:
    return select(jobs.c.id).where(IS_DOING, jobs.c.task_name == "harvest")


@cache
def _app() -> "App":
    """Return Procrastinate's app. It is never opened: each job comes with a connection."""
    from procrastinate import App, SyncPsycopgConnector

    return App(connector=SyncPsycopgConnector())
