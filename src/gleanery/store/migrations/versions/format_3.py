"""Store each thing once.

What is written here is read by `store.history.snapshots`, `store.records.row_values` and `search.storage.packing`.
It shares no code with them, so that it stays right when they change.
"""

import json
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op
from zstandard import ZstdCompressor

from gleanery.store.records.ddl import drop_columns
from gleanery.values import json as exact_json

revision = "3"
down_revision = "2"

Rows = Sequence[sa.Row[*tuple[Any, ...]]]

_ROW_BATCH_SIZE = 200
_LONG_VALUE = 200  # characters of JSON
_DROPPED = {"gleanery_contents": ["main_text"], "gleanery_noted": ["url", "data"], "gleanery_blocks": ["terms"]}


def upgrade() -> None:
    op.create_table(
        "gleanery_snapshots",
        sa.Column("site_id", sa.Integer(), sa.ForeignKey("gleanery_sites.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("pack", sa.Integer(), primary_key=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
    )
    for table in ("gleanery_changes", "gleanery_noted"):
        op.add_column(table, sa.Column("pack", sa.Integer()))
        op.add_column(table, sa.Column("position", sa.Integer()))
    for site_id in _run("SELECT id FROM gleanery_sites").scalars().all():
        _pack_changes(site_id)
        _pack_other_notes(site_id)
    names = set(sa.inspect(op.get_bind()).get_table_names())
    for table_id, name in _run("SELECT id, name FROM gleanery_tables").all():
        if name in names:
            _shorten_sightings(table_id, name)
    _compress_blocks()
    drop_columns(op.get_bind(), _DROPPED)


def _run(statement: str, values: Any = None) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _run_for_each(statement: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        _run(statement, rows)


def _batches(query: str, order: str, **values: Any) -> Iterator[Rows]:
    """`order` lists the first columns of the query, which are numbers and tell its rows apart."""
    last = {f"last_{at}": -1 for at in range(order.count(",") + 1)}
    query += f" AND ({order}) > ({', '.join(f':{name}' for name in last)}) ORDER BY {order} LIMIT {_ROW_BATCH_SIZE}"
    while rows := _run(query, values | last).all():
        yield rows
        last = dict(zip(last, rows[-1], strict=False))


def _compressed(data: bytes) -> bytes:
    return ZstdCompressor(level=5, write_checksum=True).compress(data)


def _save_pack(site_id: int, rows: Rows) -> list[dict[str, Any]]:
    """Return where each row's record now is."""
    last = _run("SELECT max(pack) FROM gleanery_snapshots WHERE site_id = :site", {"site": site_id}).scalar()
    records = json.dumps([[row.record_id, row.url, row.data] for row in rows], ensure_ascii=False)
    pack = {"site": site_id, "pack": (last or 0) + 1}
    _run("INSERT INTO gleanery_snapshots VALUES (:site, :pack, :body)", pack | {"body": _compressed(records.encode())})
    return [pack | {"position": position} for position in range(len(rows))]


def _pack_changes(site_id: int) -> None:
    """A note of the very record that a change has shares its place."""
    schemas = _run("SELECT DISTINCT schema_name FROM gleanery_noted WHERE site_id = :site", {"site": site_id}).all()
    query = "SELECT number, record_id, url, data FROM gleanery_changes WHERE site_id = :site"
    for rows in _batches(query, "number", site=site_id):
        placed = [place | row._asdict() for row, place in zip(rows, _save_pack(site_id, rows), strict=True)]
        _run_for_each(
            "UPDATE gleanery_noted SET pack = :pack, position = :position WHERE schema_name = :schema "
            "AND record_id = :record_id AND site_id = :site AND url = :url AND data = :data",
            [row | {"schema": schema} for (schema,) in schemas for row in placed],
        )
        _run_for_each(
            "UPDATE gleanery_changes SET pack = :pack, position = :position, data = :data "
            "WHERE site_id = :site AND number = :number",
            [row | {"data": _outline(row["data"])} for row in placed],
        )


def _outline(data: str) -> str:
    with suppress(ValueError, AttributeError):  # a damaged one stays as it is
        values = exact_json.loads(data)
        if long := [name for name, value in values.items() if len(exact_json.dumps(value)) > _LONG_VALUE]:
            return exact_json.dumps(values | dict.fromkeys(long, "…"))
    return data


def _pack_other_notes(site_id: int) -> None:
    left = "FROM gleanery_noted WHERE site_id = :site AND pack IS NULL"
    for schema in _run(f"SELECT DISTINCT schema_name {left}", {"site": site_id}).scalars().all():
        query = f"SELECT record_id, url, data {left} AND schema_name = :schema"
        for rows in _batches(query, "record_id", site=site_id, schema=schema):
            places = zip(rows, _save_pack(site_id, rows), strict=True)
            _run_for_each(
                "UPDATE gleanery_noted SET pack = :pack, position = :position "
                "WHERE schema_name = :schema AND record_id = :record_id",
                [place | {"schema": schema, "record_id": row.record_id} for row, place in places],
            )


def _shorten_sightings(table_id: int, name: str) -> None:
    """Leave out each text that a deciding sighting and its row have alike."""
    columns = sa.inspect(op.get_bind()).get_columns(name)
    texts = {column["name"] for column in columns if isinstance(column["type"], sa.Text)}
    if "_text" not in texts:
        return
    table = sa.table(name, *map(sa.column, ("_id", *texts)))
    # A gone row may be deleted, while what a followed page said of it stays.
    is_current = [sa.column(column["name"]).is_(None) for column in columns if column["name"] == "_gone_at"]
    query = "SELECT source_id, row_id, says FROM gleanery_sightings WHERE table_id = :table AND decides"
    for sightings in _batches(query, "source_id, row_id", table=table_id):
        theirs = sa.select(table).where(table.c["_id"].in_([sighting.row_id for sighting in sightings]), *is_current)
        rows = {row["_id"]: dict(row) for row in op.get_bind().execute(theirs).mappings()}
        _run_for_each(
            "UPDATE gleanery_sightings SET says = :says "
            "WHERE table_id = :table AND source_id = :source AND row_id = :row",
            [
                {"table": table_id, "source": source_id, "row": row_id, "says": _shortened(says, rows[row_id])}
                for source_id, row_id, says in sightings
                if row_id in rows
            ],
        )


def _shortened(stored: str, row: dict[str, Any]) -> str:
    with suppress(ValueError, AttributeError):  # a damaged one stays as it is
        says, shown = json.loads(stored), json.loads(row["_text"] or "{}")
        alike = [name for name, cell in row.items() if cell and says.get(name) == [shown.get(name), None, cell]]
        return json.dumps(says | {name: [] for name in alike}, ensure_ascii=False, separators=(",", ":"))
    return stored


def _compress_blocks() -> None:
    for rows in _batches("SELECT id, terms, postings FROM gleanery_blocks WHERE true", "id"):
        converted = []
        for block, terms, postings in rows:
            with suppress(ValueError, TypeError, struct.error):  # a damaged one stays as it is
                start = struct.pack("<II", 1, len(terms.encode())) + terms.encode()
                converted.append({"id": block, "postings": _compressed(start + _as_steps(postings))})
        _run_for_each("UPDATE gleanery_blocks SET postings = :postings WHERE id = :id", converted)


def _as_steps(postings: bytes) -> bytes:
    pieces, at = [], 0
    while at < len(postings):
        width, count = struct.unpack_from("<II", postings, at)
        numbers = np.frombuffer(postings, f"<u{width}", count, at + 8)
        steps = np.diff(numbers, prepend=numbers.dtype.type(0)).astype(numbers.dtype)
        pieces += [postings[at : at + 8], steps.view(np.uint8).reshape(count, width).T.tobytes()]
        at += 8 + width * count + -(width * count) % 8
    return b"".join(pieces)
