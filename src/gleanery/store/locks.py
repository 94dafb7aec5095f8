"""Locks by name, for work that several workers may do at once. SQLite has one writer at a time, and needs none."""

from sqlalchemy import Connection, func, select

from gleanery.store.keys import digest_of


def take_turn(connection: Connection, name: str) -> None:
    """Wait for the transaction that has this turn to end, and keep it until this one ends."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(int(digest_of(name.encode())[:15], 16))))
