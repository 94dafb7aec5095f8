"""The arrays that the index stores, as bytes and back. The format is stored, so a change needs a migration."""

import struct
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gleanery.store.db.compression import compressed, decompressed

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


class Block(NamedTuple):
    """Terms in order, and where they occur."""

    terms: list[str]
    postings: Postings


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


def packed_block(block: Block) -> bytes:
    """Compress the terms, a line each, and then each array as the steps between its numbers.

    The lowest bytes of all steps come first, then all their second bytes, and so on: most steps are small, so the
    higher bytes are nearly all zero. A step down wraps around, as does adding it again.
    """
    terms = "\n".join(block.terms).encode()
    pieces = [_HEADER.pack(1, len(terms)), terms]
    for array in block.postings:
        width = np.min_scalar_type(int(array.max(initial=0))).itemsize
        steps = array.astype(f"<u{width}")
        steps[1:] -= steps[:-1]
        pieces += [_HEADER.pack(width, len(array)), steps.view(np.uint8).reshape(-1, width).T.tobytes()]
    return compressed(b"".join(pieces))


def unpacked_block(frame: bytes) -> Block:
    data = decompressed(frame)
    at = _HEADER.size + _HEADER.unpack_from(data)[1]
    terms, arrays = data[_HEADER.size : at].decode().split("\n"), []
    while at < len(data):
        width, count = _HEADER.unpack_from(data, at)
        at += _HEADER.size
        by_number = np.empty((count, width), np.uint8)
        for byte in range(width):  # several times as fast as transposing
            by_number[:, byte] = np.frombuffer(data, np.uint8, count, at + byte * count)
        steps = by_number.view(f"<u{width}")[:, 0]
        arrays.append(np.add.accumulate(steps, dtype=steps.dtype))
        at += width * count
    return Block(terms, Postings(*arrays))


def joined(arrays: Iterable[Numbers]) -> Numbers:
    return np.concatenate([np.empty(0, np.int64), *arrays], dtype=np.int64)
