"""The arrays that the index stores, as bytes and back. The format is stored, so a change needs a migration."""

import struct
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

_HEADER = struct.Struct("<II")  # bytes to a number, and how many numbers
_ALIGNMENT = 8


class Entries(NamedTuple):
    """An entry is one part of one document. Its document is 0 once it has been replaced or dropped."""

    documents: Numbers
    parts: Numbers
    origins: Numbers
    lengths: Numbers
    """In words, with the gap that follows it."""


class Postings(NamedTuple):
    """Where a block's terms occur. The first two say where each term's share of the others begins."""

    entry_starts: Numbers
    position_starts: Numbers
    entries: Numbers
    counts: Numbers
    positions: Numbers


def packed(arrays: Iterable[Numbers]) -> bytes:
    """Each array in the fewest bytes that hold its largest number. None may be negative."""
    pieces = []
    for array in arrays:
        width = np.min_scalar_type(int(array.max(initial=0))).itemsize
        data = array.astype(f"<u{width}").tobytes()
        pieces += [_HEADER.pack(width, len(array)), data, bytes(-len(data) % _ALIGNMENT)]
    return b"".join(pieces)


def unpacked(data: bytes) -> list[Numbers]:
    arrays: list[Numbers] = []
    at = 0
    while at < len(data):
        width, count = _HEADER.unpack_from(data, at)
        arrays.append(np.frombuffer(data, f"<u{width}", count, at + _HEADER.size))
        at += _HEADER.size + width * count + -(width * count) % _ALIGNMENT
    return arrays


def joined(arrays: Iterable[Numbers]) -> Numbers:
    return np.concatenate([np.empty(0, np.int64), *arrays], dtype=np.int64)
