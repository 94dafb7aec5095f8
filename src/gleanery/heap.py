"""Control of the garbage collector, and of the memory that the process holds."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_learning_caches: list[Callable[[], None]] = []


def tune_collector() -> None:
    """Make a process that is Gleanery's own start and end sooner. Call it before the large imports.

    By default the collector goes through all the imported classes and functions many times, and again at the exit.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Aligning makes a great many objects that all live to its end, so searching them for garbage is wasted time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def free_memory() -> None:
    """Give back the memory that a sample took, which a long crawl would otherwise hold to its end."""
    gc.collect()  # the sample's trees are held in cycles, and a crawl collects garbage too seldom to find them soon
    # The GNU C library keeps what one thread has freed for that thread alone.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def learning_cache(size: int) -> Callable[[Function], Function]:
    """Like `lru_cache`, for what only the survey and the learner ask for. It lasts until `free_learning_caches`."""

    def cached(function: Function) -> Function:
        wrapper = lru_cache(size)(function)
        _learning_caches.append(wrapper.cache_clear)
        return cast(Function, wrapper)

    return cached


def free_learning_caches() -> None:
    for clear in _learning_caches:
        clear()
    free_memory()
