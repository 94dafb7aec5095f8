"""The history of records: each as it was last noted, and every change."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, select, tuple_

from gleanery.store.db.bulk import insert_named, is_among, upsert
from gleanery.store.db.tables import changes, noted, sites
from gleanery.store.history.snapshots import Location, Snapshot, save_snapshots, snapshots_at
from gleanery.store.records import provenance
from gleanery.values import json
from gleanery.values.json import without_decimals

Kind = Literal["new", "changed", "moved", "gone"]

_LONG_VALUE = 200  # characters of JSON
_CHANGE_BATCH_SIZE = 500


class Difference(NamedTuple):
    field: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Change:
    """`number` counts a site's changes. `data` is the record after the change, or before it if it is gone."""

    site: str
    number: int
    at: datetime
    kind: Kind
    record_id: int
    url: str
    fields: list[Difference]
    data: dict[str, Any]

    def as_dict(self, *, exact: bool = False) -> dict[str, Any]:
        """Give the JSON form, for `json.dumps`. With `exact`, amounts stay `Decimal`s."""
        form = vars(self) | {"at": self.at.isoformat("T", "seconds"), "fields": [f._asdict() for f in self.fields]}
        return form if exact else dict(without_decimals(form))


def noted_among(connection: Connection, schema: str, ids: Collection[int] | Select[Any]) -> dict[int, Snapshot]:
    column = noted.c.record_id
    is_wanted = column.in_(ids) if isinstance(ids, Select) else is_among(connection, column, ids)
    query = select(noted.c.site_id, noted.c.pack, noted.c.position).where(noted.c.schema_name == schema, is_wanted)
    locations = [Location(*row) for row in connection.execute(query.order_by(column))]
    found = snapshots_at(connection, locations)
    return {found[location].record_id: found[location] for location in locations}


def note(
    connection: Connection,
    site_id: int,
    schema: str,
    records: Sequence[Snapshot],
    found: Sequence[tuple[Kind, Snapshot, list[Difference]]],
    at: datetime,
) -> None:
    """Note the records as they now are, and add the changes that were found. A record that both have is stored once."""
    if not (locations := save_snapshots(connection, site_id, [*records, *(record for _, record, _ in found)])):
        return
    notes = [{"schema_name": schema, "record_id": each.record_id, **locations[each]._asdict()} for each in records]
    upsert(connection, noted, notes)
    rows = [
        {"number": number, "at": at, "kind": kind, "fields": json.dumps(fields), **locations[record]._asdict()}
        | {"record_id": record.record_id, "url": record.url, "data": _outline(record.data)}
        for number, (kind, record, fields) in enumerate(found, last_change(connection, site_id) + 1)
    ]
    insert_named(connection, changes, rows)


def _outline(data: str) -> str:
    """Return the record's JSON with "…" for each long value."""
    values = json.loads(data) if len(data) > _LONG_VALUE else {}
    long = [name for name, value in values.items() if value and len(json.dumps(value)) > _LONG_VALUE]
    return json.dumps(values | dict.fromkeys(long, "…")) if long else data


def forget_noted(connection: Connection, schema: str, ids: Select[Any]) -> None:
    connection.execute(delete(noted).where(noted.c.schema_name == schema, noted.c.record_id.in_(ids)))


def forget_site(connection: Connection, site_id: int) -> None:
    connection.execute(delete(noted).where(noted.c.site_id == site_id))


def last_change(connection: Connection, site_id: int) -> int:
    return connection.scalar(select(func.max(changes.c.number)).where(changes.c.site_id == site_id)) or 0


def count_changes(connection: Connection, site_id: int, since: datetime) -> dict[str, int]:
    query = select(changes.c.kind, func.count()).where(changes.c.site_id == site_id, changes.c.at >= since)
    return dict(connection.execute(query.group_by(changes.c.kind).order_by(changes.c.kind.desc())).all())


def read_changes(
    connection: Connection, site: str | None = None, since: datetime | None = None, after: int = 0
) -> Iterator[Change]:
    """The oldest first. `after` is the number of a change."""
    query = select(sites.c.name, changes).join(sites).where(changes.c.number > after)
    query = query.where(sites.c.name == site) if site else query
    query = query.where(changes.c.at >= since) if since else query
    rows = connection.execute(query.order_by(changes.c.at, changes.c.site_id, changes.c.number))
    for some in rows.partitions(_CHANGE_BATCH_SIZE):
        yield from _changes_in(connection, some)


def _changes_in(connection: Connection, rows: Sequence[Row[Any]]) -> list[Change]:
    locations = [Location(row.site_id, row.pack, row.position) for row in rows]
    records = snapshots_at(connection, locations)
    return [
        Change(
            site=row.name,
            number=row.number,
            at=row.at,
            kind=row.kind,
            record_id=row.record_id,
            url=row.url,
            fields=[Difference(*each) for each in json.loads(row.fields)],
            data=json.loads(records[location].data),
        )
        for row, location in zip(rows, locations, strict=True)
    ]


def sites_with(connection: Connection, schema: str) -> dict[str, int]:
    """The ids of the sites whose pages have given records of the schema, by name."""
    giving = select(provenance.sources.c.site).filter_by(schema_name=schema).distinct()
    return dict(connection.execute(select(sites.c.name, sites.c.id).where(sites.c.name.in_(giving))).all())


def latest_changes(
    connection: Connection,
    schema: str,
    *,
    site: str | None = None,
    record_id: int | None = None,
    kind: Kind | None = None,
    since: datetime | None = None,
    offset: int = 0,
    limit: int,
) -> tuple[int, list[Change]]:
    """How many there are, and some of them."""
    site_ids = [id for name, id in sites_with(connection, schema).items() if site in (None, name)]
    wanted: list[ColumnElement[bool]] = [changes.c.site_id.in_(site_ids)]
    wanted += [changes.c.record_id == record_id] if record_id is not None else []
    wanted += [changes.c.kind == kind] if kind else []
    wanted += [changes.c.at >= since] if since else []
    total = connection.scalar(select(func.count()).select_from(changes).where(*wanted)) or 0
    newest = changes.c.at.desc(), changes.c.site_id, changes.c.number.desc()
    key = changes.c.site_id, changes.c.number
    some = select(*key).where(*wanted).order_by(*newest).offset(offset).limit(limit).correlate(None)
    query = select(sites.c.name, changes).join(sites).where(tuple_(*key).in_(some)).order_by(*newest)
    return total, _changes_in(connection, connection.execute(query).all())
