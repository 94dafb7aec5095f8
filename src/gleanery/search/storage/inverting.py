"""Texts to a segment: for each term, the entries and the positions at which it occurs."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np

from gleanery.search.analysis import terms_of, words_of
from gleanery.search.storage.packing import Block, Entries, Numbers, Postings

Origin = tuple[int, str, str]

_PASSAGE = re.compile(r".{1,500}[^\s。、]*", re.DOTALL)
_GAP = 0  # the number of no word: a phrase can't reach across it
_BLOCK_SIZE, _TERM_SIZE = 2000, 8  # in positions


def passages_of(text: str) -> list[str]:
    """Short pieces that end between words. A snippet then needs only one or two of them analysed again."""
    return _PASSAGE.findall(text)


class Inverter:
    def __init__(self) -> None:
        self.origins: dict[Origin, int] = {}
        self._entries: list[tuple[int, int, int, int]] = []
        self._stream = array("i")
        numbers = count(_GAP + 1)
        self._numbers = defaultdict[str, dict[str, int]](lambda: defaultdict(numbers.__next__))

    @property
    def size(self) -> int:
        return len(self._stream)

    def add(self, document: int, part: int, origin: Origin, texts: list[str], *, apart: bool = False) -> list[int]:
        """Tells at which word each text starts. With `apart`, no phrase is found across two of them."""
        stream, number_of, start, starts = self._stream, self._numbers[origin[2]].__getitem__, self.size, []
        for text in texts:
            starts.append(len(stream) - start)
            stream.fromlist(list(map(number_of, words_of(text))))
            if apart:
                stream.append(_GAP)
        if self.size > start or not apart:
            stream.append(_GAP)
            self._entries.append(
                (document, part, self.origins.setdefault(origin, len(self.origins)), self.size - start)
            )
        return starts

    def entries(self) -> Entries:
        return Entries(*np.array(self._entries).T)

    def blocks(self) -> Iterator[Block]:
        """In the order of their terms. A frequent term has a block to itself, so that its neighbours read quickly."""
        terms, postings = self._inverted()
        entry_starts, position_starts, entries, counts, positions = postings
        filled = (position_starts + _TERM_SIZE * np.arange(len(position_starts))) // _BLOCK_SIZE
        overflowing = np.flatnonzero(np.diff(filled))
        for first, end in pairwise(sorted({0, len(terms), *overflowing.tolist(), *(overflowing + 1).tolist()})):
            at_entry, at_position = entry_starts[first : end + 1], position_starts[first : end + 1]
            some = slice(at_entry[0], at_entry[-1])
            shares = (entries[some], counts[some], positions[at_position[0] : at_position[-1]])
            yield Block(terms[first:end], Postings(at_entry - at_entry[0], at_position - at_position[0], *shares))

    def _inverted(self) -> tuple[list[str], Postings]:
        terms, ordinals = self._terms()
        # A term and a position in one number, which sorts several times faster than an indirect sort.
        halves = np.empty((self.size, 2), "<i4")
        halves[:, 0] = np.arange(self.size, dtype=np.int32)
        halves[:, 1] = ordinals[np.frombuffer(self._stream, np.intc)]
        halves.view("<i8").sort(axis=0)
        positions, of_term = halves[np.searchsorted(halves.view("<i8")[:, 0], 0) :].T  # the gaps have come first
        lengths = self.entries().lengths
        of_entry = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[positions]
        is_first = np.ones(len(positions), np.bool_)
        is_first[1:] = (of_term[1:] != of_term[:-1]) | (of_entry[1:] != of_entry[:-1])
        firsts = np.arange(len(positions), dtype=np.int32)[is_first]
        position_starts = np.searchsorted(of_term, np.arange(len(terms) + 1, dtype=np.int32)).astype(np.int32)
        entry_starts, counts = np.searchsorted(firsts, position_starts), np.diff(firsts, append=position_starts[-1])
        return terms, Postings(entry_starts, position_starts, of_entry[firsts], counts, positions)

    def _terms(self) -> tuple[list[str], Numbers]:
        """The terms in order, and for each word's number its place among them."""
        numbers = [number for words in self._numbers.values() for number in words.values()]
        of_words = [term for language, words in self._numbers.items() for term in terms_of(words, language)]
        terms = sorted(set(of_words))
        place_of = dict(zip(terms, count()))
        ordinals = np.full(len(numbers) + 1, -1, np.int32)
        ordinals[numbers] = list(map(place_of.__getitem__, of_words))
        return terms, ordinals
