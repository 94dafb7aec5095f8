"""Reads sites' stored pages again after a change of schema or recipe, whole or not at all, and says what that did."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from sqlalchemy import Connection

from gleanery.pipeline.process.history import record_changes
from gleanery.pipeline.process.inputs import rules_digest
from gleanery.pipeline.refresh import refresh
from gleanery.pipeline.runtime.async_tasks import run_to_end
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import Project
from gleanery.project.recipe_files import reconcile
from gleanery.project.site import Site
from gleanery.schema.layout import sql_name
from gleanery.store.pages import damaged_urls
from gleanery.store.rebuild.effect import Effect
from gleanery.store.rebuild.fingerprints import Fingerprints, fingerprints_of
from gleanery.store.rebuild.identity import keep_identities
from gleanery.store.records.migrate import missing_from, stored_tables


class _Undone(Exception):
    """Rolls the transaction back."""


def rebuild(
    sites: Sequence[Site],
    change: Callable[[Connection], None],
    *,
    keep: Callable[[Effect], bool] = lambda effect: True,
    site_has_changed: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Effect:
    """Make the change and bring the records up to date, in one transaction, which is committed only if `keep` agrees.

    Unless the `site_has_changed`, the pages say what they said before: records keep their ids whatever their keys
    become, and those that only the former rules gave are deleted. After a rollback the `Site` objects are out of date.
    """
    project, started, effect = sites[0].project, datetime.now(UTC), Effect()
    former_names = {site.schema.name: site.schema_name for site in sites if site.schema}
    for site in sites:
        reconcile(site)  # a mistake in an edited recipe must stop us before anything else is done
    with suppress(_Undone):
        with _without_recipe_files(project), project.database.one_transaction() as connection:
            before = {name: _fingerprints(connection, name, former) for name, former in former_names.items()}
            change(connection)
            with CrashJournal(project.folder) as journal:
                for site in sites:
                    run_to_end(refresh(site, journal, progress))
            for tables in filter(None, (stored_tables(connection, name) for name in former_names)):
                if not site_has_changed:
                    keep_identities(connection, tables, before[tables.schema.name])
                    tables.delete_gone(connection, since=started)
                tables.group_duplicates(connection)
                effect.add(connection, tables, before[tables.schema.name])
            for site in sites:
                record_changes(site, is_finished=False)
                _report_damage(connection, site)
            if not keep(effect):
                raise _Undone
        for site in sites:
            reconcile(site)
    return effect


def _fingerprints(connection: Connection, name: str, former_name: str | None) -> dict[str, Fingerprints]:
    """By table, with the main one under the name that it is to have."""
    tables = stored_tables(connection, name) or stored_tables(connection, former_name or name)
    if tables is None or missing_from(connection, tables):
        return {}
    names = {tables.root.table.name: sql_name(name)}
    return {names.get(each.name, each.name): fingerprints_of(connection, each) for each in tables.tables.values()}


def _report_damage(connection: Connection, site: Site) -> None:
    if site.recipe and (urls := damaged_urls(connection, site.id, rules_digest(site.recipe))):
        site.add_notice(
            f"Could not read {len(urls):,} of the stored pages, which are damaged, such as {urls[0]}. "
            "Run harvest to fetch them again."
        )


@contextmanager
def _without_recipe_files(project: Project) -> Iterator[None]:
    """A file must not get a version that the database may yet lose."""
    keeps_copies, project.keeps_copies = project.keeps_copies, False
    try:
        yield
    finally:
        project.keeps_copies = keeps_copies
