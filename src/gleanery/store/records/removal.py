"""Takes one site's share out of the records' tables."""

from datetime import UTC, datetime

from sqlalchemy import Connection, delete, select, update

from gleanery.schema.layout import PAGE
from gleanery.store.db.bulk import delete_rows, is_among
from gleanery.store.db.tables import pages
from gleanery.store.records import provenance
from gleanery.store.records.model import PageRecords
from gleanery.store.records.record_tables import RecordTables
from gleanery.store.records.row_keys import address_key
from gleanery.store.sites import SiteRow

_PAGE_BATCH_SIZE = 500


def hand_over(connection: Connection, tables: RecordTables, site: SiteRow, heir: SiteRow) -> None:
    """What a page says is kept once, under the site that met it first. Another site on that host may have it too."""
    ours = select(pages.c.key).where(pages.c.site_id == site.id)
    shared = connection.scalars(select(pages.c.url).where(pages.c.site_id == heir.id, pages.c.key.in_(ours))).all()
    sources = provenance.sources.c
    handed = update(provenance.sources).filter_by(schema_name=tables.schema.name, site=site.name)
    handed = handed.where(is_among(connection, sources.address, list(map(address_key, shared))))
    if shared and connection.execute(handed.values(site=heir.name)).rowcount:
        its_pages = select(sources.url).filter_by(schema_name=tables.schema.name, site=heir.name)
        for table in (table.sql for table in tables.tables.values()):
            rows = update(table).where(table.c["_site"] == site.name, table.c["_page"].in_(its_pages))
            connection.execute(rows.values(_site=heir.name))


def withdraw(connection: Connection, tables: RecordTables, site: str) -> None:
    """Each page now says nothing, so a record that another site shows too keeps what that one says."""
    now, sources = datetime.now(UTC), provenance.sources.c
    are_its = (sources.schema_name == tables.schema.name, sources.site == site)
    paths = ["", PAGE, *tables.schema.followed()]
    said = connection.execute(select(sources.url, sources.path).where(*are_its, sources.path.in_(paths))).all()
    for start in range(0, len(said), _PAGE_BATCH_SIZE):
        some = said[start : start + _PAGE_BATCH_SIZE]
        tables.write(connection, [PageRecords(site, url, [], now, path) for url, path in some])
    connection.execute(delete(provenance.sources).where(*are_its))
    for table in (table.sql for table in tables.tables.values() if table.outlives_its_pages):
        gone = select(table.c["_id"]).where(table.c["_gone_at"].is_not(None), table.c["_site"] == site)
        delete_rows(connection, table, [(row_id,) for row_id in connection.scalars(gone)])
    tables.group_duplicates(connection)
