"""What every search needs of all segments. Entries and positions are numbered through them, as if they were one."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, select, union_all

from gleanery.search.storage.packing import Block, Entries, Mask, Numbers, Scores, joined, unpacked
from gleanery.search.storage.tables import PARTS, ranks, segments

_STAMPS = union_all(select(segments.c.stamp), select(ranks.c.stamp).where(ranks.c.stamp.is_not(None)))

# Reading it is most of a search's work, so the last one is kept for as long as its stamps are the database's.
_last: dict[frozenset[int], "Catalogue"] = {}


def catalogue_of(connection: Connection) -> "Catalogue":
    """The connection must see one state of the database."""
    stamps = frozenset(connection.scalars(_STAMPS))
    if (catalogue := _last.get(stamps)) is None:
        page_ranks = connection.scalars(select(ranks.c.ranks).where(ranks.c.ranks.is_not(None))).all()
        catalogue = Catalogue(connection.execute(select(segments).order_by(segments.c.id)).all(), page_ranks)
        _last.clear()
        _last[stamps] = catalogue
    return catalogue


class Catalogue:
    """`documents`, `parts`, `lengths` and `ends` have a place for each entry. Searches share it."""

    def __init__(self, rows: Sequence[Row[Any]], page_ranks: Sequence[bytes]) -> None:
        each = [Entries(*unpacked(row.entries)) for row in rows]
        self.documents = joined(entries.documents for entries in each)
        self.parts = joined(entries.parts for entries in each)
        self.lengths = joined(entries.lengths for entries in each)
        self.ends = np.cumsum(self.lengths)
        self.size = int(self.documents.max(initial=0)) + 1
        """Of an array with a place for each document. Place 0 takes what was struck out."""
        self.bounds: dict[int, list[str]] = {row.id: row.bounds.split("\n") if row.bounds else [] for row in rows}
        firsts = accumulate((len(entries.documents) for entries in each), initial=0)
        self.firsts = {
            row.id: (first, int(self.ends[first] - self.lengths[first]))
            for row, first in zip(rows, firsts, strict=False)
        }
        """Each segment's first entry and first position."""
        self._origins = [origin for row in rows for origin in row.origins]
        offsets = accumulate((len(row.origins) for row in rows), initial=0)
        self._origin_of = [(entries.origins, at) for entries, at in zip(each, offsets, strict=False)]
        self._page_ranks = page_ranks
        self.large_blocks: dict[int, Block] = {}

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
            return self.everything
        return self.mask_of(self.documents[np.concatenate([wanted[at:][origins] for origins, at in self._origin_of])])

    def entries_at(self, positions: Numbers) -> Numbers:
        return np.searchsorted(self.ends, positions, side="right")

    @cached_property
    def page_ranks(self) -> Scores:
        """A page that has none yet counts as average."""
        result = np.ones(self.size)
        for data in self._page_ranks:
            documents, hundredths = unpacked(data)
            is_indexed = documents < self.size
            result[documents[is_indexed]] = hundredths[is_indexed] / 100
        return result
