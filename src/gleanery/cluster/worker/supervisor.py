"""A worker: it runs one shift after another, each in a process of its own, and clears up after each."""

import logging
import os
import secrets
import signal
import socket
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gleanery.cluster.jobs import check_extra, check_is_shared, install
from gleanery.cluster.lease import LOST_DATABASE
from gleanery.cluster.takeover import take_over
from gleanery.cluster.timing import Timing
from gleanery.parallel import CORES_VARIABLE
from gleanery.pipeline.runtime.crash_journal import blamed_in
from gleanery.processes import Child, Parent
from gleanery.store.db.engine import database_url, open_database
from gleanery.store.db.errors import StoreError


def work(db: str, slots: int, timing: Timing, report: Callable[[str], None]) -> None:
    """Run a worker until SIGINT or SIGTERM. `slots` is how many jobs it runs at once. `report` must pickle."""
    check_extra()
    check_is_shared(database_url(db).get_backend_name() == "sqlite")
    with open_database(db) as database:
        install(database)
    os.environ.setdefault(CORES_VARIABLE, "1")  # a machine runs a worker for each core
    _Worker(db, slots, timing, report).run()


def _shift(arguments: tuple[Any, ...], log_level: int, report: Callable[[str], None], _: Parent) -> None:
    from gleanery.cluster.worker.shift import run_shift  # only the shift's own process needs the stages

    logger = logging.getLogger("gleanery")
    logger.setLevel(log_level)
    logger.addHandler(_Reporting(report))
    run_shift(*arguments)


class _Reporting(logging.Handler):
    def __init__(self, report: Callable[[str], None]) -> None:
        super().__init__()
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        self._report(record.getMessage())


class _Worker:
    def __init__(self, db: str, slots: int, timing: Timing, report: Callable[[str], None]) -> None:
        self._db, self._slots, self._timing, self._report = db, slots, timing, report
        self._is_stopping = False

    def run(self) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self._stop)
        while not self._is_stopping:
            name = f"{socket.gethostname()[:36]}:{os.getpid()}:{secrets.token_hex(3)}"
            with TemporaryDirectory(prefix="gleanery-worker-") as folder:
                code = self._run_shift(name, Path(folder))
                self._clear_up(name, Path(folder), code)
            if code and not self._is_stopping:
                time.sleep(self._timing.tick_seconds)
        self._report("Stopped. Other workers go on with its sites.")

    def _stop(self, *_: object) -> None:
        self._is_stopping = True

    def _run_shift(self, name: str, folder: Path) -> int:
        arguments = (database_url(self._db), name, folder, self._slots, self._timing, self._report)
        main = partial(_shift, arguments, logging.getLogger("gleanery").getEffectiveLevel(), self._report)
        with closing(Child(main, hears_ctrl_c=True)) as shift:
            while shift.wait(self._timing.tick_seconds / 5) is None and not self._is_stopping:
                pass
            shift.terminate()
            shift.wait(self._timing.silence.total_seconds())
        if (code := shift.wait() or 0) < 0 and not self._is_stopping:
            self._report(f"The worker's process was ended by signal {-code}. Starting another.")
        return code

    def _clear_up(self, name: str, folder: Path, code: int) -> None:
        """As soon as the database answers."""
        has_died, is_told = code not in (0, LOST_DATABASE) and not self._is_stopping, False
        while True:
            try:
                with open_database(self._db) as database:
                    take_over(database, name, self._timing, has_died=has_died, strikes=blamed_in(folder))
                return
            except StoreError as error:
                if self._is_stopping:
                    return
                if not is_told:
                    self._report(f"{error} Waiting for it.")
                is_told = True
                time.sleep(self._timing.tick_seconds)
