"""A worker may fetch and write only while it knows that no other has been given its jobs."""

import math
import os
import time
from collections.abc import Callable
from datetime import timedelta
from typing import NoReturn

LOST_DATABASE, LOST_LEASE = 75, 76
"""The exit codes of a shift."""


class Lease:
    """It is checked before each request and each commit, so it also holds for a process that was suspended."""

    def __init__(self, length: timedelta, report: Callable[[str], None]) -> None:
        self._seconds, self._report = length.total_seconds(), report
        self._heartbeat = [math.inf, math.inf]

    def begin(self) -> None:
        self._heartbeat = _clocks()

    def renew(self, quiet_for: Callable[[], timedelta | None]) -> None:
        """Extend the lease. One that has lapsed can't be renewed: by now the jobs may be another's."""
        asked_at, quiet = _clocks(), quiet_for()
        self.check()
        if quiet is None:
            self.give_up("The other workers have taken this one for dead.", LOST_LEASE)
        self._heartbeat = [moment - quiet.total_seconds() for moment in asked_at]

    def check(self) -> None:
        if any(now - then > self._seconds for now, then in zip(_clocks(), self._heartbeat, strict=True)):
            self.give_up(f"The database has had no heartbeat from this worker for {self._seconds:g} s.", LOST_LEASE)

    def lose_database(self, why: str) -> NoReturn:
        """End the process for want of its database.

        A takeover ends the worker's sessions. One that wakes to find them gone blames its own silence.
        """
        self.check()
        self.give_up(why, LOST_DATABASE)

    def give_up(self, why: str, code: int) -> NoReturn:
        """End the process at once, from any thread. What is not committed is done again by the next job."""
        try:
            self._report(why)
        finally:
            os._exit(code)


def _clocks() -> list[float]:
    """Read two clocks. The first stands still while the machine sleeps, and the second can be set back."""
    return [time.monotonic(), time.time()]
