"""Runs long work in a process of its own, where a page that crashes the parser takes nothing else along."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Literal

from gleanery.api.summary import Summary
from gleanery.errors import GleaneryError
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.project import ProjectBusy

Work = Callable[..., Summary | str]
"""It takes `progress=`, and can be pickled."""

_SECONDS_BETWEEN_REPORTS = 0.2
_SECONDS_TO_STOP = 30
_CRASHED = "The work's process ended without a word. What it had stored is safe: start it again to go on."


@dataclass(frozen=True)
class Outcome:
    state: Literal["finished", "failed", "stopped", "busy"]
    error: str | None = None
    notices: dict[str, list[str]] = field(default_factory=dict)
    text: str | None = None


class JobProcess:
    def __init__(self, work: Work) -> None:
        context = multiprocessing.get_context("spawn")
        self._reports, reports = context.Pipe(duplex=False)
        lifeline, self._lifeline = context.Pipe(duplex=False)
        self._process = context.Process(target=_do, args=(work, reports, lifeline))
        self._process.start()
        reports.close()
        lifeline.close()
        self._kill_at: float | None = None

    def stop(self) -> None:
        """As Ctrl-C would. If that has no effect, the process is killed."""
        if self._kill_at is None:
            self._kill_at = time.monotonic() + _SECONDS_TO_STOP
            self._lifeline.close()

    def follow(self, progress: Callable[[Progress], None]) -> Outcome:
        """It returns once the process has ended."""
        outcome = None
        with self._reports, suppress(EOFError, OSError):
            while outcome is None:
                if self._kill_at and time.monotonic() > self._kill_at:
                    self._process.kill()
                if not self._reports.poll(1):
                    if not self._process.is_alive():
                        break
                elif isinstance(report := self._reports.recv(), Outcome):
                    outcome = report
                else:
                    progress(report)
        self._process.join()
        return outcome or (Outcome("stopped") if self._kill_at else Outcome("failed", _CRASHED))


def _do(work: Work, reports: Connection, lifeline: Connection) -> None:
    if hasattr(os, "setsid"):
        os.setsid()  # or a terminal's Ctrl-C would arrive twice, and the second would cut the last commit short
    signal.signal(signal.SIGINT, signal.default_int_handler)
    unsent: dict[str, Progress] = {}
    sending = threading.Lock()

    def send(report: Progress | Outcome) -> None:
        with sending, suppress(OSError):
            reports.send(report)

    def progress(report: Progress) -> None:
        unsent[report.site] = report

    def keep_in_touch() -> None:
        """The lifeline is cut to stop the work, and also when the process that started it dies."""
        with suppress(OSError):
            while not lifeline.poll(_SECONDS_BETWEEN_REPORTS):
                for site in list(unsent):
                    send(unsent.pop(site))
        os.kill(os.getpid(), signal.SIGINT)

    try:
        threading.Thread(target=keep_in_touch, daemon=True).start()
        outcome = _outcome_of(work(progress=progress))
    except KeyboardInterrupt:
        outcome = Outcome("stopped")
    except GleaneryError as error:
        outcome = Outcome("busy" if isinstance(error, ProjectBusy) else "failed", str(error))
    except Exception:
        traceback.print_exc()
        outcome = Outcome("failed", "Gleanery ran into a fault of its own. The server's output has the details.")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    send(outcome)


def _outcome_of(result: Summary | str) -> Outcome:
    if isinstance(result, str):
        return Outcome("finished", text=result)
    notices = {site.name: site.notices for site in result.sites if site.notices}
    return Outcome("failed" if result.errors else "finished", "\n".join(result.errors) or None, notices)
