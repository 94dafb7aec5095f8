"""A piece of a page's own text, with the places of the matches in it."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from gleanery.search.analysis import spans_of
from gleanery.search.storage.packing import Numbers, joined

Span = tuple[int, int]

_LENGTH, _LEAD = 220, 50  # characters
_WINDOW = 22  # words
_ELLIPSIS = "…"


class Places(NamedTuple):
    """Where one part of the query stands in a text, in words from its start, and how much it tells."""

    positions: Numbers
    width: int
    weight: float


class Marked(NamedTuple):
    text: str
    marks: tuple[Span, ...]

    def pieces(self) -> list[tuple[str, bool]]:
        """The text in order, and whether each piece is a match."""
        cuts = [0, *(at for mark in self.marks for at in mark), len(self.text)]
        return [(self.text[cuts[number] : cuts[number + 1]], number % 2 == 1) for number in range(len(cuts) - 1)]

    def html(self) -> str:
        return "".join(f"<mark>{escape(text)}</mark>" if is_match else escape(text) for text, is_match in self.pieces())


def marked(text: str, places: Sequence[Places]) -> Marked:
    """All of a short text."""
    return Marked(text, _marks(spans_of(text), places, 0))


def snippet_of(text: str, passages: Sequence[Numbers], places: Sequence[Places]) -> Marked:
    """`passages` says where each starts in characters, and in words."""
    if not text:
        return Marked("", ())
    (characters, words), anchor = passages, _best_start(places)
    number = int(np.searchsorted(words, anchor, "right")) - 1
    first, end = max(number - 1, 0), min(number + 2, len(words))
    offset, first_word = int(characters[first]), int(words[first])
    spans = [(offset + start, offset + stop) for start, stop in spans_of(text[offset : characters[end]])]
    at = spans[anchor - first_word][0] if anchor - first_word < len(spans) else offset
    start, stop = _around(text, at)
    before, after = _ELLIPSIS * (start > 0), _ELLIPSIS * (stop < len(text))
    shown, marks = before, []
    for mark_start, mark_end in (
        *(mark for mark in _marks(spans, places, first_word) if mark[1] > start),
        (stop, stop),
    ):
        shown += _on_one_line(text[start : min(mark_start, stop)])
        if mark_start >= stop:
            break
        match, start = _on_one_line(text[max(mark_start, start) : min(mark_end, stop)]), mark_end
        marks.append((len(shown), len(shown) + len(match)))
        shown += match
    return Marked(shown + after, tuple(marks))


def _best_start(places: Sequence[Places]) -> int:
    """The first match from which the next few words hold the most of the query."""
    starts = np.sort(joined(place.positions for place in places))
    worth = np.zeros(len(starts))
    for positions, _, weight in places:
        worth += weight * (positions.searchsorted(starts + _WINDOW) > positions.searchsorted(starts))
    return int(starts[worth.argmax()]) if len(starts) else 0


def _around(text: str, at: int) -> Span:
    """From the start of the line if that is near, and cut at spaces if the text has them."""
    earliest = max(at - _LEAD, 0)
    start = text.rfind("\n", earliest, at) + 1 or (earliest and text.find(" ", earliest, at) + 1) or earliest
    if (stop := start + _LENGTH) >= len(text):
        return start, len(text)
    space = max(text.rfind(gap, stop - _LEAD, stop) for gap in " \n")
    return start, space if space > 0 else stop


def _marks(spans: list[Span], places: Sequence[Places], first_word: int) -> tuple[Span, ...]:
    """Matches that touch become one."""
    found = []
    for positions, width, _ in places:
        near = positions[(positions >= first_word) & (positions <= first_word + len(spans) - width)] - first_word
        found += [(spans[position][0], spans[position + width - 1][1]) for position in near.tolist()]
    marks: list[Span] = []
    for start, end in sorted(found):
        if marks and start <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
        else:
            marks.append((start, end))
    return tuple(marks)


def _on_one_line(text: str) -> str:
    return " ".join(f"|{text}|".split())[1:-1]
