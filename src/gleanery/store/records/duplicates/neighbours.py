"""Finds the texts that may be similar, on disk and without comparing all pairs."""

import json
import sqlite3
from array import array
from collections.abc import Iterator

from gleanery.store.records.duplicates.similarity import is_within

_COUNTERS = 2**18  # trigrams that share one are taken for commoner than they are, which costs only time
_CANDIDATES = """
SELECT words FROM json_each(?) AS own CROSS JOIN by_trigram ON trigram = own.value WHERE signature & ? = 0
"""


def find_neighbours(scratch: sqlite3.Connection) -> None:
    """Fill the table `neighbours` with each pair of `texts` of which one is within the other, or is the other.

    A text is its words, with spaces between. It can only be within one that has all its words' trigrams. So it is
    listed under the rarest of them, with a signature of them all, and each text looks its own trigrams up.
    """
    scratch.executescript("""
        CREATE TABLE by_trigram (trigram, words, signature, PRIMARY KEY (trigram, words)) WITHOUT ROWID;
        CREATE TABLE neighbours (words, other, PRIMARY KEY (words, other)) WITHOUT ROWID;
        INSERT INTO neighbours SELECT words, words FROM texts;
    """)
    scratch.executemany("INSERT INTO by_trigram VALUES (?, ?, ?)", _listings(scratch))
    scratch.executemany("INSERT OR IGNORE INTO neighbours VALUES (?1, ?2), (?2, ?1)", _pairs(scratch))


def _listings(scratch: sqlite3.Connection) -> Iterator[tuple[str, str, int]]:
    counts = array("I", [0]) * _COUNTERS
    for text in _texts(scratch):
        for trigram in _trigrams(text.replace(" ", "")):
            counts[hash(trigram) % _COUNTERS] += 1
    for text in _texts(scratch):
        if trigrams := {trigram for word in text.split() for trigram in _trigrams(word)}:
            yield min(trigrams, key=lambda trigram: counts[hash(trigram) % _COUNTERS]), text, _signature(trigrams)


def _pairs(scratch: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    for text in _texts(scratch):
        trigrams = _trigrams(text.replace(" ", ""))
        for (other,) in scratch.execute(_CANDIDATES, (json.dumps(list(trigrams)), ~_signature(trigrams))):
            if other != text and is_within(tuple(other.split()), tuple(text.split())):
                yield text, other


def _texts(scratch: sqlite3.Connection) -> Iterator[str]:
    return (text for (text,) in scratch.execute("SELECT words FROM texts"))


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}


def _signature(trigrams: set[str]) -> int:
    return sum({1 << hash(trigram) % 63 for trigram in trigrams})
