"""A vector for any short text, such that texts of like meaning lie close in all languages. See NOTICE for sources."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gleanery.heap import learning_cache
from gleanery.learn.meaning.words import UNSPACED, words_of

Vector = NDArray[np.float32]

TABLE = Path(__file__).with_name("vectors.npy")
"""A row for each word piece, with two numbers from -7 to 7 in each byte."""
INDEX = Path(__file__).with_name("pieces.npz")
WIDTH, SORT_WIDTH = 128, 32
"""A row starts with the piece's meaning. The rest tells what sort of value it is a part of."""
LITERAL = "="
"""Before a word of the glossary, it names a second row: the word's own meaning, not drawn to its concept's."""

_LONGEST_PIECE = 24
_MAX_WORDS = 12
_UNPACKED = np.array([(byte // 16 - 8, byte % 16 - 8) for byte in range(256)], dtype=np.float32)
_NO_MEANING = np.zeros(WIDTH + SORT_WIDTH, dtype=np.float32)
_SCALE_OF = np.repeat([0, 1], [WIDTH, SORT_WIDTH])


def _hash_of(piece: str) -> int:
    """As UTF-8, since Python hashes a string's raw bytes, which "ba" and one Chinese character have in common."""
    return hash(piece.encode())


class _Rows:
    """Each piece's row. A dictionary of the pieces would take 30 MB, so only their 64-bit hashes are kept."""

    def __init__(self, pieces: Iterable[str]) -> None:
        hashes = np.fromiter(map(_hash_of, pieces), np.int64)
        self._rows = hashes.argsort()
        self._hashes = hashes[self._rows].data

    def __contains__(self, piece: object) -> bool:
        at = bisect_left(self._hashes, key := _hash_of(str(piece)))
        return at < len(self._hashes) and self._hashes[at] == key

    def __getitem__(self, piece: str) -> int:
        return int(self._rows[bisect_left(self._hashes, _hash_of(piece))])


class _Model(NamedTuple):
    rows: _Rows
    table: np.ndarray
    scales: np.ndarray
    sorts: tuple[str, ...]
    sort_weights: np.ndarray
    """A column for each sort; a row for each number of a vector, and a last row of biases."""


@learning_cache(1)
def _model() -> _Model:
    with np.load(INDEX, allow_pickle=False) as arrays:
        return _Model(
            _Rows(arrays["pieces"].tobytes().decode().split("\n")),
            np.asarray(np.load(TABLE, mmap_mode="r")),
            arrays["scales"].astype(np.float32),
            tuple(arrays["sorts"].tolist()),
            arrays["sort_weights"],
        )


def pieces_of(word: str, known: Container[str]) -> Iterator[tuple[str, float]]:
    """The word's longest known pieces from the left, each with how much it counts: a scrap of a word says little."""
    start = 0
    while start < len(word):
        ends = range(min(len(word), start + _LONGEST_PIECE), start, -1)
        if piece := next((word[start:end] for end in ends if word[start:end] in known), ""):
            enough = 2 if UNSPACED.match(piece) else 6
            yield piece, 1.0 if piece == word else min(1, len(piece) / enough) ** 1.5
        start += len(piece) or 1


def leading_words(text: str) -> tuple[str, ...]:
    return words_of(text[: _MAX_WORDS * 10])[:_MAX_WORDS]


@learning_cache(20_000)
def _of_word(word: str) -> Vector:
    model, vector = _model(), _NO_MEANING
    for piece, weight in pieces_of(word, model.rows):
        row = model.rows[piece]
        scales = (weight * model.scales[row]).take(_SCALE_OF)
        vector = vector + _UNPACKED.take(model.table[row], axis=0).ravel() * scales
    return vector


def _of_words(words: Iterable[str], part: slice) -> Vector:
    vector = sum((_of_word(word) for word in words if not word.isdigit()), _NO_MEANING)[part]
    return vector / (float(vector @ vector) ** 0.5 or 1)


@learning_cache(20_000)
def vector_of(text: str) -> Vector:
    """Of length 1, or 0 if no word of the text is known."""
    return _of_words(leading_words(text), slice(WIDTH))


def literal_vector_of(text: str) -> Vector:
    """Like `vector_of`, but nearer to a word's plain translations: "dynasty" is more than a label for a period."""
    rows = _model().rows
    return _of_words((LITERAL + word if LITERAL + word in rows else word for word in leading_words(text)), slice(WIDTH))


def nearness(text: str, other: str) -> float:
    """About 0 for unrelated texts, over 0.6 for two labels of one thing."""
    return float(vector_of(text) @ vector_of(other))


def learned_sorts() -> tuple[str, ...]:
    """The sorts of thing that the vectors tell apart, such as `person` and `genre`. The first is for all the rest."""
    return _model().sorts


def sort_probabilities(text: str) -> Vector:
    """All 0 if no word of the text is known."""
    weights, vector = _model().sort_weights, _of_words(leading_words(text), slice(WIDTH, None))
    odds = np.exp(vector @ weights[:-1] + weights[-1])
    return np.asarray(odds / odds.sum() * vector.any())
