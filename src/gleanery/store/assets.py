"""What the web app fetched for a stored page: its stylesheets and images, and pages behind a link not yet followed."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from gleanery.store.db.bulk import upsert
from gleanery.store.db.tables import assets
from gleanery.store.keys import key_of


@dataclass(frozen=True)
class Asset:
    """`key` is of the address that was asked for, and `url` the one that answered. With no body it couldn't be had."""

    site_id: int
    key: int
    url: str
    content_type: str | None
    body: bytes | None
    fetched_at: datetime


def asset_at(connection: Connection, site_id: int, url: str) -> Asset | None:
    row = connection.execute(select(assets).filter_by(site_id=site_id, key=key_of(url))).first()
    return Asset(**row._asdict()) if row else None


def settled_assets(connection: Connection, site_id: int, urls: Collection[str], failed_since: datetime) -> set[str]:
    """Those that are saved, or that failed lately."""
    is_settled = assets.c.body.is_not(None) | (assets.c.fetched_at >= failed_since)
    query = select(assets.c.key).where(assets.c.site_id == site_id, assets.c.key.in_(map(key_of, urls)), is_settled)
    keys = set(connection.scalars(query))
    return {url for url in urls if key_of(url) in keys}


def save_assets(connection: Connection, rows: Collection[Asset]) -> None:
    upsert(connection, assets, [asdict(row) for row in {row.key: row for row in rows}.values()])
