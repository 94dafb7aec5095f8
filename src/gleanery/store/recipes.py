"""Every version of each site's recipe, as the text of its file."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, insert, select

from gleanery.store.db.tables import recipes

Origin = Literal["learned", "edited", "repaired", "restored"]


@dataclass(frozen=True)
class RecipeVersion:
    site_id: int
    version: int
    origin: Origin
    created_at: datetime
    text: str


def recipe_version(connection: Connection, site_id: int, version: int | None = None) -> RecipeVersion | None:
    """By default the latest."""
    query = select(recipes).where(recipes.c.site_id == site_id).order_by(recipes.c.version.desc()).limit(1)
    row = connection.execute(query if version is None else query.where(recipes.c.version == version)).first()
    return RecipeVersion(*row) if row else None


def versions_after(connection: Connection, site_id: int, version: int) -> list[RecipeVersion]:
    query = select(recipes).where(recipes.c.site_id == site_id, recipes.c.version > version)
    return [RecipeVersion(*row) for row in connection.execute(query.order_by(recipes.c.version))]


def add_recipe_version(connection: Connection, site_id: int, text: str, origin: Origin) -> RecipeVersion:
    """The text of the latest version makes no new one."""
    latest = recipe_version(connection, site_id)
    if latest and latest.text == text:
        return latest
    added = RecipeVersion(site_id, latest.version + 1 if latest else 1, origin, datetime.now(UTC), text)
    connection.execute(insert(recipes).values(asdict(added)))
    return added
