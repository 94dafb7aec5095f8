"""What each shape of address has brought so far, and which shapes are not worth another request."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from gleanery.explore.listings import is_later_page
from gleanery.explore.urls.patterns import ParsedUrl
from gleanery.explore.urls.shapes import form_of
from gleanery.explore.urls.traps import filters_of, is_dated, is_variant, meaning_of

_WORTH_OF_A_RECORD = 20  # where records hide among other pages, a long dry run is no proof
_DRY = 8


class Outcome(Enum):
    """What a fetched page brought."""

    RECORD = auto()
    NEWS = auto()
    KNOWN_TARGETS = auto()
    NOTHING = auto()


class _Account(NamedTuple):
    key: Hashable
    patience: int
    """So many pages in a row may bring nothing new."""
    reason: str


class Yields:
    def __init__(self) -> None:
        self._barren: dict[Hashable, float] = defaultdict(float)
        self._fruitful: Counter[Hashable] = Counter()

    def note(self, address: ParsedUrl, outcome: Outcome) -> bool:
        """True if the page revives a shape that was given up."""
        brought_news = outcome in (Outcome.RECORD, Outcome.NEWS)
        revives = brought_news and self.exhaustion(address) is not None
        # Other lists may have shown the first pages' items, and the last pages' may still be new.
        cost = 0.05 if outcome is Outcome.KNOWN_TARGETS and is_later_page(address) and not is_variant(address) else 1.0
        for account in _accounts_of(address):
            self._barren[account.key] = 0.0 if brought_news else self._barren[account.key] + cost
            self._fruitful[account.key] += _WORTH_OF_A_RECORD if outcome is Outcome.RECORD else brought_news
        return revives

    def exhaustion(self, address: ParsedUrl) -> str | None:
        """Why addresses like this one are given up, if they are. A shape earns patience by what it has brought."""
        for key, patience, reason in _accounts_of(address):
            if self._barren.get(key, 0) >= patience + self._fruitful[key] / 2:
                return reason
        return None

    def is_dry(self, address: ParsedUrl) -> bool:
        """The last few pages of its shape brought nothing."""
        return self._barren.get(_accounts_of(address)[0].key, 0) >= _DRY


@lru_cache(maxsize=4096)
def _accounts_of(address: ParsedUrl) -> tuple[_Account, ...]:
    """A page that brings nothing is put down to its likeliest cause alone, so that plain lists never suffer for it."""
    if orders := [pair for pair in address.parameters if meaning_of(pair[0]) == "sort"]:
        return tuple(_Account(order, 10, "sort_order") for order in orders)
    path = address.segments if address.parameters else address.segments[:-1]
    form, folders = form_of(address), [segment for segment in path if not segment.isdecimal()]
    section = tuple(folders[: 2 if folders and len(folders[0]) <= 5 else 1])  # a short first folder may be a language
    if is_dated(address):
        return (_Account((section, form), 30, "calendar"),)
    if len(filters := filters_of(address)) > 1:
        return _Account((section, form), 15, "filter_combination"), _Account(len(filters), 60, "filter_combination")
    return _Account((section, form), 100, "nothing_new"), _Account(form, 1000, "nothing_new")
