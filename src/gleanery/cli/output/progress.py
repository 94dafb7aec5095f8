"""Shows how a harvest is going, on standard error: a live line for each site on a terminal, plain lines in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from gleanery.cli.output.terminal import counted
from gleanery.pipeline.runtime.progress import Progress

_SECONDS_BETWEEN_LINES = 15
_MAX_LINES = 12


@contextmanager
def showing_progress() -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True)
    if not console.is_interactive:
        yield _Log(console).show
        return
    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, transient=True) as display:
        tasks: dict[str, bars.TaskID] = {}
        tally, finished = display.add_task("", total=None, visible=False), set[str]()

        def show(progress: Progress) -> None:
            if progress.stage == "finished":
                finished.add(progress.site)
                if progress.site in tasks:
                    display.remove_task(tasks.pop(progress.site))
                display.update(tally, description=f"{counted(len(finished), 'site')} finished", visible=bool(tasks))
            elif progress.site in tasks:
                display.update(tasks[progress.site], description=_line(progress))
            elif len(tasks) < _MAX_LINES:
                tasks[progress.site] = display.add_task(_line(progress), total=None)

        yield show


class _Log:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._shown_at: dict[tuple[str, str], float] = {}

    def show(self, progress: Progress) -> None:
        last = self._shown_at.get((progress.site, progress.stage))
        if progress.stage != "finished" and (last is None or time.monotonic() - last > _SECONDS_BETWEEN_LINES):
            self._shown_at[progress.site, progress.stage] = time.monotonic()
            self._console.out(_line(progress if last else Progress(progress.site, progress.stage)), highlight=False)


def _line(progress: Progress) -> str:
    doing = "reading the start page and the sitemaps" if progress.stage == "seeding" else progress.stage
    unit = "files" if progress.stage == "downloading" else "pages"
    pages = f", {progress.pages:,} {unit}" if progress.pages > 1 else ""
    return f"{progress.site}: {doing}{pages}" + (f", {progress.waiting:,} waiting" if progress.waiting else "")
