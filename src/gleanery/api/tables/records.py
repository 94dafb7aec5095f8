"""Records with what is known about them: their doubts, their duplicates, their relations and their history."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import Connection

from gleanery.api.tables.catalogue import Table, table_named
from gleanery.api.tables.held_values import held_values
from gleanery.api.tables.history import ShownChange, history_of
from gleanery.errors import NotFound
from gleanery.project.project import Project
from gleanery.store.records import StoredRecord
from gleanery.store.records.relations import NestedIds, Referrers, Relations

_MAX_DUPLICATES, _MAX_REFERRERS = 20, 200


@dataclass(kw_only=True)
class ShownRecord(StoredRecord):
    ids: NestedIds
    duplicates: list[int]
    held: dict[str, str]
    """Why each of these fields keeps a former value."""
    is_gone: bool


class Referrer(NamedTuple):
    id: int
    url: str | None
    data: dict[str, Any]
    link: dict[str, Any]


class Relation(NamedTuple):
    """The records of `table` that have a record at the dotted `path`."""

    table: str
    path: str
    total: int
    records: list[Referrer]


class RecordDetails(NamedTuple):
    record: ShownRecord
    duplicates: list[ShownRecord]
    relations: list[Relation]
    changes: list[ShownChange]


def shown_records(project: Project, connection: Connection, table: Table, ids: Sequence[int]) -> list[ShownRecord]:
    relations = Relations(connection, table.tables)
    records = list(table.tables.reader(connection).records_at(table.place, ids))
    nested, gone = relations.nested_ids(table.place, ids), relations.gone_among(table.place, ids)
    groups = relations.group_members({record.group for record in records if record.group is not None})
    held = held_values(project, connection, table, records)
    return [
        ShownRecord(
            **{field.name: getattr(record, field.name) for field in fields(record)},
            ids=nested[record.id],
            duplicates=[id for id in groups.get(record.group or 0, ()) if id != record.id],
            held=held.get(record.id, {}),
            is_gone=record.id in gone,
        )
        for record in records
    ]


def record_details(project: Project, table: str, record_id: int) -> RecordDetails:
    """Read one record, which may be gone, with all that belongs to it."""
    with project.database.snapshot() as connection:
        found = table_named(connection, table)
        if not (records := shown_records(project, connection, found, [record_id])):
            raise NotFound(f'"{table}" no longer has record {record_id}. A change of its fields or rules removed it.')
        [record] = records
        changes = history_of(connection, found, record_id) if found.is_main else []
        if record.is_gone and changes:
            # Its row has lost its nested records.
            last = changes[0].data
            record.data = {name: last.get(name, now) if now in (None, []) else now for name, now in record.data.items()}
        referrers = Relations(connection, found.tables).referrers(found.place, record_id)
        return RecordDetails(
            record,
            shown_records(project, connection, found, record.duplicates[:_MAX_DUPLICATES]),
            [_relation(connection, found, each) for each in referrers if each.links],
            changes,
        )


def _relation(connection: Connection, table: Table, referrers: Referrers) -> Relation:
    parent, place, links = referrers
    some = links[:_MAX_REFERRERS]
    records = {each.id: each for each in table.tables.reader(connection).records_at(parent, list(dict(some)))}
    listed = [Referrer(id, records[id].url, _plain(records[id].data, referrers), link) for id, link in some]
    return Relation(parent.table.name, place.path, len(links), listed)


def _plain(data: dict[str, Any], referrers: Referrers) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name not in referrers.parent.children}
