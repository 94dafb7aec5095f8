"""How a site's harvests have gone. It only reads, so it works while one runs."""

from sqlalchemy import select

from gleanery.errors import InputError
from gleanery.pipeline.site import Site
from gleanery.store import queue
from gleanery.store.queue import FailedUrl
from gleanery.store.runs import Run, last_run
from gleanery.store.tables import runs


def runs_of(site: Site) -> list[Run]:
    """The newest first."""
    with site.database.reading() as connection:
        rows = connection.execute(select(runs).filter_by(site_id=site.id).order_by(runs.c.number.desc()))
        return [Run(*row) for row in rows]


def failures_of(site: Site, reason: str | None) -> list[FailedUrl]:
    """In the latest run."""
    with site.database.reading() as connection:
        run = last_run(connection, site.id)
        return [url for url in queue.failed_urls(connection, run) if reason in (None, url.reason)] if run else []


def is_outdated(site: Site) -> bool:
    """Whether the schema has changed in a way that the stored pages are enough for."""
    try:
        schema, recipe = site.schema, site.recipe
    except InputError:
        return False
    return bool(schema and recipe and schema.name == recipe.schema.name and schema != recipe.schema)
