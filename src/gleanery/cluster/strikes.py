"""The crash journal's strikes, in the database: a page that crashed one worker must not crash them all."""

from collections import Counter

from sqlalchemy import Connection, delete, select

from gleanery.store.cluster import strikes
from gleanery.store.db.bulk import upsert
from gleanery.store.keys import number_of


def stored_strikes(connection: Connection) -> Counter[str]:
    return Counter(dict(connection.execute(select(strikes.c.url, strikes.c["count"])).all()))


def add_strikes(connection: Connection, new: Counter[str]) -> None:
    totals = stored_strikes(connection) + new
    upsert(connection, strikes, [{"key": number_of(url), "url": url, "count": totals[url]} for url in new])


def forgive(connection: Connection) -> None:
    connection.execute(delete(strikes))
