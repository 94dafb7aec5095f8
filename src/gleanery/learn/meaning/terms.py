"""Finds any of many terms in a text. One regular expression for them all takes longer to compile than to use."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import add

from gleanery.learn.meaning.words import UNSPACED, without_accents

_SHORTEST_MISSPELLED = 7
_SHORTEST_STEM, _LONGEST_ENDING = 8, 4
_WORD_START = re.compile(r"(?<![^\W\d])")
_WORD_END = re.compile(r"(?:\(s\)|s)?(?![^\W\d])")
_AFTER_NO_PREFIX = re.compile(r"(?<!\b[a-z])(?<!\b[a-z][a-z])")


class Terms:
    """Each term has two characters or more. Of those that start at one place, the longest is found."""

    def __init__(self, terms: Iterable[str]) -> None:
        by_start = defaultdict(list)
        for term in sorted(terms, key=len, reverse=True):
            by_start[term[:2]].append(term)
        self._by_start = {start: tuple(found) for start, found in by_start.items()}

    def within_words(self, text: str) -> Iterator[str]:
        """Yield the terms that are words or parts of compounds. A prefix makes no compound: "relocation" is none."""
        end = 0
        for start, term in self._occurrences(text):
            if start >= end and _AFTER_NO_PREFIX.match(text, start):
                end = start + len(term)
                yield term

    def as_words(self, text: str) -> Iterator[slice]:
        """Yield where the terms stand as whole words, in the singular or the plural."""
        end = 0
        for start, term in self._occurrences(text):
            if start < end or not (UNSPACED.match(term) or _WORD_START.match(text, start)):
                continue
            if UNSPACED.search(term) or not term[-1].isalpha():
                yield slice(start, end := start + len(term))
            elif ending := _WORD_END.match(text, start + len(term)):
                yield slice(start, end := ending.end())

    def spelled_like(self, word: str) -> Iterator[str]:
        """Yield the terms from which a long word differs by a slip of the keyboard, or by another language's ending."""
        bare = without_accents(word)
        for term in self._by_start.get(word[:2], ()):
            shorter, longer = sorted((len(term), len(word)))
            is_slip = _SHORTEST_MISSPELLED <= shorter >= longer - 1 and _shortened(word) & _shortened(term)
            stem = max(_SHORTEST_STEM, longer - _LONGEST_ENDING)
            if is_slip or (shorter >= stem and " " not in term and bare[:stem] == term[:stem]):
                yield term

    def _occurrences(self, text: str) -> list[tuple[int, str]]:
        return [
            (start, term)
            for start, terms in enumerate(map(self._by_start.get, map(add, text, text[1:])))
            if terms and text.startswith(terms, start)
            for term in terms
            if text.startswith(term, start)
        ]


def _shortened(word: str) -> set[str]:
    """The word, and each way to write it with a letter less."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
