"""Which tables a project has, and how far each can be trusted."""

from dataclasses import dataclass

from sqlalchemy import Connection

from gleanery.errors import InputError, NotFound, likely_fix
from gleanery.project.project import Project, has_writer
from gleanery.project.site import sites_of
from gleanery.project.status import SiteStatus, status_of
from gleanery.schema.layout import Place, sql_name
from gleanery.store.history.changes import sites_with
from gleanery.store.records import RecordTables, stored_schemas
from gleanery.store.sites import all_sites


@dataclass(frozen=True)
class Table:
    """One whose rows stand on their own: a schema's records, or nested records with a key."""

    tables: RecordTables
    place: Place

    @property
    def name(self) -> str:
        return self.place.table.name

    @property
    def is_main(self) -> bool:
        return self.place is self.tables.root


def project_tables(project: Project) -> list[tuple[Table, list[str]]]:
    """Return each table with the sites that have given it records."""
    with project.database.snapshot() as connection:
        tables = _tables(connection).values()
        sites = {name: sites_with(connection, name) for name in {table.tables.schema.name for table in tables}}
    return [(table, list(sites[table.tables.schema.name])) for table in tables]


def fill_rates(project: Project, table: str, site: str | None) -> dict[str, float]:
    """Return, for each of the table's own fields, the share of records that have it."""
    with project.database.snapshot() as connection:
        found = table_named(connection, table, site)
        rates = found.tables.fill_rates(connection, site)
    return {name: rates[found.place.path_of(name)] for name, field in found.place.fields.items() if not field.on_link}


def doubtful_sites(project: Project, table: str, site: str | None) -> list[SiteStatus]:
    """Return the table's sites whose latest run is not complete."""
    sites = [each for each in sites_of(project) if site in (None, each.name)]
    with project.database.snapshot() as connection:
        schema, is_busy = table_named(connection, table, site).tables.schema.name, has_writer(project, connection)
        statuses = (status_of(connection, each, is_busy=is_busy) for each in sites if each.schema_name == schema)
        return [status for status in statuses if status.verdict != "complete"]


def table_named(connection: Connection, table: str, site: str | None = None) -> Table:
    """Find the table, and check that the site is one of the project's."""
    tables = _tables(connection)
    if sql_name(table) not in tables:
        raise NotFound(f'The project has no table "{table}". {likely_fix(table, tables)}')
    if site is not None and site not in all_sites(connection):
        raise InputError(f'The project has harvested no site "{site}".')
    return tables[sql_name(table)]


def _tables(connection: Connection) -> dict[str, Table]:
    found: dict[str, Table] = {}
    for tables in map(RecordTables, stored_schemas(connection).values()):
        for place in tables.root.walk():
            if place.table.kind == "records":
                found.setdefault(place.table.name, Table(tables, place))
    return found
