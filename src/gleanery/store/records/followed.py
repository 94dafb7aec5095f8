"""Keeps each followed page's record, for the rows that link to the page later."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, select

from gleanery.recipe import Record
from gleanery.store.db.bulk import delete_rows, is_among, upsert
from gleanery.store.db.compression import compressed, decompressed
from gleanery.store.records.cells import storable
from gleanery.store.records.provenance import followed_records
from gleanery.values import json
from gleanery.values.dates.counted import Counted, counted


def save_followed(connection: Connection, schema_name: str, by_source: Mapping[int, Record | None]) -> None:
    rows = [
        {"schema_name": schema_name, "source_id": source, "body": _packed(record)}
        for source, record in by_source.items()
        if record
    ]
    upsert(connection, followed_records, rows)
    delete_rows(connection, followed_records, [(schema_name, source) for source in by_source if not by_source[source]])


def load_followed(connection: Connection, schema_name: str, sources: Collection[int]) -> dict[int, Record]:
    if not sources:
        return {}
    kept = followed_records.c
    query = select(kept.source_id, kept.body).filter_by(schema_name=schema_name)
    rows = connection.execute(query.where(is_among(connection, kept.source_id, sources)))
    return {source: _unpacked(body) for source, body in rows}


def forget_followed(connection: Connection, schema_name: str) -> None:
    """The records are named and typed by the schema that they were read with."""
    connection.execute(delete(followed_records).filter_by(schema_name=schema_name))


def _packed(record: Record) -> bytes:
    slacks = {name: value.slack for name, value in record.data.items() if isinstance(value, Counted)}
    return compressed(storable(json.dumps({"data": record.data, "text": record.text, "counted": slacks})).encode())


def _unpacked(body: bytes) -> Record:
    said = json.loads(decompressed(body).decode())
    dates = {name: counted(said["data"][name], slack) for name, slack in said.get("counted", {}).items()}
    return Record(None, said["data"] | dates, said["text"])
