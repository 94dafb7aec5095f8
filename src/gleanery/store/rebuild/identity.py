"""Gives rebuilt rows the ids and first-seen times of the rows that they replace.

A row is found by a digest of its key, or of its values if it has none. So a new key, a renamed or added field or a
mended rule makes new rows out of the same pages. They are the same records, and the history knows them by their ids.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from sqlalchemy import Connection, bindparam, select, update

from gleanery.store.db.bulk import by_index, compact_json, delete_rows, insert_rows, is_among, stamp, update_rows
from gleanery.store.rebuild.fingerprints import Fingerprints, Numbers, fingerprints_of, same_fields
from gleanery.store.records import provenance
from gleanery.store.records.record_tables import RecordTables
from gleanery.store.records.sql_tables import RecordTable

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def keep_identities(
    connection: Connection, tables: RecordTables, before: dict[str, Fingerprints], site: str | None = None
) -> None:
    """`before` is by table. Parents come first, since a child is told apart by its parent's id."""
    for name, table in tables.tables.items():
        if (former := before.get(name)) is None or not len(former.ids):
            continue
        now = fingerprints_of(connection, table, site)
        left = former.among(~np.isin(former.ids, now.ids))
        come = now.among(now.ids > former.ids.max())
        pairs = _successors(left, come, has_owners=bool(table.plan.owners))
        if new_to_old := {int(come.ids[new]): int(left.ids[old]) for new, old in pairs.items()}:
            _renumber(connection, tables, table, new_to_old)
            seen = [(_moment(min(left.first_seen[o], come.first_seen[n])), int(left.ids[o])) for n, o in pairs.items()]
            update_rows(connection, table.sql, ["_first_seen"], seen)


def _moment(microseconds: np.int64) -> str:
    return stamp(_EPOCH + timedelta(microseconds=int(microseconds)))


def _successors(old: Fingerprints, new: Fingerprints, *, has_owners: bool) -> dict[int, int]:
    """By place in `new`, the place in `old` of the same record."""
    if not len(old.ids) or not len(new.ids):
        return {}
    values = [(old.values[former], new.values[name]) for name, former in same_fields(old, new).items()]
    place = (old.owners, new.owners) if has_owners else (old.pages, new.pages)
    found: dict[int, int] = {}
    if values:
        _pair(found, [place, *values], is_unique=False)
    if values and not has_owners:
        _pair(found, values, is_unique=True)
    _pair(found, [place], is_unique=True)
    return found


def _pair(found: dict[int, int], columns: Sequence[tuple[Numbers, Numbers]], *, is_unique: bool) -> None:
    """Add the rows that agree in these columns. Several that agree are paired in order, unless `is_unique`."""
    old = _grouped((column for column, _ in columns), set(found.values()))
    for alike, places in _grouped((column for _, column in columns), set(found)).items():
        if not is_unique or len(places) == len(old[alike]) == 1:
            found.update(zip(places, old[alike], strict=False))


def _grouped(columns: Iterable[Numbers], taken: set[int]) -> dict[int, list[int]]:
    groups = defaultdict(list)
    for place, row in enumerate(zip(*(column.data for column in columns), strict=True)):
        if place not in taken:
            groups[hash(row)].append(place)
    return groups


def _renumber(connection: Connection, tables: RecordTables, table: RecordTable, new_to_old: dict[int, int]) -> None:
    table_ids = {row.name: row.id for row in connection.execute(select(provenance.record_tables))}
    delete_rows(connection, table.sql, [(old,) for old in new_to_old.values()])
    _replace_ids(connection, table, "_id", new_to_old)
    _move_sightings(connection, table_ids[table.name], new_to_old)
    for other in tables.tables.values():
        targets = other.plan.owners | other.plan.references
        if pointers := [column for column, target in targets.items() if target == table.name]:
            for pointer in pointers:
                _replace_ids(connection, other, pointer, new_to_old)
            _repoint_sightings(connection, table_ids[other.name], pointers, new_to_old)


def _replace_ids(connection: Connection, table: RecordTable, column: str, new_to_old: dict[int, int]) -> None:
    statement = update(table.sql).where(table.sql.c[column] == bindparam("_new")).values({column: bindparam("_old")})
    connection.execute(statement, [{"_new": new, "_old": old} for new, old in new_to_old.items()])


def _move_sightings(connection: Connection, table_id: int, new_to_old: dict[int, int]) -> None:
    seen = by_index(connection, provenance.sightings)
    is_affected = is_among(connection, seen.c.row_id, [*new_to_old, *new_to_old.values()])
    rows = connection.execute(select(seen).where(seen.c.table_id == table_id, is_affected)).all()
    delete_rows(connection, provenance.sightings, [row[:3] for row in rows])
    moved = [(*row[:2], new_to_old[row.row_id], *row[3:]) for row in rows if row.row_id in new_to_old]
    insert_rows(connection, provenance.sightings, provenance.sightings.c.keys(), moved)


def _repoint_sightings(connection: Connection, table_id: int, pointers: list[str], new_to_old: dict[int, int]) -> None:
    changed = []
    for row in connection.execute(select(provenance.sightings).filter_by(table_id=table_id)):
        says = json.loads(row.says)
        if moved := {key: new_to_old[says[key]] for name in pointers if says.get(key := f"_{name}") in new_to_old}:
            changed.append((compact_json(says | moved), table_id, row.source_id, row.row_id))
    update_rows(connection, provenance.sightings, ["says"], changed)
