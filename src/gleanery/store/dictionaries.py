"""The page that a site's pages are compressed against. It never changes, since they can't be read without it."""

from sqlalchemy import Connection, select

from gleanery.store.compression import compressed
from gleanery.store.tables import dictionaries
from gleanery.store.upsert import insert_into

_LARGEST = 2**19  # bytes


def dictionary_of(connection: Connection, site_id: int) -> bytes | None:
    found: bytes | None = connection.scalar(select(dictionaries.c.body).where(dictionaries.c.site_id == site_id))
    return found


def offer_dictionary(connection: Connection, site_id: int, body: bytes) -> bytes | None:
    """Gives the site's dictionary, which is of this page unless it had one already."""
    offer = insert_into(connection.dialect, dictionaries).values(site_id=site_id, body=compressed(body[:_LARGEST]))
    connection.execute(offer.on_conflict_do_nothing())
    return dictionary_of(connection, site_id)
