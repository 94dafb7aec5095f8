"""Which blocks a labelled text is made of, and how near a text comes to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from gleanery.ml.boosted_trees import Floats

_WORD = re.compile(r"\w+")
_RUN = 4
_COMPANY = 10


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_f1(got: Counter[str], wanted: Counter[str]) -> float:
    total = got.total() + wanted.total()
    return 2 * (got & wanted).total() / total if total else 1.0


def _runs(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[offset:] for offset in range(_RUN)), strict=False))


def shares_in(text: str, blocks: Sequence[str]) -> Floats:
    """For each block, the share of its words that stand in the text, in the same company or as a line of their own."""
    wanted = words_of(text)
    runs, lines = set(_runs(wanted)), {tuple(words_of(line)) for line in text.splitlines()}
    words = [words_of(block) for block in blocks]
    stream = [word for block in words for word in block]
    covered = np.zeros(len(stream))
    for at, run in enumerate(_runs(stream)):
        if run in runs:
            covered[at : at + _RUN] = 1
    shares, support = np.zeros(len(blocks)), np.zeros(len(blocks))
    copies: dict[tuple[str, ...], list[int]] = defaultdict(list)
    at = 0
    for index, block in enumerate(words):
        if block:
            shares[index] = 1 if tuple(block) in lines else covered[at : at + len(block)].mean()
            end = at + len(block)
            support[index] = covered[at:end].mean() + covered[max(at - _COMPANY, 0) : end + _COMPANY].mean()
            copies[tuple(block)].append(index)
        at += len(block)
    # A heading also stands in the menu and the breadcrumb. Only the copies in the best company count.
    joined = f" {'  '.join(wanted)} "
    for copy, indexes in copies.items():
        if len(indexes) > 1 and shares[indexes].any():
            times = max(joined.count(f" {'  '.join(copy)} "), 1)
            shares[sorted(indexes, key=lambda index: -support[index])[times:]] = 0
    return shares
