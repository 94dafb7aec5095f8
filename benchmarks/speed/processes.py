"""What a command costs as a whole, with every process that it starts. It needs Linux."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

GLEANERY = (sys.executable, "-m", "gleanery")


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    megabytes: float
    """The peaks of its processes' resident memory, added up. The libraries that they share count once."""


def cost_of(command: Sequence[object], environment: Mapping[str, str] = {}) -> Cost:
    started, peaks = time.perf_counter(), dict[int, int]()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([str(part) for part in command], env=os.environ | environment, **quiet)
    while True:
        ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if ended:
            break
        peaks |= _peaks_of_children(process.pid)
        time.sleep(min(0.05, (time.perf_counter() - started) / 100))
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    kilobytes = usage.ru_maxrss + sum(peaks.values())
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, kilobytes / 1024)


def _peaks_of_children(parent: int) -> dict[int, int]:
    peaks = {}
    with suppress(OSError, IndexError):  # a thread or a child may end at any moment
        for children in Path(f"/proc/{parent}/task").glob("*/children"):
            for child in children.read_text().split():
                status = Path(f"/proc/{child}/status").read_text()
                peak, libraries = (int(status.split(name)[1].split()[0]) for name in ("VmHWM:", "RssFile:"))
                peaks[int(child)] = peak - libraries
    return peaks
