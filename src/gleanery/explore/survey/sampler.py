"""Chooses the addresses to sample: some of every shape, then more of those that hold targets."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import log2
from zlib import crc32

from gleanery.explore.options import CrawlOptions
from gleanery.explore.state import GroupVerdict
from gleanery.explore.urls.patterns import ParsedUrl, parse_url
from gleanery.explore.urls.shapes import Shapes, form_of
from gleanery.explore.urls.traps import filters_of, is_reordered, trap_in
from gleanery.page.links import Link
from gleanery.page.urls import url_key

_VARIANTS = "variants"
_MAX_KNOWN = 60_000
_PAGES_OF_A_SHAPE = 4
_MANY_OF_A_SHAPE = 300
_PAGES_OF_A_MENU = 30
_DEAD_PER_PAGE = 8  # dead links are cheap, and some sites have few others


@dataclass(slots=True)
class _Known:
    url: str
    depth: int
    order: float
    taken: bool = False
    alive: bool | None = None
    address: ParsedUrl = field(init=False)

    def __post_init__(self) -> None:
        self.address = parse_url(self.url)


@dataclass
class _Pool:
    """The addresses of one shape."""

    waiting: list[tuple[float, str]] = field(default_factory=list)
    tried: float = 0.0
    size: int = 0
    verdicts: Counter[GroupVerdict] = field(default_factory=Counter)
    quota: float = _PAGES_OF_A_SHAPE


class Sampler:
    def __init__(self, first: Iterable[str], options: CrawlOptions, promise: Callable[[str], float]) -> None:
        """`promise` tells how far a word of an address or a link names what is sought."""
        self.shapes = Shapes()
        self._options, self._promise = options, promise
        self._known = {url_key(url): _Known(url, 0, 0) for url in first}
        self._first = list(self._known)
        self._in_flight: set[str] = set()
        self._pools: dict[str, _Pool] = defaultdict(_Pool)
        self._pooled_at = 0
        self._facets: set[tuple[tuple[str, ...], str]] = set()
        self._verdicts: Mapping[str, GroupVerdict] = {}
        self._spent = 0.0

    @property
    def is_waiting(self) -> bool:
        return bool(self._in_flight)

    @property
    def untried(self) -> int:
        """How many of the known URLs have not been asked for."""
        return sum(len(pool.waiting) for pool in self._pools.values())

    def discover(self, links: Iterable[Link], depth: int) -> None:
        for link in links:
            key = url_key(link.url)
            if known := self._known.get(key):
                known.depth = min(known.depth, depth)
                continue
            address = parse_url(link.url)
            if trap_in(address) or self._options.refusal(link.url, depth):
                continue
            scatter = crc32(address.text.encode()) / 2**32
            # A full memory still takes in what is rare, since a huge sitemap may end with the targets.
            if len(self._known) >= _MAX_KNOWN and self._pool_of(address).size > 500:
                continue
            # Among many URLs of one shape, such as a shop's products, the words are the records' names.
            may_name = link.text and self._pool_of(address).size < _MANY_OF_A_SHAPE
            named = max(map(self._promise, [link.text[:40], *address.segments[-1:]])) if may_name else 0.0
            self._known[key] = _Known(link.url, depth, scatter - named - (depth == 1 and bool(link.text)))
            self.shapes.add(address)
            if len(filters := filters_of(address)) == 1:
                self._facets.add((form_of(address).segments, filters[0][0]))
            self._pool(key)

    def done(self, url: str, landed: str | None) -> int:
        """Note the outcome, and give the page's depth."""
        key = url_key(url)
        self._in_flight.discard(key)
        known = self._known.setdefault(key, _Known(url, 1, 0))
        pool, cost = self._pool_of(parse_url(url)), 1 if landed else 1 / _DEAD_PER_PAGE
        pool.tried += cost - known.taken
        self._spent += cost - known.taken
        known.taken, known.alive = True, landed is not None
        if landed and url_key(landed) != key:
            self._known.setdefault(url_key(landed), _Known(landed, known.depth, 0)).taken = True
        return known.depth

    def note_verdicts(self, verdicts: Mapping[str, GroupVerdict]) -> None:
        """The present verdict on each sampled page, by its key."""
        self._verdicts = verdicts
        self._pool_again()

    def weight_of(self, url: str) -> float:
        """Return how many of the known URLs of its shape each one that was taken stands for."""
        pool = self._pool_of(parse_url(url))
        return max(1.0, pool.size / max(1, pool.size - len(pool.waiting)))

    def take(self, count: int, budget: int, wanted_targets: int) -> list[str]:
        if len(self._known) > 1.5 * self._pooled_at:
            self._pool_again()
        urls: list[str] = []
        while len(urls) < count and self._spent < budget and (key := self._choose(wanted_targets)):
            known = self._known[key]
            if not known.taken:
                known.taken = True
                self._in_flight.add(key)
                self._pool_of(known.address).tried += 1
                self._spent += 1
                urls.append(known.url)
        return urls

    def _choose(self, wanted_targets: int) -> str | None:
        if self._first:
            return self._first.pop(0)
        pools = [pool for pool in self._pools.values() if pool.waiting]
        targets = sum(pool.tried * _share(pool, "target") for pool in self._pools.values())
        choices = [pool for pool in pools if pool.tried < pool.quota]
        if not choices and targets < wanted_targets:
            worthwhile = 0.1 if targets > wanted_targets / 5 else 0.001
            choices = [
                pool
                for pool in pools
                if _share(pool, "target") >= worthwhile and pool is not self._pools.get(_VARIANTS)
            ]
            if not choices and not self._in_flight:
                choices = [pool for pool in pools if pool.verdicts["lead"] and pool.tried < 4 * pool.quota]
            if not targets:
                choices = pools
        chosen = min(choices, key=lambda pool: (pool.tried + 1) / pool.quota, default=None)
        return heappop(chosen.waiting)[1] if chosen else None

    def _pool_of(self, address: ParsedUrl) -> _Pool:
        """Filters that are each offered alone combine without end, so they share one pool, with the sort orders."""
        filters = filters_of(address)
        is_combination = len(filters) > 1 and all(
            (form_of(address).segments, name) in self._facets for name, _ in filters
        )
        return self._pools[_VARIANTS if is_combination or is_reordered(address) else self.shapes.of(address)]

    def _pool(self, key: str) -> None:
        known = self._known[key]
        address = known.address
        pool = self._pool_of(address)
        pool.size += 1
        if key in self._verdicts:
            pool.verdicts[self._verdicts[key]] += 1
        if known.taken:
            pool.tried += 1 / _DEAD_PER_PAGE if known.alive is False else 1
        else:
            heappush(pool.waiting, (known.order, key))
        if pool is self._pools.get(_VARIANTS):
            return
        if len(address.segments) <= 1 and not address.parameters:
            pool.quota = _PAGES_OF_A_MENU  # sections, and on some sites all else, share this shape
        else:
            pool.quota = _PAGES_OF_A_SHAPE + log2(pool.size)

    def _pool_again(self) -> None:
        """Shapes change as more addresses become known."""
        self._pools.clear()
        self._pooled_at = len(self._known)
        for key in self._known:
            self._pool(key)


def _share(pool: _Pool, verdict: GroupVerdict) -> float:
    return pool.verdicts[verdict] / max(1, pool.verdicts.total())
