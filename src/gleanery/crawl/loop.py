"""The event loop that a crawl runs on."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

# At Python's 700, a batch of pages outlives many collections, and a seventh of a harvest's time goes into those.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

if sys.platform == "win32":
    _new_loop = asyncio.new_event_loop
else:
    from uvloop import new_event_loop as _new_loop


def run(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, on the fastest loop that this system has."""
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, _OBJECTS_BETWEEN_COLLECTIONS), *older)
    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(work)
    finally:
        gc.set_threshold(young, *older)
