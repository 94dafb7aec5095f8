"""Gives a project's sites to the cluster, and takes them back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

from gleanery.api.watch import due_at, scheduled_entries
from gleanery.cluster import transitions
from gleanery.cluster.definitions import Definitions
from gleanery.cluster.jobs import check_extra, check_is_shared, dispatching, drop_queued, install
from gleanery.cluster.progress import chosen_submissions
from gleanery.cluster.strikes import forgive
from gleanery.errors import GleaneryError
from gleanery.project.add_sites import checked_roots, enrol, take_in_files
from gleanery.project.location import location_of
from gleanery.project.project import Project, fellow_writer, holding_folder, open_project, sole_writer
from gleanery.project.recipe_files import is_edited
from gleanery.project.settings import SettingsSource, as_settings
from gleanery.project.site import Site, schemas_of
from gleanery.schema.sources import SchemaSource
from gleanery.store.cluster import AFRESH, Submission, find_submissions, submission_of
from gleanery.store.db.engine import database_url
from gleanery.store.records import stored_schemas


def submit(
    urls: str | Sequence[str] = (),
    schema: SchemaSource | None = None,
    *,
    project: str | Path = ".",
    db: str | None = None,
    settings: SettingsSource = None,
    max_pages: int | None = None,
    learn_only: bool = False,
    retry_failed: bool = False,
) -> list[str]:
    """Like `harvest`, but the cluster's workers do it. It returns at once, with the names of the sites.

    A site that is under way goes on with its new settings, and one that was set aside is taken up again.
    """
    roots, settings = checked_roots(urls, schema, max_pages), as_settings(settings)
    orders = {"max_pages": max_pages, "learn_only": learn_only, "retry_failed": retry_failed}
    with _holding(project, db, create=bool(roots)) as opened:
        sites = enrol(opened, roots, schema, settings, learn_only=learn_only)
        _define(opened, sites)
        if retry_failed:
            with dispatching(opened.database) as connection:
                forgive(connection)
        for site in sites:
            with _changing(opened, site.id) as (connection, submission):
                transitions.queue(connection, submission, orders=orders, **AFRESH)
        return [site.name for site in sites]


def submit_schedules(project: str | Path = ".", *, db: str | None = None) -> list[str]:
    """Like `watch`, but the cluster's workers do it. It starts no site that is not due, nor one that is set aside."""
    with _holding(project, db, create=False) as opened:
        watched = [entry.name for entry in scheduled_entries(opened)]
        with opened.database.reading() as connection:  # one of these may have had its schedule taken away
            names = {*watched, *(submission.name for submission in find_submissions(connection))}
        sites = enrol(
            opened, [each.url for each in opened.file.sites() if each.name in names], None, None, learn_only=False
        )
        _define(opened, sites)
        for site in sites:
            with _changing(opened, site.id) as (connection, submission):
                _schedule(connection, submission, site.settings.schedule)
        return watched


def stop(project: str | Path = ".", *, sites: Sequence[str] = (), db: str | None = None) -> list[str]:
    """Take these sites, or else all, back from the cluster: their runs pause, and their schedules end.

    Gives the names of those that it had.
    """
    with open_project(project, db) as opened:
        check_is_shared(opened.database.is_sqlite)
        with opened.database.reading() as connection:
            chosen = [each for each in chosen_submissions(connection, sites) if each.state != "idle"]
        for each in chosen:
            with _changing(opened, each.site_id) as (connection, submission):
                transitions.rest(connection, submission, "idle", **AFRESH)
                drop_queued(connection, lock=transitions.webhook_lock(submission.site_id))
    return [submission.name for submission in chosen]


def _schedule(connection: Connection, submission: Submission, schedule: str | None) -> None:
    if submission.state not in ("idle", "scheduled") or submission.failures:
        return
    if schedule:
        due = due_at(connection, submission.site_id, schedule)
        transitions.wake_at(connection, submission, "scheduled", due, orders={}, **AFRESH)
    else:
        transitions.rest(connection, submission, "idle")


@contextmanager
def _holding(folder: str | Path, db: str | None, *, create: bool) -> Iterator[Project]:
    check_extra()
    location = location_of(Path(folder), db)
    check_is_shared(isinstance(location, Path) or database_url(location).get_backend_name() == "sqlite")
    with holding_folder(folder, db, create=create) as project:
        install(project.database)
        yield project


@contextmanager
def _changing(project: Project, site_id: int) -> Iterator[tuple[Connection, Submission]]:
    """Begin a transaction that may change the site's submission.

    A transaction for each site: the workers wait for it, and the submitter may be far from the database.
    """
    with dispatching(project.database) as connection:
        if not (submission := submission_of(connection, site_id)):
            raise GleaneryError("A site was removed from the database meanwhile. Run this again.")
        yield connection, submission


def _define(project: Project, sites: list[Site]) -> None:
    definitions = Definitions(sites)
    with (sole_writer if _changes_what_jobs_hold(project, sites) else fellow_writer)(project.database):
        take_in_files(project, sites)
        with dispatching(project.database) as connection:
            definitions.save(connection)
            for site in sites:
                if site.has_new_url:
                    site.save_state(connection, site.state)


def _changes_what_jobs_hold(project: Project, sites: list[Site]) -> bool:
    """Tell whether a site's schema, recipe or URL has changed.

    A running job keeps its site's schema, recipe and address in memory, and would write them back.
    """
    with project.database.reading() as connection:
        stored = stored_schemas(connection)
        has_new_schema = any(repr(stored.get(schema.name, schema)) != repr(schema) for schema in schemas_of(sites))
        return has_new_schema or any(site.has_new_url or is_edited(connection, site) for site in sites)
