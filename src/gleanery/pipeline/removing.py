"""Takes a site out of a project, with its pages, its recipe and the records that only it showed."""

from datetime import UTC, datetime

from sqlalchemy import Connection, delete, select, update

from gleanery.pipeline.lookup import NotFound
from gleanery.pipeline.project import Project, ProjectBusy
from gleanery.search.documents import drop_gone
from gleanery.search.segments import tidy
from gleanery.store import sites
from gleanery.store.records import PageRecords, RecordTables, ledger, stored_schemas
from gleanery.store.records.bulk import delete_rows, is_among
from gleanery.store.records.identity import address_key
from gleanery.store.sites import SiteRow
from gleanery.store.submissions import submission_of
from gleanery.store.tables import pages

_PAGES_AT_ONCE = 500


def remove_site(project: Project, name: str) -> None:
    """The caller must be the project's writer."""
    is_listed = any(entry.name == name for entry in project.file.sites())
    with project.database.transaction() as connection:
        others = sites.all_sites(connection)
        if row := others.pop(name, None):
            if (submission := submission_of(connection, row.id)) and submission.state not in ("idle", "set_aside"):
                raise ProjectBusy(f"A cluster has {name} in hand. Stop it there first.")
            for schema in stored_schemas(connection).values():
                tables = RecordTables(schema)
                for heir in others.values():
                    if heir.schema_name == schema.name:
                        _hand_over(connection, tables, row, heir)
                _withdraw(connection, tables, name)
            connection.execute(delete(pages).where(pages.c.site_id == row.id))
            if drop_gone(connection, row.id):
                tidy(connection)
            sites.remove_site(connection, row.id)
        elif not is_listed:
            raise NotFound(f'The project has no site "{name}".')
    project.recipe_path(name).unlink(missing_ok=True)
    if is_listed:
        project.file.remove(name)
        project.file.save()


def _hand_over(connection: Connection, tables: RecordTables, site: SiteRow, heir: SiteRow) -> None:
    """What a page says is kept once, under the site that met it first. Another site on that host may have it too."""
    ours = select(pages.c.key).where(pages.c.site_id == site.id)
    shared = connection.scalars(select(pages.c.url).where(pages.c.site_id == heir.id, pages.c.key.in_(ours))).all()
    sources = ledger.sources.c
    handed = update(ledger.sources).filter_by(schema_name=tables.schema.name, site=site.name)
    handed = handed.where(is_among(connection, sources.address, list(map(address_key, shared))))
    if shared and connection.execute(handed.values(site=heir.name)).rowcount:
        its_pages = select(sources.url).filter_by(schema_name=tables.schema.name, site=heir.name)
        for table in (table.sql for table in tables.tables.values()):
            rows = update(table).where(table.c["_site"] == site.name, table.c["_page"].in_(its_pages))
            connection.execute(rows.values(_site=heir.name))


def _withdraw(connection: Connection, tables: RecordTables, site: str) -> None:
    """Each page now says nothing, so a record that another site shows too keeps what that one says."""
    now, sources = datetime.now(UTC), ledger.sources.c
    are_its = (sources.schema_name == tables.schema.name, sources.site == site)
    paths = ["", *tables.schema.followed()]
    said = connection.execute(select(sources.url, sources.path).where(*are_its, sources.path.in_(paths))).all()
    for start in range(0, len(said), _PAGES_AT_ONCE):
        some = said[start : start + _PAGES_AT_ONCE]
        tables.write(connection, [PageRecords(site, url, [], now, path) for url, path in some])
    connection.execute(delete(ledger.sources).where(*are_its))
    for table in (table.sql for table in tables.tables.values() if table.outlives_its_pages):
        gone = select(table.c["_id"]).where(table.c["_gone_at"].is_not(None), table.c["_site"] == site)
        delete_rows(connection, table, [(row_id,) for row_id in connection.scalars(gone)])
    tables.group_duplicates(connection)
