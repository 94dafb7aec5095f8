"""The part of a site's queue that is in memory: the next few addresses, and those met lately."""

import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse
from operator import attrgetter

from gleanery.crawl import Reason
from gleanery.explore.guide.guide import Guide, Placement
from gleanery.logs import logger
from gleanery.page.links import Link
from gleanery.pipeline.fetch.batch import Batch
from gleanery.pipeline.fetch.page_source import PageSource
from gleanery.store import queue
from gleanery.store.keys import key_of
from gleanery.store.pages import StoredPage, pages_at
from gleanery.store.queue import DEMANDED, SURVEYED, Entry

_MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 32, 384
_SECONDS_AHEAD = 2.0
_BETWEEN_LOOKS = 16  # pages; looking for better addresses costs as much as a few of them
_REMEMBERED = 30_000
_ROW_BATCH_SIZE = 5000
_BY_ITS_PAGE = "list_repeats"  # the guide tells this from the linking page, and can't tell it again from the address
_log = logger(__name__)


class Frontier:
    def __init__(self, source: PageSource, guide: Guide, batch: Batch) -> None:
        self.in_flight: set[int] = set()
        self.is_fast = False
        self._source, self._guide, self._batch = source, guide, batch
        self._database, self._run = source.site.database, source.run
        self._next: deque[tuple[Entry, StoredPage | None]] = deque()
        self._batch_size, self._refilled_at = _MIN_BATCH_SIZE, time.monotonic()
        self._later: dict[str, tuple[int, int]] = {}
        self._best_found = self._taken = 0  # since the last refill
        self._has_more = True
        # Most links are in the menus of every page, and would each cost a write for nothing.
        self._met: dict[str, tuple[int, int]] = {}
        with self._database.reading() as connection:
            self._position = queue.last_position(connection, self._run)

    def add(self, placements: Iterable[Placement], found_on: int | None) -> None:
        for url, depth, _, priority, dropped in placements:
            claim = -1 if dropped else priority
            met = self._met.get(url)
            if met is None or claim > met[0] or depth < met[1]:
                self._met[url] = (max(claim, met[0]), min(depth, met[1])) if met else (claim, depth)
                self._best_found = max(self._best_found, claim)
                self._offer(url, "dropped" if dropped else "waiting", dropped, priority, depth, found_on)

    def unmet(self, links: Iterable[Link], depth: int) -> list[Link]:
        return [link for link in links if (met := self._met.get(link.url)) is None or depth < met[1]]

    def add_later(self, links: Iterable[Link], depth: int, found_on: int) -> None:
        """For links that are probably known: one query at the next commit spares the guide most of them."""
        way, urls = (depth, found_on), map(attrgetter("url"), links)
        for url in filterfalse(self._met.__contains__, urls) if self._source.site.settings.depth is None else urls:
            if self._later.setdefault(url, way)[0] > depth:
                self._later[url] = way

    def commit(self) -> None:
        later, self._later = self._later, {}
        if later and not self._database.last_error:
            keys = list(map(key_of, later))
            with self._database.reading() as connection:
                known = queue.accounted_for(connection, self._run, keys)
            depth_matters = self._source.site.settings.depth is not None
            for key, (url, (depth, found_on)) in zip(keys, later.items(), strict=True):
                if key not in known or (depth_matters and depth < known[key]):
                    self.add([self._guide.place(url, depth)], found_on)
                else:
                    self._met[url] = (0, known[key] if depth_matters else 0)
        if len(self._met) > _REMEMBERED:
            self._met.clear()
        self._batch.commit()
        self._has_more = True

    def demand(self, urls: Iterable[str], depth: int, found_on: int | None = None) -> None:
        self.add((Placement(url, depth, "other", DEMANDED) for url in urls), found_on)

    def refuse(self, links: Iterable[tuple[str, Reason]], depth: int, found_on: int) -> None:
        longest = self._source.site.settings.limits.url_length
        for url, reason in links:
            if url not in self._met:
                self._met[url] = (-1, 0)
                self._offer(url[:longest], "refused", reason.value, 0, depth, found_on)

    def take(self) -> tuple[Entry, StoredPage | None] | None:
        """The best address that is waiting, with its page if an earlier visit stored it."""
        while True:
            is_outranked = self._next and self._best_found > self._next[0][0].priority
            is_used_up = not self._next and (self._has_more or self._best_found)
            if is_used_up or (is_outranked and self._taken >= _BETWEEN_LOOKS):
                self._refill()
            if not self._next and not self.in_flight:
                self.commit()  # which may bring links that were put off
                self._refill()
            if not self._next:
                return None
            entry, known = self._next.popleft()
            self._taken += 1
            if self._guide.stands_by(entry.url, entry.priority) or self._place(entry).state == "waiting":
                return entry, known
            self._batch.settled[entry.key] = entry

    def forget(self, key: int) -> None:
        """A redirect has brought this page already."""
        self._next = deque(item for item in self._next if item[0].key != key)

    def place_again(self) -> None:
        """Ask the guide anew about all that is waiting or was dropped."""
        self.commit()
        self._next.clear()
        self._met.clear()
        after = None
        while True:
            with self._database.transaction() as connection:
                entries = queue.undecided(connection, self._run, after, _ROW_BATCH_SIZE)
                placed = [(entry, self._place(replace(entry))) for entry in entries]
                queue.save_entries(connection, [new for old, new in placed if new != old])
            if len(entries) < _ROW_BATCH_SIZE:
                return
            after = entries[-1].key

    def add_unlinked_pages(self) -> None:
        """A page may stay up after the last link to it has gone. With a schema, only targets are worth asking for."""
        kind, after = "target" if self._source.site.schema else "other", None
        while not self._guide.list_only:
            with self._database.reading() as connection:
                entries = queue.unmet_pages(connection, self._run, kind, after, _ROW_BATCH_SIZE)
            if not entries:
                return
            for entry in entries:
                placement = self._guide.place(entry.url, entry.depth)
                # A guess that such URLs bring nothing new doesn't hold for one that has brought a record.
                if kind == "target" and (placement.dropped or entry.state == "dropped") and not placement.is_ruled_out:
                    placement = placement._replace(priority=SURVEYED, dropped=None)
                self.add([placement], entry.found_on if entry.run == self._run.number else None)
            self.commit()
            after = entries[-1].key

    def _place(self, entry: Entry) -> Entry:
        if entry.priority < DEMANDED and entry.reason != _BY_ITS_PAGE:
            placement = self._guide.place(entry.url, entry.depth)
            is_off_list = self._guide.list_only and entry.found_on is None and entry.depth > 0
            entry.priority, entry.reason = placement.priority, "outside_list" if is_off_list else placement.dropped
            entry.state = "dropped" if entry.reason else "waiting"
        return entry

    def _offer(
        self, url: str, state: queue.State, reason: str | None, priority: int, depth: int, found_on: int | None
    ) -> None:
        if reason:
            _log.debug("%s: %s, %s", url, state, reason)
        self._position += 1
        run, key = self._run, key_of(url)
        entry = Entry(run.site_id, key, url, run.number, state, reason, None, priority, self._position, depth, found_on)
        other = self._batch.found.setdefault(key, entry)
        if other is not entry and state == "waiting":
            if other.state == "waiting":
                entry.priority, entry.depth = max(priority, other.priority), min(depth, other.depth)
            self._batch.found[key] = entry

    def _refill(self) -> None:
        # Along a pager the queue runs dry at every page of the list, which is far too often to commit.
        self._batch.queue_found()
        # Each refill costs two queries, and each address held brings its stored page into memory.
        if (now := time.monotonic()) - self._refilled_at > _SECONDS_AHEAD:
            self._batch_size = max(self._batch_size // 2, _MIN_BATCH_SIZE)
        elif not self._next:
            self._batch_size = min(self._batch_size * 2, _MAX_BATCH_SIZE)
        self._refilled_at = now
        with self._database.reading() as connection:
            taken = [*self.in_flight, *self._batch.settled]
            entries = queue.best_waiting(connection, self._run, self._batch_size, but=taken)
            known = pages_at(connection, self._run.site_id, [entry.page_key for entry in entries if entry.page_key])
        self._has_more = len(entries) == self._batch_size
        if self.is_fast and not self._has_more:
            # The list's next page goes first, so that its links are there before these run out.
            lead = next((entry for entry in entries if self._guide.place(entry.url, entry.depth).role == "lead"), None)
            entries.sort(key=lambda entry: entry is not lead)
        self._next = deque((entry, known.get(entry.page_key or 0)) for entry in entries)
        self._best_found = self._taken = 0
