"""Keeps the segments in step with the documents. A segment is never edited, but for striking out entries."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, insert, select, update

from gleanery.page.urls import host_of
from gleanery.search.storage.inverting import Inverter, passages_of
from gleanery.search.storage.packing import Entries, packed, packed_block, unpacked
from gleanery.search.storage.tables import (
    BLOCKS_IN_A_SEGMENT,
    IS_PENDING,
    LINK_TEXT,
    PARTS,
    TEXT,
    TITLE,
    blocks,
    documents,
    new_stamp,
    segments,
)
from gleanery.store.db.bulk import is_among
from gleanery.store.db.compression import decompressed
from gleanery.store.db.locks import advisory_lock

MAX_WORDS = 1_000_000
"""In a segment. It bounds the memory that indexing takes."""

_SMALL_SIZES = (8_000, 64_000, 512_000)
_DOCUMENT_BATCH_SIZE = 200


class Tidiness(NamedTuple):
    least_in_use: float
    """Of a segment's words."""
    most_of_a_size: int


AT_REST = Tidiness(0.5, 7)
IN_A_CRAWL = Tidiness(0.05, 30)
"""A crawl is about to replace more pages and to add more segments, so most of what it tidied would be indexed again."""


def index_pending(connection: Connection) -> int:
    """Write one segment, and tell how many documents went into it. Call it until that is none."""
    advisory_lock(connection, "index")
    inverter, pending, passages = Inverter(), dict[int, int](), []
    for document in _pending(connection):
        pending[document.id] = document.pending
        origin = (document.site_id, host_of(document.url), document.language)
        if document.dropped_at is None and document.pending & 1 << TITLE:
            inverter.add(document.id, TITLE, origin, [document.title])
        if document.dropped_at is None and document.pending & 1 << TEXT:
            texts = passages_of(decompressed(document.text).decode())
            words = inverter.add(document.id, TEXT, origin, texts)
            starts = packed((np.array([0, *accumulate(map(len, texts))]), np.array(words)))
            passages.append({"document": document.id, "passages": starts})
        if document.dropped_at is None and document.pending & 1 << LINK_TEXT:
            inverter.add(document.id, LINK_TEXT, origin, document.link_text.splitlines(), apart=True)
        if inverter.size >= MAX_WORDS:
            break
    if not pending:
        return 0
    _strike_out(connection, pending)
    if inverter.size:
        _save(connection, inverter)
    if passages:
        connection.execute(update(documents).where(documents.c.id == bindparam("document")).values(pending=0), passages)
    still_pending = update(documents).where(is_among(connection, documents.c.id, pending), documents.c.pending > 0)
    connection.execute(still_pending.values(pending=0))
    return len(pending)


def tidy(connection: Connection, wanted: Tidiness = AT_REST) -> None:
    """Index all that is pending. Then index anew the segments that are mostly struck out, or small and too many."""
    while True:
        while index_pending(connection):
            pass
        if not (untidy := _untidy(connection, wanted)):
            return
        for segment, entries in _entries_of(connection, segments.c.id.in_(untidy)).items():
            for part in PARTS:
                its = is_among(connection, documents.c.id, entries.documents[entries.parts == part].tolist())
                connection.execute(update(documents).where(its).values(pending=documents.c.pending.op("|")(1 << part)))
            first = segment * BLOCKS_IN_A_SEGMENT
            connection.execute(delete(blocks).where(blocks.c.id.between(first, first + BLOCKS_IN_A_SEGMENT - 1)))
            connection.execute(delete(segments).where(segments.c.id == segment))


def _untidy(connection: Connection, wanted: Tidiness) -> list[int]:
    by_size = defaultdict[int, list[int]](list)
    sizes = connection.execute(select(segments.c.id, segments.c.words, segments.c.words_in_use)).all()
    for segment, words, in_use in sizes:
        if in_use < wanted.least_in_use * words:
            return [segment]
        if size := next((size for size in _SMALL_SIZES if in_use < size), None):
            by_size[size].append(segment)
    return next((alike for alike in by_size.values() if len(alike) > wanted.most_of_a_size), [])


def _pending(connection: Connection) -> Iterator[Row[Any]]:
    query = select(documents).where(IS_PENDING).order_by(documents.c.id).limit(_DOCUMENT_BATCH_SIZE)
    rows: Sequence[Row[Any]] = connection.execute(query).all()
    while rows:
        yield from rows
        rows = connection.execute(query.where(documents.c.id > rows[-1].id)).all()


def _entries_of(connection: Connection, chosen: ColumnElement[bool]) -> dict[int, Entries]:
    rows = connection.execute(select(segments.c.id, segments.c.entries).where(chosen))
    return {segment: Entries(*unpacked(entries)) for segment, entries in rows}


def _strike_out(connection: Connection, pending: Mapping[int, int]) -> None:
    bits = np.zeros(max(pending) + 2, np.uint8)
    bits[list(pending)] = list(pending.values())
    may_hold_them = (segments.c.first_document <= max(pending)) & (segments.c.last_document >= min(pending))
    for segment, entries in _entries_of(connection, may_hold_them).items():
        is_replaced = bits.take(entries.documents, mode="clip") >> entries.parts & 1
        if is_replaced.any():
            kept = entries._replace(documents=np.where(is_replaced, 0, entries.documents))
            connection.execute(update(segments).where(segments.c.id == segment).values(_with_entries(kept)))


def _with_entries(entries: Entries) -> dict[str, Any]:
    in_use = int(entries.lengths[entries.documents > 0].sum())
    return {"stamp": new_stamp(), "entries": packed(entries), "words_in_use": in_use}


def _save(connection: Connection, inverter: Inverter) -> None:
    made = list(inverter.blocks())
    bounds = "\n".join(term for block in made for term in (block.terms[0], block.terms[-1]))
    entries = inverter.entries()
    statement = insert(segments).values(
        first_document=int(entries.documents[0]),
        last_document=int(entries.documents[-1]),
        words=inverter.size,
        origins=list(inverter.origins),
        bounds=bounds,
        **_with_entries(entries),
    )
    first = connection.execute(statement.returning(segments.c.id)).scalar_one() * BLOCKS_IN_A_SEGMENT
    rows = [{"id": id, "postings": packed_block(block)} for id, block in enumerate(made, first)]
    if rows:
        connection.execute(insert(blocks), rows)
