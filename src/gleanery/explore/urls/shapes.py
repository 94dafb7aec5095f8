"""Sorts a site's addresses into shapes, before any of them is fetched."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from gleanery.explore.urls.patterns import ParsedUrl, parse_url, spell

_EXTENSION = re.compile(r"\.[a-z]{2,5}$", re.IGNORECASE)
_NUMBERED_WORD = re.compile(r"([^\W\d_]{1,12}[-_]?)\d+")
_FIRST_WORD = re.compile(r"[^\W\d_]+[-_]")
_MIN_URLS = 3
_MIN_BY_FIRST_WORD = 20  # titles share a first word by chance
_SMALLEST_SHARE = 0.02  # of the addresses of one form; it bounds the number of shapes
_MAX_SEGMENTS = 8


@lru_cache(maxsize=4096)
def form_of(address: ParsedUrl) -> ParsedUrl:
    """The address with all its words and numbers blanked out."""
    segments = ["{n}" if segment.isdecimal() else "*" for segment in address.segments]
    if segments and (extension := _EXTENSION.search(address.segments[-1])):
        segments[-1] = ("{n}" if address.segments[-1][: extension.start()].isdecimal() else "*") + extension[0]
    names = dict.fromkeys(name for name, _ in address.parameters)
    return ParsedUrl(address.host, tuple(segments), tuple((name, "*") for name in names))


class Shapes:
    """A shape is a form, with those words put back that many of the known addresses have in the same place."""

    def __init__(self) -> None:
        self._counts: Counter[object] = Counter()
        self._parts_of = cache(lambda address: (form_of(address), _words_of(address)))

    def add(self, address: ParsedUrl) -> None:
        form, all_words = self._parts_of(address)
        self._counts[form] += 1
        self._counts.update((form, at, word) for at, words in all_words for word in words)

    def of(self, address: ParsedUrl) -> str:
        form, all_words = self._parts_of(address)
        enough = max(_MIN_URLS, _SMALLEST_SHARE * self._counts[form])
        segments, kept = list(form.segments), 0
        for at, words in all_words:
            # Words that vary together, as a city and a trade do, would multiply the shapes.
            needed = max(enough, self._counts[form] / 4) if kept else enough
            if word := next(
                (
                    word
                    for word in words
                    if self._counts[form, at, word] >= max(needed, _MIN_BY_FIRST_WORD * ("*" in word))
                ),
                None,
            ):
                segments[at] = word
                kept += self._counts[form, at, word] < self._counts[form] / 4
        return form.host + spell(segments, form.parameters)


def shapes_of(urls: Sequence[str]) -> list[str]:
    shapes, addresses = Shapes(), list(map(parse_url, urls))
    for address in addresses:
        shapes.add(address)
    return list(map(shapes.of, addresses))


def _words_of(address: ParsedUrl) -> tuple[tuple[int, tuple[str, ...]], ...]:
    """For each segment, the ways to keep some of it, the fullest first."""
    found: list[tuple[int, tuple[str, ...]]] = []
    for at, segment in enumerate(address.segments[:_MAX_SEGMENTS]):
        stem = _EXTENSION.sub("", segment)
        if numbered := _NUMBERED_WORD.fullmatch(stem):
            found.append((at, (numbered[1] + "{n}" + segment[len(stem) :],)))
        elif not stem.isdecimal():
            start = _FIRST_WORD.match(stem) if at == len(address.segments) - 1 else None
            found.append((at, (segment, f"{start[0]}*{segment[len(stem) :]}") if start else (segment,)))
    return tuple(found)
