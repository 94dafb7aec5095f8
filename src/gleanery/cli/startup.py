"""Cuts the fixed costs of a command that takes a second or two."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def short_run() -> Iterator[None]:
    """Idle threads for linear algebra, and searching the imports for garbage, would be a third of its time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # so that the collection at exit passes over all of it too
        gc.enable()
