"""What each shape of address has brought so far, and which shapes are not worth another request."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from gleanery.explore.addresses import Address
from gleanery.explore.shapes import form_of
from gleanery.explore.traps import filters_of, is_dated, meaning_of

_GENERATION = 200_000


class _Account(NamedTuple):
    key: Hashable
    patience: int
    """So many pages in a row may bring nothing new."""
    reason: str


class Recent:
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


class Yields:
    def __init__(self) -> None:
        self._barren: Counter[Hashable] = Counter()
        self._fruitful: Counter[Hashable] = Counter()

    def note(self, address: Address, *, brought_news: bool) -> bool:
        """True if the page revives a shape that was given up."""
        revives = brought_news and self.exhaustion(address) is not None
        for account in _accounts_of(address):
            self._barren[account.key] = 0 if brought_news else self._barren[account.key] + 1
            self._fruitful[account.key] += brought_news
        return revives

    def exhaustion(self, address: Address) -> str | None:
        """Why addresses like this one are given up, if they are. A shape earns patience by what it has brought."""
        for key, patience, reason in _accounts_of(address):
            if self._barren[key] >= patience + self._fruitful[key] / 2:
                return reason
        return None


@lru_cache(maxsize=50_000)
def _accounts_of(address: Address) -> tuple[_Account, ...]:
    """A page that brings nothing is put down to its likeliest cause alone, so that plain lists never suffer for it."""
    if orders := [pair for pair in address.parameters if meaning_of(pair[0]) == "sort"]:
        return tuple(_Account(order, 10, "sort_order") for order in orders)
    form, folders = form_of(address), [segment for segment in address.segments[:-1] if not segment.isdecimal()]
    section = tuple(folders[: 2 if folders and len(folders[0]) <= 5 else 1])  # a short first folder may be a language
    if is_dated(address):
        return (_Account((section, form), 30, "calendar"),)
    if len(filters := filters_of(address)) > 1:
        return _Account((section, form), 15, "filter_combination"), _Account(len(filters), 60, "filter_combination")
    return _Account((section, form), 100, "nothing_new"), _Account(form, 1000, "nothing_new")
