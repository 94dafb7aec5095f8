"""The jobs other than `harvest`."""

from datetime import UTC, datetime
from functools import partial

from gleanery.api.webhooks import deliver
from gleanery.cluster import transitions
from gleanery.cluster.definitions import defined_site
from gleanery.cluster.jobs import dispatching
from gleanery.cluster.site_job import Workplace
from gleanery.errors import InputError
from gleanery.pipeline.runtime.async_tasks import in_turn
from gleanery.store.cluster import submission_of
from gleanery.store.db.engine import Database
from gleanery.store.records.migrate import stored_tables


async def wake(place: Workplace, job_id: int, site_id: int) -> None:
    with dispatching(place.project.database) as connection:
        if (submission := submission_of(connection, site_id)) and submission.job_id == job_id:
            transitions.queue(connection, submission)


async def post(place: Workplace, site_id: int) -> None:
    database = place.project.database
    with database.snapshot() as connection:
        if not (submission := submission_of(connection, site_id)) or not submission.has_webhook:
            return
        site = defined_site(connection, place.project, site_id)
    try:
        is_delivered = await deliver(site, site.settings, place.report)
    except InputError as error:  # its address may be a secret that only other workers have
        place.report(str(error))
        is_delivered = False
    if not is_delivered:
        with dispatching(database) as connection:
            transitions.post(connection, site_id, datetime.now(UTC) + place.timing.first_retry)


async def group(place: Workplace, schema: str, attempts: int) -> None:
    if attempts < transitions.MAX_FAILURES:
        await in_turn(partial(_group, place.project.database, schema))
    else:
        place.report(f'Gave up grouping the duplicates of "{schema}": {attempts} workers died at it.')


def _group(database: Database, schema: str) -> None:
    with database.transaction() as connection:
        if tables := stored_tables(connection, schema):
            tables.group_duplicates(connection)
