"""The event loop that a crawl runs on."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

if sys.platform == "win32":
    _new_loop = asyncio.new_event_loop
else:
    from uvloop import new_event_loop as _new_loop


def run(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, on the fastest loop that this system has."""
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        return runner.run(work)
