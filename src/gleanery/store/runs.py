"""A run is one pass over a site. It may take several harvests to finish, and it has named counters."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, select, update

from gleanery.store.db.bulk import insert_into, upsert
from gleanery.store.db.tables import counters, runs


@dataclass
class Run:
    """`seconds` is the time spent on it, without the pauses between harvests.

    `records` and `fill_rates` are the site's, from when the run last ended or paused.
    """

    site_id: int
    number: int
    started_at: datetime
    active_at: datetime
    finished_at: datetime | None = None
    seeded: bool = False
    seconds: int = 0
    error: str | None = None
    is_active: bool = False
    records: int | None = None
    fill_rates: dict[str, float] | None = None


def last_run(connection: Connection, site_id: int) -> Run | None:
    query = select(runs).where(runs.c.site_id == site_id).order_by(runs.c.number.desc()).limit(1)
    row = connection.execute(query).first()
    return Run(*row) if row else None


def all_runs(connection: Connection, site_id: int) -> list[Run]:
    """Return the site's runs, the newest first."""
    rows = connection.execute(select(runs).filter_by(site_id=site_id).order_by(runs.c.number.desc()))
    return [Run(*row) for row in rows]


def next_run(site_id: int, last: Run | None) -> Run:
    now = datetime.now(UTC)
    return Run(site_id, last.number + 1 if last else 1, now, now)


def save_run(connection: Connection, run: Run) -> None:
    run.active_at = datetime.now(UTC)
    upsert(connection, runs, [vars(run)])


def mark_inactive(connection: Connection) -> None:
    """For a writer that knows itself to be the only one."""
    connection.execute(update(runs).where(runs.c.is_active).values(is_active=False))


def add_counts(connection: Connection, run: Run, counts: Mapping[str, int]) -> None:
    if counts:
        insert = insert_into(connection.dialect, counters)
        total = {"count": counters.c["count"] + insert.excluded["count"]}
        connection.execute(
            insert.on_conflict_do_update(index_elements=counters.primary_key, set_=total),
            [{"site_id": run.site_id, "run": run.number, "name": name, "count": n} for name, n in counts.items()],
        )


def counts_of(connection: Connection, run: Run) -> dict[str, int]:
    ours = (counters.c.site_id == run.site_id, counters.c.run == run.number)
    return dict(connection.execute(select(counters.c.name, counters.c["count"]).where(*ours)).all())
