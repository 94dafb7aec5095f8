"""A project is a folder: gleanery.yaml, recipes/, and the database unless that is elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from gleanery.errors import GleaneryError, InputError
from gleanery.pipeline.location import PROJECT_FILE, check_is_project, database_of, location_of
from gleanery.pipeline.project_file import ProjectFile
from gleanery.store.engine import Database, database_url, open_database, without_password

_RECIPES, _LOCK = "recipes", ".gleanery.lock"


class ProjectBusy(GleaneryError):
    """Another process is writing to the project."""


class Project:
    def __init__(self, folder: Path, file: ProjectFile, database: Database) -> None:
        self.folder = folder
        self.file = file
        self.database = database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def recipe_path(self, site_name: str) -> Path:
        return self.folder / _RECIPES / f"{site_name}.yaml"


def open_project(folder: Path | str = ".", db: str | None = None) -> Project:
    """For reading, which works while a harvest runs."""
    folder = Path(folder)
    return Project(folder, ProjectFile(folder / PROJECT_FILE), database_of(folder, db))


@contextmanager
def writing_to(folder: Path | str = ".", db: str | None = None, *, create: bool = False) -> Iterator[Project]:
    """The project, with no other process writing to it."""
    folder = Path(folder)
    if not create:
        check_is_project(folder)
    with _locked(folder):
        file = ProjectFile(folder / PROJECT_FILE)
        with Project(folder, file, open_database(location_of(folder, db))) as project:
            if db:
                file.database = without_password(database_url(db))
            with project.database.sole_writer():
                yield project


def is_busy(folder: Path) -> bool:
    """Whether a process is writing to the project now."""
    try:
        with FileLock(folder / _LOCK, blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system releases the lock when its process ends, however it ends."""
    lock = FileLock(folder / _LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0.5)  # `is_busy` holds it for an instant
    except Timeout:
        raise ProjectBusy(f"Another Gleanery process is writing to {folder}. Wait for it to end, or stop it.") from None
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(f"{folder} can't be a project's folder: {cause}.") from None
    try:
        yield
    finally:
        lock.release()
