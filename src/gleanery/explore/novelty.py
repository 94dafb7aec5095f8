"""Whether a fetched page brought anything new."""

from __future__ import annotations

import re
from array import array
from collections.abc import Hashable, Iterable

from gleanery.explore.listings import list_of
from gleanery.explore.urls.patterns import ParsedUrl
from gleanery.explore.urls.traps import is_dated
from gleanery.page import Page

_DIGITS = re.compile(r"\d+")
_SUSPECT_DEPTH = 100
_MAX_LISTS = 500
_GENERATION = 200_000


class _Recent:
    """A set that forgets its oldest members, so that memory stays flat however large the site is."""

    def __init__(self) -> None:
        self._young: set[int] = set()
        self._old: set[int] = set()

    def add(self, members: Iterable[Hashable]) -> int:
        """How many of them are new."""
        hashes = set(map(hash, members))
        new = len(hashes - self._young - self._old)
        self._young |= hashes
        if len(self._young) > _GENERATION:
            self._young, self._old = set(), self._young
        return new


class Novelty:
    def __init__(self) -> None:
        self._seen = _Recent()
        self._last_pages: dict[ParsedUrl, array[int]] = {}

    def count_new(self, finds: Iterable[Hashable]) -> int:
        return self._seen.add(finds)

    def count_new_texts(self, texts: set[str], address: ParsedUrl, depth: int) -> int:
        """In a calendar, or far down a chain of pages, another number is no news."""
        if is_dated(address) or depth > _SUSPECT_DEPTH:
            return self._seen.add(_DIGITS.sub("", text) for text in texts)
        return self._seen.add(texts)

    def repeats(self, address: ParsedUrl, contents: set[str], leeway: int = 0) -> bool:
        """Whether a page of a list shows what the one before did, as pages past the end often do."""
        hashes, key = set(map(hash, contents)), list_of(address)
        last = self._last_pages.pop(key, None)
        self._last_pages[key] = array("q", hashes)
        if len(self._last_pages) > _MAX_LISTS:
            del self._last_pages[next(iter(self._last_pages))]
        return last is not None and len(hashes.difference(last)) <= leeway


def texts_of(page: Page) -> set[str]:
    body = page.document.select_one("body")
    return set(body.stripped_strings) if body else set()
