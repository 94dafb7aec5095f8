"""Gives back the memory that a sample took, which a long crawl would otherwise hold to its end."""

import ctypes
import gc
import sys


def free_memory() -> None:
    gc.collect()  # the sample's trees are held in cycles, and a crawl collects garbage too seldom to find them soon
    # The GNU C library keeps what one thread has freed for that thread alone.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
