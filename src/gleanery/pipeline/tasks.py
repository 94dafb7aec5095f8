"""Running things at the same time."""

import asyncio
from collections.abc import Collection, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from gleanery.crawl import run

T = TypeVar("T")


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """For plain code, also where an event loop is running already, as in a notebook."""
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
    """The first error stops the rest, and is raised as it is: a TaskGroup would wrap it."""
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await stop(tasks)


class Tasks:
    """Tasks that come and go. `asyncio.wait` would go through all of them each time that one ends."""

    def __init__(self) -> None:
        self._all: set[asyncio.Task[None]] = set()
        self._ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()

    def __len__(self) -> int:
        return len(self._all)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self._all.add(task := asyncio.create_task(work))
        task.add_done_callback(self._ended.put_nowait)

    async def any_ended(self, timeout: float) -> None:
        """Raises a task's error."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                self._ended.put_nowait(await self._ended.get())
        while not self._ended.empty():
            self._all.remove(task := self._ended.get_nowait())
            task.result()

    async def stop(self) -> None:
        await stop(self._all)


async def stop(tasks: Collection[asyncio.Task[T]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
