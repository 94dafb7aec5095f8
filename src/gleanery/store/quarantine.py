"""Target pages whose records wait for the check for drift, or were held back by it; and pages' former contents."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, update

from gleanery.store.db.bulk import insert_into, is_among, upsert
from gleanery.store.db.tables import pages, unchecked


@dataclass
class Unchecked:
    """A row of the table `unchecked`."""

    site_id: int
    key: int
    records: str | None = None
    body: bytes | None = None
    doubts: str | None = None
    held_with: str | None = None


class Held(NamedTuple):
    reason: str
    fields: list[str]
    pages: int
    url: str


def add_unchecked(connection: Connection, rows: Collection[Unchecked], changed: Collection[int]) -> None:
    """A page that is there already keeps what it said before. If its content has changed, it is checked again."""
    if rows:
        connection.execute(
            insert_into(connection.dialect, unchecked).on_conflict_do_nothing(), [asdict(row) for row in rows]
        )
        again = (unchecked.c.site_id == next(iter(rows)).site_id, unchecked.c.key.in_(changed))
        connection.execute(update(unchecked).where(*again).values(held_with=None))


def save_unchecked(connection: Connection, rows: Collection[Unchecked]) -> None:
    upsert(connection, unchecked, [asdict(row) for row in rows])


def remove_unchecked(connection: Connection, site_id: int, keys: Collection[int] | None = None) -> int:
    """By default all that were held back."""
    chosen = unchecked.c.doubts.is_not(None) if keys is None else unchecked.c.key.in_(keys)
    return connection.execute(delete(unchecked).where(unchecked.c.site_id == site_id, chosen)).rowcount


def keys_to_check(connection: Connection, site_id: int, rules: str) -> list[int]:
    """None if all were held back under these very rules. Otherwise all, since those may help to repair them."""
    query = select(unchecked.c.key, unchecked.c.held_with).where(unchecked.c.site_id == site_id)
    rows = connection.execute(query.order_by(unchecked.c.key)).all()
    return [row.key for row in rows] if any(row.held_with != rules for row in rows) else []


def unchecked_at(connection: Connection, site_id: int, keys: Collection[int]) -> list[Unchecked]:
    query = select(unchecked).where(unchecked.c.site_id == site_id, unchecked.c.key.in_(keys))
    return [Unchecked(*row) for row in connection.execute(query.order_by(unchecked.c.key))]


def held_back(connection: Connection, site_id: int) -> list[Held]:
    """For each reason, the fields and how many pages."""
    query = (
        select(unchecked.c.doubts, func.count(), func.min(pages.c.url))
        .join(pages, (pages.c.site_id == unchecked.c.site_id) & (pages.c.key == unchecked.c.key))
        .where(unchecked.c.site_id == site_id, unchecked.c.doubts.is_not(None))
        .group_by(unchecked.c.doubts)
        .order_by(unchecked.c.doubts)
    )
    held: dict[str, Held] = {}
    for text, count, url in connection.execute(query):
        doubts = json.loads(text)
        for reason in dict.fromkeys(doubts.values()):
            known = held.get(reason, Held(reason, [], 0, url))
            fields = sorted({*known.fields, *(field for field in doubts if doubts[field] == reason)})
            held[reason] = known._replace(fields=fields, pages=known.pages + count)
    return list(held.values())


def doubts_at(connection: Connection, urls: Collection[str]) -> dict[str, dict[str, str]]:
    """For those of these pages that are held back, return the reason for each field in doubt."""
    query = select(pages.c.url, unchecked.c.doubts).select_from(unchecked)
    query = query.join(pages, (pages.c.site_id == unchecked.c.site_id) & (pages.c.key == unchecked.c.key))
    query = query.where(unchecked.c.doubts.is_not(None), is_among(connection, pages.c.url, urls))
    return {url: json.loads(doubts) for url, doubts in connection.execute(query)}
