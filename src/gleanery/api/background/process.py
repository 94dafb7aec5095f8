"""Runs long work in a process of its own, where a page that crashes the parser takes nothing else along."""

import os
import signal
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from gleanery.api.summary import Summary
from gleanery.errors import GleaneryError
from gleanery.pipeline.runtime.progress import Progress
from gleanery.processes import PIPE_FAULTS, Child, Parent
from gleanery.project.project import ProjectBusy
from gleanery.project.verdict import Verdict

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
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """Of the sites that a harvest has run. If there are any, the `error` is made of theirs."""


class JobProcess:
    def __init__(self, work: Work, *, is_harvest: bool) -> None:
        self._child = Child(partial(_do, work, is_harvest))
        self._is_stopped = False

    def stop(self) -> None:
        """Stop the job as Ctrl-C would. If that has no effect, the process is killed."""
        if not self._is_stopped:
            self._is_stopped = True
            self._child.stop(_SECONDS_TO_STOP)

    def follow(self, progress: Callable[[Progress], None]) -> Outcome:
        """It returns once the process has ended."""
        outcome = None
        with closing(self._child), suppress(*PIPE_FAULTS):
            while not isinstance(report := self._child.receive(), Outcome):
                progress(report)
            outcome = report
            self._child.wait(_SECONDS_TO_STOP)
        return outcome or (Outcome("stopped") if self._is_stopped else Outcome("failed", _CRASHED))


def _do(work: Work, is_harvest: bool, parent: Parent) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    unsent: dict[str, Progress] = {}

    def send(report: Progress | Outcome) -> None:
        with suppress(OSError):
            parent.send(report)

    def progress(report: Progress) -> None:
        unsent[report.site] = report

    def keep_in_touch() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_REPORTS)
            for site in list(unsent):
                send(unsent.pop(site))

    try:
        parent.on_hang_up = partial(os.kill, os.getpid(), signal.SIGINT)
        threading.Thread(target=keep_in_touch, daemon=True).start()
        outcome = _outcome_of(work(progress=progress), is_harvest=is_harvest)
    except KeyboardInterrupt:
        outcome = Outcome("stopped")
    except GleaneryError as error:
        outcome = Outcome("busy" if isinstance(error, ProjectBusy) else "failed", str(error))
    except Exception:
        traceback.print_exc()
        outcome = Outcome("failed", "Gleanery ran into a fault of its own. The server's output has the details.")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    send(outcome)


def _outcome_of(result: Summary | str, *, is_harvest: bool) -> Outcome:
    if isinstance(result, str):
        return Outcome("finished", text=result)
    notices = {site.name: site.notices for site in result.sites if site.notices}
    if not is_harvest:  # the sites' errors are those of their earlier runs
        return Outcome("finished", notices=notices)
    error, verdicts = "\n".join(result.errors) or None, {site.name: site.verdict for site in result.sites}
    return Outcome("failed" if error else "finished", error, notices, verdicts=verdicts)
