"""Real workers for tests, and shops that know to the microsecond when each request came and from which worker."""

import os
import socket
import struct
import subprocess
import sys
import threading
import time
from itertools import pairwise

from gleanery.cluster import workers
from gleanery.store.db.errors import StoreError
from tests.support.server import _Handler
from tests.support.shop import Shop

BY_WORKER = {"X-Worker": "${TEST_WORKER}"}
"""Headers that each worker fills in with its own number."""
ALONE = "one process"
"""The user agent whose requests are not timed."""

_SO_TIMESTAMP = 29
_QUICK_WORKER = """
import sys
from dataclasses import replace
from datetime import timedelta
from gleanery.cli.log import log
from gleanery.cluster.timing import Timing
from gleanery.cluster.worker.supervisor import work
timing = Timing(float(sys.argv[3]), silence=timedelta(seconds=8), first_retry=timedelta(seconds=0.002))
timing = replace(timing, stuck_seconds=float(sys.argv[4]))
work(sys.argv[1], int(sys.argv[2]), timing, log)
"""


def until(condition, seconds=240):
    """What the condition gives, as soon as it is true. A database that is away makes it false."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        try:
            if found := condition():
                return found
        except StoreError:
            pass
        time.sleep(0.1)
    raise AssertionError("it never came true")


class _TimingHandler(_Handler):
    """The kernel's time for a request's arrival, since on a busy machine this thread may see it much later."""

    def handle_one_request(self):
        _, stamps, *_ = self.connection.recvmsg(1, 64, socket.MSG_PEEK)
        seconds, microseconds = struct.unpack("ll", stamps[0][2]) if stamps else (0, 0)
        self._at = seconds + microseconds / 1e6
        super().handle_one_request()

    def do_GET(self):
        if self._at and self.headers["User-Agent"] != ALONE:
            self.server.arrivals.append((self._at, self.headers["X-Worker"], self.path))
        super().do_GET()


class TimedShop(Shop):
    """`arrivals` has the time, the worker and the path of each request."""

    def __init__(self, size=24):
        super().__init__(size)
        self.RequestHandlerClass, self.arrivals = _TimingHandler, []
        self.socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMP, 1)

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.socket.shutdown(socket.SHUT_RDWR)
        self.server_close()

    def _accept(self):
        """With no polling, which fifty shops would spend a core on."""
        while not self.closing.is_set():
            self.handle_request()

    @property
    def least_gap(self):
        return min(later - earlier for (earlier, *_), (later, *_) in pairwise(sorted(self.arrivals)))

    @property
    def served(self):
        return {worker for _, worker, _ in self.arrivals}

    def silence_after(self, path):
        """From the first request for it, to the next for anything."""
        pairs = pairwise(sorted(self.arrivals))
        return next(later - earlier for (earlier, _, asked), (later, *_) in pairs if asked == path)


class Fleet:
    """Each worker has a folder of its own, for its work, its temporary files and its log."""

    def __init__(self, db, folder):
        self.db, self._folder, self.processes = db, folder, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()
        print(self.log)

    def start(self, jobs=4, job_seconds=300, stuck_seconds=3600, **variables):
        """A worker that takes over, and tries again, sooner than the command's."""
        return self._start(["-c", _QUICK_WORKER, self.db, jobs, job_seconds, stuck_seconds], variables)

    def start_command(self, *options):
        return self._start(["-m", "gleanery", "worker", "--db", self.db, *options], {})

    def _start(self, arguments, variables):
        number = str(len(self.processes))
        (home := self._folder / f"worker-{number}").mkdir()
        env = os.environ | {"TEST_WORKER": number, "TMPDIR": str(home), "OMP_NUM_THREADS": "1"} | variables
        with (home / "log").open("w") as log:
            command = [sys.executable, *map(str, arguments)]
            self.processes.append(subprocess.Popen(command, cwd=home, env=env, stderr=log, start_new_session=True))
        return self.processes[-1]

    @property
    def log(self):
        return "\n".join(path.read_text() for path in sorted(self._folder.glob("worker-*/log")))

    def status_of(self, process):
        return next((each for each in workers(db=self.db) if f":{process.pid}:" in each.name), None)
