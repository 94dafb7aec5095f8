"""The segments, read as one. Entries and positions are numbered through all of them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from gleanery.search.packing import Entries, Mask, Numbers, Postings, Scores, joined, unpacked
from gleanery.search.tables import BLOCKS_IN_A_SEGMENT, PARTS, blocks, ranks, segments

_BLOCKS_AT_ONCE = 5000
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
        rows = connection.execute(select(segments).order_by(segments.c.id)).all()
        each = [Entries(*unpacked(row.entries)) for row in rows]
        self._bounds: dict[int, list[str]] = {row.id: row.bounds.split("\n") if row.bounds else [] for row in rows}
        self._origins = [origin for row in rows for origin in row.origins]
        offsets = accumulate((len(row.origins) for row in rows), initial=0)
        self._origin_of = [(entries.origins, at) for entries, at in zip(each, offsets, strict=False)]
        self.documents = joined(entries.documents for entries in each)
        self.parts = joined(entries.parts for entries in each)
        self.lengths = joined(entries.lengths for entries in each)
        self.ends = np.cumsum(self.lengths)
        firsts = accumulate((len(entries.documents) for entries in each), initial=0)
        self._firsts = {
            row.id: (first, int(self.ends[first] - self.lengths[first]))
            for row, first in zip(rows, firsts, strict=False)
        }
        self.size = int(self.documents.max(initial=0)) + 1
        """Of an array with a place for each document. Place 0 takes what was struck out."""

    @cached_property
    def languages(self) -> list[str]:
        """The most widespread first."""
        return [language for language, _ in Counter(origin[2] for origin in self._origins).most_common()]

    @cached_property
    def everything(self) -> Mask:
        return self.mask_of(self.documents)

    @cached_property
    def mean_lengths(self) -> Scores:
        """Of each part."""
        parts = np.where(self.documents > 0, self.parts, len(PARTS))
        totals, counts = (np.bincount(parts, weights, len(PARTS)) for weights in (self.lengths, None))
        return totals / np.maximum(counts, 1)

    def mask_of(self, documents: Numbers) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[documents] = True
        mask[0] = False
        return mask

    def documents_from(self, is_wanted: Callable[[int, str, str], bool]) -> Mask:
        """By their site's id, their host and their language."""
        wanted = np.array([is_wanted(*origin) for origin in self._origins], np.bool_)
        if wanted.all():
            return self.everything.copy()
        return self.mask_of(self.documents[np.concatenate([wanted[at:][origins] for origins, at in self._origin_of])])

    def entries_at(self, positions: Numbers) -> Numbers:
        return np.searchsorted(self.ends, positions, side="right")

    def page_ranks(self) -> Scores:
        """A page that has none yet counts as average."""
        result = np.ones(self.size)
        for data in self._connection.scalars(select(ranks.c.ranks).where(ranks.c.ranks.is_not(None))):
            documents, hundredths = unpacked(data)
            is_indexed = documents < self.size
            result[documents[is_indexed]] = hundredths[is_indexed] / 100
        return result

    def runs(self, lookups: Iterable[Lookup]) -> Iterator[Run]:
        """The lookups must not share a term."""
        by_block: dict[int, list[Lookup]] = {}
        for lookup in lookups:
            for segment, bounds in self._bounds.items():
                first, end = _range_of(lookup.start, bounds)
                for number in range(first // 2, (end + 1) // 2):
                    by_block.setdefault(segment * BLOCKS_IN_A_SEGMENT + number, []).append(lookup)
        ids = sorted(by_block)
        for start in range(0, len(ids), _BLOCKS_AT_ONCE):
            query = select(blocks).where(blocks.c.id.in_(ids[start : start + _BLOCKS_AT_ONCE])).order_by(blocks.c.id)
            for id, terms, postings in self._connection.execute(query).all():
                yield from self._runs_in(id, terms.split("\n"), Postings(*unpacked(postings)), by_block[id])

    def _runs_in(self, block: int, terms: list[str], postings: Postings, lookups: list[Lookup]) -> Iterator[Run]:
        first_entry, first_position = self._firsts[block // BLOCKS_IN_A_SEGMENT]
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


def _range_of(start: str, terms: list[str]) -> tuple[int, int]:
    return bisect_left(terms, start), bisect_left(terms, start + _AFTER_ALL)
