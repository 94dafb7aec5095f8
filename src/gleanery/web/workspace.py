"""The project that the app serves, as a route receives it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from gleanery.api.background.manager import Jobs
from gleanery.project.project import Project, open_project, writing_to


class Workspace:
    """Each request opens the project afresh, so it sees what a harvest or an editor has changed meanwhile."""

    def __init__(self, folder: Path, db: str | None) -> None:
        self.folder = folder
        self.db = db
        self.jobs = Jobs(folder)
        self.turn = Lock()
        """Held by a request that writes, so that the next waits for it instead of finding the project busy."""

    def reading(self) -> AbstractContextManager[Project]:
        """It works while a harvest runs."""
        return open_project(self.folder, self.db)

    @contextmanager
    def editing(self) -> Iterator[Project]:
        """For changing only the files that a user may edit too, which works while a harvest runs."""
        with self.turn, self.reading() as project:
            yield project

    @contextmanager
    def writing(self) -> Iterator[Project]:
        """While a harvest runs it raises `ProjectBusy`."""
        with self.turn, writing_to(self.folder, self.db) as project:
            yield project


def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Served = Annotated[Workspace, Depends(_workspace)]
