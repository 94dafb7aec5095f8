"""The history of one schema's records, the newest first and a few at a time."""

from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from gleanery.store.history import Change, Difference, Kind
from gleanery.store.records import ledger
from gleanery.store.tables import changes, sites
from gleanery.values import json


def sites_with(connection: Connection, schema: str) -> dict[str, int]:
    """The ids of the sites whose pages have given records of the schema, by name."""
    giving = select(ledger.sources.c.site).filter_by(schema_name=schema).distinct()
    return dict(connection.execute(select(sites.c.name, sites.c.id).where(sites.c.name.in_(giving))).all())


def latest_changes(
    connection: Connection,
    schema: str,
    *,
    site: str | None,
    record_id: int | None,
    kind: Kind | None,
    offset: int,
    limit: int,
) -> tuple[int, list[Change]]:
    """How many there are, and some of them."""
    site_ids = [id for name, id in sites_with(connection, schema).items() if site in (None, name)]
    wanted: list[ColumnElement[bool]] = [changes.c.site_id.in_(site_ids)]
    wanted += [changes.c.record_id == record_id] if record_id is not None else []
    wanted += [changes.c.kind == kind] if kind else []
    total = connection.scalar(select(func.count()).select_from(changes).where(*wanted)) or 0
    newest = changes.c.at.desc(), changes.c.site_id, changes.c.number.desc()
    key = changes.c.site_id, changes.c.number
    some = select(*key).where(*wanted).order_by(*newest).offset(offset).limit(limit).correlate(None)
    query = select(sites.c.name, changes).join(sites).where(tuple_(*key).in_(some)).order_by(*newest)
    return total, [
        Change(
            site=row.name,
            number=row.number,
            at=row.at,
            kind=row.kind,
            record_id=row.record_id,
            url=row.url,
            fields=[Difference(*each) for each in json.loads(row.fields)],
            data=json.loads(row.data),
        )
        for row in connection.execute(query)
    ]
