"""Picks the pages of a large sample that are worth aligning."""

import re
from collections.abc import Sequence
from typing import TypeVar

from gleanery.page import Page

T = TypeVar("T")

MAX_ALIGNED = 16
_MAX_COMPARED = 400
_HEADER = re.compile(rb"<(?:th|dt|h[2-4]|strong)\b[^>]*>[^<\d]{2,30}")


def spread(items: Sequence[T], count: int) -> list[T]:
    """At even steps."""
    return list(items) if len(items) <= count else [items[at * len(items) // count] for at in range(count)]


def choose_pages(pages: Sequence[Page], needed: Sequence[Page] = (), count: int = MAX_ALIGNED) -> list[Page]:
    """Most at even steps, for the usual layout. The rest bring the markup and labels that those lack."""
    if len(pages) <= count:
        return list(pages)
    chosen = list(dict.fromkeys([*spread(needed, count), *spread(pages, count * 3 // 4)]))
    marks = {
        page: {*page.layout, *_HEADER.findall(page.body)}
        for page in dict.fromkeys((*chosen, *spread(pages, _MAX_COMPARED)))
    }
    pages_with: dict[bytes, int] = {}
    for on_page in marks.values():
        for mark in on_page:
            pages_with[mark] = pages_with.get(mark, 0) + 1
    unseen = {mark for mark, seen in pages_with.items() if seen > 1}.difference(*(marks[page] for page in chosen))
    while len(chosen) < count and unseen:
        chosen.append(max(marks, key=lambda page: sum(pages_with[mark] for mark in marks[page] & unseen)))
        unseen -= marks[chosen[-1]]
    return chosen
