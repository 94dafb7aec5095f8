"""Control of the garbage collector, and of the memory that the process holds."""

import atexit
import ctypes
import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def tune_collector() -> None:
    """Make a process that is Gleanery's own start and end sooner. Call it before the large imports.

    By default the collector goes through all the imported classes and functions many times, and again at the exit.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def free_memory() -> None:
    """Give back the memory that a sample took, which a long crawl would otherwise hold to its end."""
    gc.collect()  # the sample's trees are held in cycles, and a crawl collects garbage too seldom to find them soon
    # The GNU C library keeps what one thread has freed for that thread alone.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
