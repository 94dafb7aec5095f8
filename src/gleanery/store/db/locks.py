"""PostgreSQL's advisory locks. SQLite needs none: it has one writer at a time, and the folder's lock covers its file.

A database has either one sole writer, such as a local harvest, or any number of fellow writers: a cluster's workers,
and those who submit sites to them. These locks last as long as their session.
"""

import zlib

from sqlalchemy import Connection, func, select

_WRITERS = int.from_bytes(b"gleanery")
_SECONDS_TO_STEP_ASIDE = 60


def advisory_lock(connection: Connection, name: str) -> None:
    """Wait for the transaction that has this turn to end, and keep it until this one ends."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


def become_sole_writer(session: Connection) -> bool:
    """False if another one is. Fellow writers are waited for: workers see that, and step aside."""
    if session.scalar(select(func.pg_try_advisory_lock(_WRITERS))):
        return True
    if has_sole_writer(session):
        return False
    session.exec_driver_sql(f"SET lock_timeout = '{_SECONDS_TO_STEP_ASIDE}s'")
    session.execute(select(func.pg_advisory_lock(_WRITERS)))
    return True


def become_fellow_writer(session: Connection) -> bool:
    return bool(session.scalar(select(func.pg_try_advisory_lock_shared(_WRITERS))))


def has_sole_writer(connection: Connection) -> bool:
    """Also if one is only waiting for the fellow writers to leave."""
    query = (
        "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database AND datname = current_database() "
        "WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' "
        f"AND classid = {_WRITERS >> 32} AND objid = {_WRITERS & 0xFFFF_FFFF}"
    )
    return connection.dialect.name == "postgresql" and bool(connection.exec_driver_sql(query).scalar())
