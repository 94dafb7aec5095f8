"""Reads the pages of a fast crawl in batches, on other cores as far as they keep up.

Even on one core, a batch takes a fifth less time than its pages do in turn with fetching and storing: each kind of work
then stays in the processor's caches.
"""

import asyncio
import time
from collections.abc import Sized
from concurrent.futures import Future
from contextlib import suppress

from gleanery.parallel import Pool, usable_cores
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading, ParserCrash, Parts, ReadTask

_MAX_PROCESSES = 3  # fetching and storing can't keep more of them busy
_MIN_RATE = 50  # pages a second
_MIN_PAGES = 1000  # read or waiting, that make it worth starting a process
_BATCH_SIZE = 32
_BATCHES_FOR_A_PROCESS = 3
_LONGEST_WAIT = 0.2  # seconds

_Batch = list[tuple[ReadTask, asyncio.Future[Parts | None]]]


class ReadingAhead:
    """`room` is how many pages may wait to be read. It is 0 while the crawl is slow."""

    def __init__(self, reader: PageReader, in_flight: Sized) -> None:
        self.room = 0
        self._reader, self._in_flight = reader, in_flight
        self._pool: Pool[ReadTask, Parts | None] | None = None
        self._batch: _Batch = []
        self._batches_sent = self._pages_sent = self._max_sent = 0
        self._noted = (time.monotonic(), 0)

    def note_progress(self, pages: int, waiting: int) -> None:
        (then, before), self._noted = self._noted, (time.monotonic(), pages)
        is_fast = pages - before > _MIN_RATE * (self._noted[0] - then)
        size = min(usable_cores() - 1, _MAX_PROCESSES) if is_fast and not self._pool else 0
        if size and pages + waiting >= _MIN_PAGES:
            self._pool = Pool(self._reader.parts_of, lambda _: None, size)
            self._max_sent = _BATCHES_FOR_A_PROCESS * size
        self.room = (1 + self._max_sent) * _BATCH_SIZE if is_fast else 0

    async def supply(self, reading: PageReading, parts: tuple[str, ...]) -> None:
        loop = asyncio.get_running_loop()
        self._batch.append((reading.task(parts), answer := loop.create_future()))
        if len(self._batch) >= min(_BATCH_SIZE, len(self._in_flight) - self._pages_sent):
            self._read(self._batch)
        elif len(self._batch) == 1:
            loop.call_later(_LONGEST_WAIT, self._read, self._batch)
        if (found := await answer) is None:
            raise ParserCrash
        reading.take(found)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool, self._batch, self._max_sent, self.room = None, [], 0, 0

    def _read(self, batch: _Batch) -> None:
        if batch is not self._batch:
            return
        self._batch, tasks, loop = [], [task for task, _ in batch], asyncio.get_running_loop()
        if self._pool and self._batches_sent < self._max_sent:
            self._batches_sent += 1
            self._pages_sent += len(batch)
            sent = self._pool.submit(tasks)
            sent.add_done_callback(lambda _: loop.call_soon_threadsafe(self._receive, batch, sent))
            return
        results: list[Parts | None] = []
        with suppress(Exception):  # the page raises it again where it is taken in
            results.extend(map(self._reader.parts_of, tasks))
        _hand_out(batch, results)

    def _receive(self, batch: _Batch, sent: Future[list[Parts | None]]) -> None:
        self._batches_sent -= 1
        self._pages_sent -= len(batch)
        _hand_out(batch, [] if sent.cancelled() or sent.exception() else sent.result())


def _hand_out(batch: _Batch, results: list[Parts | None]) -> None:
    """Give each page its result. A page with no result works its parts out when they are asked for."""
    for number, (_, answer) in enumerate(batch):
        if not answer.done():
            answer.set_result(results[number] if number < len(results) else {})
    batch.clear()
