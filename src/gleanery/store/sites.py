"""The sites of a project, and what is remembered about each."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from gleanery.store.db.tables import sites


@dataclass(frozen=True)
class SiteRow:
    id: int
    name: str
    url: str
    memory: dict[str, Any]
    schema_name: str | None = None


def site_row(connection: Connection, site_id: int) -> SiteRow:
    return SiteRow(*connection.execute(select(sites).where(sites.c.id == site_id)).one())


def all_sites(connection: Connection) -> dict[str, SiteRow]:
    return {row.name: SiteRow(*row) for row in connection.execute(select(sites).order_by(sites.c.id))}


def add_site(connection: Connection, name: str, url: str) -> SiteRow:
    statement = insert(sites).values(name=name, url=url, memory={}).returning(sites.c.id)
    return SiteRow(connection.execute(statement).scalar_one(), name, url, {})


def update_site(connection: Connection, site_id: int, url: str, memory: dict[str, Any]) -> None:
    connection.execute(update(sites).where(sites.c.id == site_id).values(url=url, memory=memory))


def set_schema_name(connection: Connection, site_id: int, name: str) -> None:
    connection.execute(update(sites).where(sites.c.id == site_id).values(schema_name=name))


def remove_site(connection: Connection, site_id: int) -> None:
    connection.execute(delete(sites).where(sites.c.id == site_id))
