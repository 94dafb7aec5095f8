"""Looks terms up in the blocks of all segments."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, event, select

from gleanery.search.storage.catalogue import catalogue_of
from gleanery.search.storage.packing import Block, Numbers, Postings, unpacked_block
from gleanery.search.storage.tables import BLOCKS_IN_A_SEGMENT, blocks

_BLOCK_BATCH_SIZE = 5000
_MANY_POSITIONS, _MAX_KEPT = 20_000, 200
_BEFORE_A_STATEMENT = "before_cursor_execute"
_AFTER_ALL = "\U0010ffff"


class Lookup(NamedTuple):
    """The terms that begin with `start`. `accepts` is given a term's stem, language and word."""

    start: str
    accepts: Callable[[str, str, str], bool] | None = None


class Run(NamedTuple):
    """Occurrences in one segment, of one term or of several neighbours. `word` is that of a single term."""

    word: str | None
    first_entry: int
    entries: Numbers
    counts: Numbers
    first_position: int
    positions: Numbers


class Index:
    """It needs a connection that sees one state of the database for as long as it is used."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        if connection.dialect.name == "postgresql" and not event.contains(connection, _BEFORE_A_STATEMENT, _in_binary):
            event.listen(connection, _BEFORE_A_STATEMENT, _in_binary)
        self.catalogue = catalogue_of(connection)

    def runs(self, lookups: Iterable[Lookup]) -> Iterator[Run]:
        """The lookups must not share a term."""
        by_block: dict[int, list[Lookup]] = {}
        for lookup in lookups:
            for segment, bounds in self.catalogue.bounds.items():
                first, end = _range_of(lookup.start, bounds)
                for number in range(first // 2, (end + 1) // 2):
                    by_block.setdefault(segment * BLOCKS_IN_A_SEGMENT + number, []).append(lookup)
        for id, (terms, postings) in sorted(self._blocks(by_block).items()):
            yield from self._runs_in(id, terms, postings, by_block[id])

    def _blocks(self, ids: Collection[int]) -> dict[int, Block]:
        """The large ones are kept. They are those of the commonest words, which are also asked for most."""
        kept = self.catalogue.large_blocks
        found = {id: kept[id] for id in ids if id in kept}
        missing = [id for id in ids if id not in found]
        for start in range(0, len(missing), _BLOCK_BATCH_SIZE):
            query = select(blocks).where(blocks.c.id.in_(missing[start : start + _BLOCK_BATCH_SIZE]))
            for id, frame in self._connection.execute(query).all():
                found[id] = block = unpacked_block(frame)
                if len(block.postings.positions) > _MANY_POSITIONS and len(kept) < _MAX_KEPT:
                    kept[id] = block
        return found

    def _runs_in(self, block: int, terms: list[str], postings: Postings, lookups: list[Lookup]) -> Iterator[Run]:
        first_entry, first_position = self.catalogue.firsts[block // BLOCKS_IN_A_SEGMENT]
        for start, accepts in lookups:
            first, end = _range_of(start, terms)
            if accepts:
                spans = [(at, at + 1) for at in range(first, end) if accepts(*terms[at].split(" "))]
            else:
                spans = [(first, end)] if first < end else []
            for first, end in spans:
                some = slice(postings.entry_starts[first], postings.entry_starts[end])
                positions = postings.positions[postings.position_starts[first] : postings.position_starts[end]]
                word = terms[first].rpartition(" ")[2] if end == first + 1 else None
                in_order = positions if word else np.sort(positions)
                yield Run(word, first_entry, postings.entries[some], postings.counts[some], first_position, in_order)


def _in_binary(_: Connection, cursor: Any, *statement: object) -> None:
    """By default PostgreSQL sends bytes as hexadecimal text, which takes longer than all the rest of a search."""
    from psycopg.pq import Format

    cursor.format = Format.BINARY


def _range_of(start: str, terms: list[str]) -> tuple[int, int]:
    return bisect_left(terms, start), bisect_left(terms, start + _AFTER_ALL)
