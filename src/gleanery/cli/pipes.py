"""Ending quietly when the output's reader has gone."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_CUT_OFF = 141  # what a shell reports for a program that a closed pipe has ended


@contextmanager
def quiet_when_cut_off() -> Iterator[None]:
    """End quietly when the output's pipe is closed.

    A reader such as `head` has had what it wanted. If it took the messages too, work may be left undone.
    """
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        took_messages = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
        # Python flushes both streams once more as it ends.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(_CUT_OFF if took_messages else 0)
