"""Tables to history: compare each record with how it was last noted. Only the site's own changes count."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection

from gleanery.pipeline.process.inputs import is_settled, reading_digest
from gleanery.project.site import Site
from gleanery.project.status import tables_of
from gleanery.store.db.locks import advisory_lock
from gleanery.store.history import changes as history
from gleanery.store.history.changes import Difference, Kind
from gleanery.store.history.snapshots import Snapshot, delete_unused_snapshots
from gleanery.store.pages import prune_versions
from gleanery.store.records import RecordTables
from gleanery.values import json

_RECORD_BATCH_SIZE = 500
_TURN = "history"  # several sites may show one record


def reset_baseline(site: Site) -> None:
    """Take the records as they are for the start of the next comparison."""
    with site.database.transaction() as connection:
        advisory_lock(connection, _TURN)
        if tables := tables_of(connection, site):
            history.forget_site(connection, site.id)
            delete_unused_snapshots(connection, site.id)
            for records in _current(connection, site.name, tables):
                history.note(connection, site.id, tables.schema.name, records, [], datetime.now(UTC))
            _mark_noted(connection, site)


def record_changes(site: Site, *, is_finished: bool) -> None:
    """Records count as gone only when a run is finished: until then they may turn up on another page."""
    if site.state.has_history and not is_settled(site.state, site.recipe):
        reset_baseline(site)
        return
    with site.database.transaction() as connection:
        prune_versions(connection, site.id, site.settings.keep_versions)
        if not (tables := tables_of(connection, site)):
            return
        advisory_lock(connection, _TURN)
        name, now, gone_ids = tables.schema.name, datetime.now(UTC), tables.gone_ids(site.name)
        gone = defaultdict(list)
        for record in history.noted_among(connection, name, gone_ids).values() if is_finished else ():
            gone[record.data].append(record)
        for records in _current(connection, site.name, tables):
            known = history.noted_among(connection, name, [record.record_id for record in records])
            altered = [record for record in records if record != known.get(record.record_id)]
            found = [change for record in altered for change in _change(record, known.get(record.record_id), gone)]
            history.note(connection, site.id, name, altered, found, now)
        if is_finished:
            left = [record for alike in gone.values() for record in alike]
            history.note(connection, site.id, name, [], [("gone", record, []) for record in left], now)
            history.forget_noted(connection, name, gone_ids)
        _mark_noted(connection, site)


def _mark_noted(connection: Connection, site: Site) -> None:
    site.save_state(connection, site.state.noted(reading_digest(site.recipe) if site.recipe else None))


def _current(connection: Connection, site_name: str, tables: RecordTables) -> Iterator[list[Snapshot]]:
    records = tables.records(connection, site_name)
    while some := list(islice(records, _RECORD_BATCH_SIZE)):
        yield [Snapshot(record.id, record.url or "", json.dumps(record.data)) for record in some]


def _change(
    record: Snapshot, before: Snapshot | None, gone: dict[str, list[Snapshot]]
) -> Iterator[tuple[Kind, Snapshot, list[Difference]]]:
    """A new record with the very values of a gone one is that one, at another address."""
    if before:
        if differences := list(_differences(json.loads(before.data), json.loads(record.data))):
            yield "changed", record, differences
    elif not gone.get(record.data):
        yield "new", record, []
    elif (former := gone[record.data].pop()).url != record.url:
        yield "moved", record, [Difference("_page", former.url, record.url)]


def _differences(before: dict[str, Any], after: dict[str, Any]) -> Iterator[Difference]:
    return (Difference(name, before.get(name), value) for name, value in after.items() if before.get(name) != value)
