"""Spreads work over the machine's cores, in processes: the parser holds the interpreter's lock, so threads cannot.

The pools of `multiprocessing` and loky lose all the work in hand when one process dies. Ours lose one item.
"""

import math
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Generic, NoReturn, TypeVar, cast

from gleanery.errors import InputError
from gleanery.processes import PIPE_FAULTS, Child, Parent

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES_VARIABLE = "GLEANERY_CORES"
_ONE_CORE = dict.fromkeys((CORES_VARIABLE, "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """Return as many as GLEANERY_CORES says, or else all that the system lets this process use."""
    if stated := os.environ.get(CORES_VARIABLE, "").strip():
        if not stated.isdecimal() or not int(stated):
            raise InputError(f"{CORES_VARIABLE} is {stated!r}. It must be a number of cores, 1 or more.")
        return int(stated)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, _CONTAINER_QUOTA.read_text(encoding="ascii").split())
        return min(cores, math.ceil(quota / period))
    return cores


def map_on_cores(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    crashed: Callable[[Item], Result],
    least: int = 500,
    batch: int = 16,
) -> Generator[Result, None, None]:
    """Like `map`: lazy, in order, and with the same errors. `items` is read in the caller's thread, a little ahead.

    `work`, the items and the results must pickle. `work` is sent once to each process, and must have no effect but
    its result. An item that crashes its process twice gets the result of `crashed`. Fewer than `least` items are not
    worth the start of a process and are done in this one: the defaults suit items of a millisecond or two.
    """
    cores = usable_cores()
    errors: list[Exception] = []
    items = _until_error(items, errors)
    first = list(islice(items, least if cores > 1 else 0))
    if len(first) < least:
        yield from map(work, chain(first, items))
    else:
        items = chain(iter(first), items)
        del first
        with closing(Pool(work, crashed, cores)) as pool:
            pending: deque[tuple[list[Item], Future[list[Result]]]] = deque()
            sent = 0
            while (part := list(islice(items, batch))) or pending:
                if part:
                    pending.append((part, pool.submit(part)))
                    sent += len(part)
                # The longer the job turns out to be, the more processes it is worth.
                if not part or len(pending) > min(3 * cores, 4 + 2 * sent // least):
                    part, future = pending.popleft()
                    yield from (results := future.result())
                    # What failed there is done again here, where it raises its own error with its own traceback.
                    yield from map(work, part[len(results) :])
    if errors:
        raise errors[0]


def _until_error(items: Iterable[Item], errors: list[Exception]) -> Iterator[Item]:
    """Yield the items, and put an error aside. An error must wait for the results of the items before it."""
    try:
        yield from items
    except Exception as error:
        errors.append(error)


class Pool(Generic[Item, Result]):
    """A thread for each process waits on its pipes, as Windows cannot wait on several."""

    def __init__(self, work: Callable[[Item], Result], crashed: Callable[[Item], Result], size: int) -> None:
        self._main, self._crashed = partial(_serve, pickle.dumps(work)), crashed
        self._threads = ThreadPoolExecutor(size, "gleanery-core")
        self._processes: dict[int, Child] = {}
        self._starting = threading.Lock()
        self._may_start = bool(sys.executable) and not hasattr(sys, "frozen")

    def submit(self, items: list[Item]) -> Future[list[Result]]:
        """Return the results, as far as the first item that raises an error.

        There are none if no process can be started.
        """
        return self._threads.submit(self._results_of, items)

    def close(self) -> None:
        with self._starting:
            self._may_start = False
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            process.close()

    def _results_of(self, items: list[Item]) -> list[Result]:
        if (results := self._ask(items)) is not None:
            return results
        results = []
        for item in items:
            if (alone := self._ask([item])) == []:
                break
            results += alone or [self._crashed(item)]
        return results

    def _ask(self, items: list[Item]) -> list[Result] | None:
        """Have this thread's process work on the items; return None if it died of them."""
        if not (process := self._own_process()):
            return []
        try:
            process.send(items)
            return cast(list[Result], process.receive())
        except PIPE_FAULTS:
            process.close()
            return None

    def _own_process(self) -> Child | None:
        process = self._processes.get(threading.get_ident())
        if process and process.wait(0) is None:
            return process
        try:
            with self._starting:
                if not self._may_start:
                    return None
                process = self._processes[threading.get_ident()] = Child(self._main, variables=_ONE_CORE, is_quiet=True)
            process.receive()
        except PIPE_FAULTS:  # as where Python is part of another program
            self._may_start = False
            if process:
                process.close()
            return None
        return process


def _serve(pickled_work: bytes, parent: Parent) -> NoReturn:
    """Answer each list of items with its results, for as long as the process lives."""
    try:
        work = pickle.loads(pickled_work)
        parent.send("ready")
        while True:
            results = list(_until_error(map(work, parent.receive()), []))
            try:
                parent.send(results)
            except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
                parent.send([])
    finally:
        os._exit(1)
