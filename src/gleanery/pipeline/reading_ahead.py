"""Has other cores read the pages of a fast crawl, while this one fetches and stores."""

import asyncio
import time
from concurrent.futures import Future

from gleanery.cores import Pool, usable_cores
from gleanery.pipeline.reading import Errand, PageReader, PageReading, ParserCrash, Parts

_MOST_PROCESSES = 3  # fetching and storing can't keep more of them busy
_LEAST_RATE, _LEAST_WAITING = 100, 1000  # pages a second, and pages that are still to come
_PAGES_AT_ONCE = 32
_LONGEST_WAIT = 0.1  # seconds

_Waiting = list[tuple[Errand, asyncio.Future[Parts | None]]]


class ReadingAhead:
    """`room` is how many pages may be with other processes at a time. It is 0 until `note_progress` starts them."""

    def __init__(self, reader: PageReader) -> None:
        self.room = 0
        self._reader = reader
        self._pool: Pool[Errand, Parts | None] | None = None
        self._waiting: _Waiting = []
        self._away = 0
        self._noted = (time.monotonic(), 0)

    def note_progress(self, pages: int, waiting: int) -> None:
        (then, before), self._noted = self._noted, (time.monotonic(), pages)
        is_fast = pages - before > _LEAST_RATE * (self._noted[0] - then) and waiting >= _LEAST_WAITING
        if is_fast and not self._pool and (size := min(usable_cores() - 1, _MOST_PROCESSES)):
            self._pool = Pool(self._reader.parts_of, lambda _: None, size)
            self.room = (2 * size + 1) * _PAGES_AT_ONCE

    @property
    def has_room(self) -> bool:
        """While the other processes have their hands full, this one reads too."""
        return self._away < self.room

    async def supply(self, reading: PageReading, parts: tuple[str, ...]) -> None:
        page, loop = reading.page, asyncio.get_running_loop()
        self._waiting.append((Errand(page.body, page.url, page.content_type, parts), answer := loop.create_future()))
        if len(self._waiting) == _PAGES_AT_ONCE:
            self._send(self._waiting)
        elif len(self._waiting) == 1:
            loop.call_later(_LONGEST_WAIT, self._send, self._waiting)
        self._away += 1
        try:
            if (found := await answer) is None:
                raise ParserCrash
            reading.take(found)
        finally:
            self._away -= 1

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool, self._waiting, self.room = None, [], 0

    def _send(self, waiting: _Waiting) -> None:
        if self._pool and waiting is self._waiting:
            self._waiting, loop = [], asyncio.get_running_loop()
            sent = self._pool.submit([errand for errand, _ in waiting])
            sent.add_done_callback(lambda _: loop.call_soon_threadsafe(_hand_out, waiting, sent))


def _hand_out(waiting: _Waiting, sent: Future[list[Parts | None]]) -> None:
    """A page with no result is read here after all."""
    results = iter(() if sent.cancelled() or sent.exception() else sent.result())
    for _, answer in waiting:
        found = next(results, {})
        if not answer.done():
            answer.set_result(found)
    waiting.clear()
