"""Reads the pages of a fast crawl in lots, on other cores as far as they keep up.

Even on one core, a lot takes a fifth less time than its pages do in turn with fetching and storing: each kind of work
then stays in the processor's caches.
"""

import asyncio
import time
from concurrent.futures import Future
from contextlib import suppress

from gleanery.parallel import Pool, usable_cores
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading, ParserCrash, Parts, ReadTask

_MAX_PROCESSES = 3  # fetching and storing can't keep more of them busy
_MIN_RATE = 50  # pages a second
_MIN_WAITING = 1000  # pages that make it worth starting a process
_PAGES_IN_A_LOT = 32
_LOTS_FOR_A_PROCESS = 3
_LONGEST_WAIT = 0.2  # seconds

_Lot = list[tuple[ReadTask, asyncio.Future[Parts | None]]]


class ReadingAhead:
    """`room` is how many pages may wait to be read. It is 0 while the crawl is slow."""

    def __init__(self, reader: PageReader) -> None:
        self.room = 0
        self._reader = reader
        self._pool: Pool[ReadTask, Parts | None] | None = None
        self._lot: _Lot = []
        self._lots_away = self._most_away = 0
        self._noted = (time.monotonic(), 0)

    def note_progress(self, pages: int, waiting: int) -> None:
        (then, before), self._noted = self._noted, (time.monotonic(), pages)
        is_fast = pages - before > _MIN_RATE * (self._noted[0] - then) and waiting >= _PAGES_IN_A_LOT
        size = min(usable_cores() - 1, _MAX_PROCESSES) if is_fast and not self._pool else 0
        if size and waiting >= _MIN_WAITING:
            self._pool = Pool(self._reader.parts_of, lambda _: None, size)
            self._most_away = _LOTS_FOR_A_PROCESS * size
        self.room = (1 + self._most_away) * _PAGES_IN_A_LOT if is_fast else 0

    async def supply(self, reading: PageReading, parts: tuple[str, ...]) -> None:
        loop = asyncio.get_running_loop()
        self._lot.append((reading.errand(parts), answer := loop.create_future()))
        if len(self._lot) == _PAGES_IN_A_LOT:
            self._read(self._lot)
        elif len(self._lot) == 1:
            loop.call_later(_LONGEST_WAIT, self._read, self._lot)
        if (found := await answer) is None:
            raise ParserCrash
        reading.take(found)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool, self._lot, self._most_away, self.room = None, [], 0, 0

    def _read(self, lot: _Lot) -> None:
        if lot is not self._lot:
            return
        self._lot, errands, loop = [], [errand for errand, _ in lot], asyncio.get_running_loop()
        if self._pool and self._lots_away < self._most_away:
            self._lots_away += 1
            sent = self._pool.submit(errands)
            sent.add_done_callback(lambda _: loop.call_soon_threadsafe(self._receive, lot, sent))
            return
        results: list[Parts | None] = []
        with suppress(Exception):  # the page raises it again where it is taken in
            results.extend(map(self._reader.parts_of, errands))
        _hand_out(lot, results)

    def _receive(self, lot: _Lot, sent: Future[list[Parts | None]]) -> None:
        self._lots_away -= 1
        _hand_out(lot, [] if sent.cancelled() or sent.exception() else sent.result())


def _hand_out(lot: _Lot, results: list[Parts | None]) -> None:
    """A page with no result works its parts out when they are asked for."""
    for number, (_, answer) in enumerate(lot):
        if not answer.done():
            answer.set_result(results[number] if number < len(results) else {})
    lot.clear()
