"""Takes a site out of a project, with its pages, its recipe and the records that only it showed."""

from sqlalchemy import delete

from gleanery.errors import NotFound
from gleanery.project.project import Project, ProjectBusy
from gleanery.search.storage.documents import drop_gone
from gleanery.search.storage.segments import tidy
from gleanery.store import sites
from gleanery.store.cluster import submission_of
from gleanery.store.db.tables import pages
from gleanery.store.records import RecordTables, stored_schemas
from gleanery.store.records.removal import hand_over, withdraw


def remove_site(project: Project, name: str) -> None:
    """Remove a site from the project. The caller must be the project's writer."""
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
                        hand_over(connection, tables, row, heir)
                withdraw(connection, tables, name)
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
