"""A page's score is a sum: BM25 of its title, text and link text, the nearness of the words, and its PageRank."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gleanery.search.matches import Counts, Matches
from gleanery.search.storage.catalogue import Catalogue
from gleanery.search.storage.packing import Numbers, Scores
from gleanery.search.storage.tables import PARTS

SHARES = ("title", "text", "link_text", "nearness", "page_rank")

_NEAR = 8  # words
_BEST = 300  # pages; only these are looked at for nearness


@dataclass(frozen=True)
class Weights:
    """From `benchmarks/search_ranking.py --tune`, but for two that it fits too closely to one manual.

    A word in a title must count for more than the same word in a text, and a long text must not come free.
    """

    title: float = 1.5
    link_text: float = 0.7
    nearness: float = 1.0
    page_rank: float = 0.3
    as_typed: float = 0.7
    """The share of a word's score that its other forms don't earn."""
    saturation: float = 1.2
    """BM25's k1."""
    length: float = 0.75
    """BM25's b, for the title and the link text."""
    text_length: float = 0.3


class Ranking:
    """`shares` has a row for each of SHARES, and a column for each of the documents, which are in the order of ids."""

    def __init__(self, catalogue: Catalogue, documents: Numbers, matches: list[Matches], weights: Weights) -> None:
        self._catalogue, self._weights, self.documents = catalogue, weights, documents
        self._pages = int(np.count_nonzero(catalogue.everything))
        self._column_of = np.full(catalogue.size, -1)
        self._column_of[documents] = np.arange(len(documents))
        self._part_weights = np.array([weights.title, 1, weights.link_text])
        self.shares = np.zeros((len(SHARES), len(documents)))
        for found in matches:
            rarity = self._rarity(found)
            self._add_bm25(found.in_any_form, rarity * (1 - weights.as_typed if found.as_typed else 1))
            if found.as_typed:
                self._add_bm25(found.as_typed, rarity * weights.as_typed)
        ranks = catalogue.page_ranks[documents]
        # It saturates, and grows with what the words can earn: the home page must not win on a common word.
        scale = sum(map(self._rarity, matches)) or 1
        self.shares[SHARES.index("page_rank")] = weights.page_rank * scale * ranks / (ranks + 1)
        if len(matches) > 1:
            self._add_nearness(matches)

    def best(self, count: int) -> Numbers:
        """Columns, best first. Of equals, the first to be indexed."""
        scores = self.shares.sum(axis=0)
        least = np.partition(scores, -count)[-count] if count < len(scores) else 0
        columns = np.flatnonzero(scores >= least)
        return columns[np.argsort(-scores[columns], kind="stable")[:count]]

    def _rarity(self, found: Matches) -> float:
        having = np.count_nonzero(found.documents)
        return float(np.log(1 + (self._pages - having + 0.5) / (having + 0.5)))

    def _add_bm25(self, found: Counts, weight: float) -> None:
        columns = self._column_of[self._catalogue.documents[found.entries]]
        wanted = np.flatnonzero(columns >= 0)
        entries, width = found.entries[wanted], len(self.documents)
        scores = weight * self._saturated(entries, found.counts[wanted])
        self.shares.reshape(-1)[self._catalogue.parts[entries] * width + columns[wanted]] += scores

    def _saturated(self, entries: Numbers, counts: Numbers | Scores) -> Scores:
        catalogue, weights = self._catalogue, self._weights
        parts, k1 = catalogue.parts[entries], weights.saturation
        b = np.array([weights.length, weights.text_length, weights.length])
        per_word = k1 * b / np.maximum(catalogue.mean_lengths[: len(PARTS)], 1)
        damping = (k1 * (1 - b))[parts] + per_word[parts] * catalogue.lengths[entries]
        scores: Scores = ((k1 + 1) * self._part_weights)[parts] * counts / (counts + damping)
        return scores

    def _add_nearness(self, matches: list[Matches]) -> None:
        """Two neighbours in the query count like a further word where they are near each other in the page."""
        catalogue = self._catalogue
        entries = np.flatnonzero(catalogue.mask_of(self.documents[self.best(_BEST)])[catalogue.documents])
        columns, ends = self._column_of[catalogue.documents[entries]], catalogue.ends[entries]
        placed = [(found, found.positions_in(catalogue, entries)) for found in matches]
        for (first, firsts), (second, seconds) in pairwise(placed):
            closeness = _closeness(firsts, first.width, seconds, ends, 0)
            closeness += _closeness(seconds, second.width, firsts, ends, 1)
            scores = self._saturated(entries, closeness) * min(self._rarity(first), self._rarity(second))
            np.add.at(self.shares[SHARES.index("nearness")], columns, self._weights.nearness * scores)


def _closeness(earlier: Numbers, width: int, later: Numbers, ends: Numbers, penalty: int) -> Scores:
    """For each of the entries that end at `ends`, the sum of 1 / distance² over the pairs in it."""
    at = np.searchsorted(later, earlier + width)
    earlier, following = earlier[at < len(later)], later[at[at < len(later)]]
    distances, entries = following - earlier - width + 1 + penalty, np.searchsorted(ends, earlier, "right")
    is_near = (distances <= _NEAR) & (following < ends[entries])
    return np.bincount(entries[is_near], 1 / distances[is_near] ** 2, len(ends)).astype(float)
