"""Running things at the same time."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from gleanery.crawl import run

T = TypeVar("T")

# Off the event loop, so that other sites' answers don't time out meanwhile; one thread, so one sample in memory.
_LEARNER = ThreadPoolExecutor(1, "learning")


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine from plain code, also where an event loop is running already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_a_thread(work)
    return run(work)


def _in_a_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[T]] = Future()

    async def main() -> T:
        started.set_result(task := asyncio.create_task(work))
        return await task

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run, main()).result()
        except KeyboardInterrupt:
            task = started.result()
            task.get_loop().call_soon_threadsafe(task.cancel)
            raise


async def all_of(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run them at once, and return their results.

    The first error stops the rest, and is raised as it is: a TaskGroup would wrap it.
    """
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await stop(tasks)


class Tasks:
    """Tasks that come and go. `asyncio.wait` would go through all of them each time that one ends."""

    def __init__(self) -> None:
        self._all: set[asyncio.Task[None]] = set()
        self._ended: list[asyncio.Task[None]] = []
        self._news = asyncio.Event()
        self._alarm: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._all)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self._all.add(task := asyncio.create_task(work))
        task.add_done_callback(self._note_end)

    async def any_ended(self, at_most: float) -> None:
        """Wait until a task ends, for that many seconds at most, and raise its error if it had one."""
        self._alarm = self._alarm or asyncio.get_running_loop().call_later(at_most, self._ring)
        await self._news.wait()
        self._news.clear()
        while self._ended:
            self._all.remove(task := self._ended.pop())
            task.result()

    async def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        await stop(self._all)

    def _note_end(self, task: asyncio.Task[None]) -> None:
        self._ended.append(task)
        self._news.set()

    def _ring(self) -> None:
        self._alarm = None
        self._news.set()


async def stop(tasks: Collection[asyncio.Task[T]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def in_turn(learn: Callable[[], T]) -> T:
    turn = _LEARNER.submit(learn)
    try:
        return await asyncio.wrap_future(turn)
    finally:
        if not turn.cancel():
            turn.exception()  # it writes to the project, so even on Ctrl-C it must end before the lock is given up
