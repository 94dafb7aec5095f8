"""A project is a folder: gleanery.yaml, recipes/, and the database unless that is elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlalchemy import Connection

from gleanery.errors import GleaneryError, InputError
from gleanery.project.config import ProjectFile
from gleanery.project.location import PROJECT_FILE, check_is_project, database_of, location_of
from gleanery.store.cluster import UNDER_WAY, count_submissions
from gleanery.store.db.engine import Database, database_url, open_database, without_password
from gleanery.store.db.locks import become_fellow_writer, become_sole_writer, has_sole_writer
from gleanery.store.runs import mark_inactive

_RECIPES, _LOCK = "recipes", ".gleanery.lock"


class ProjectBusy(GleaneryError):
    """Another process is writing to the project."""


class Project:
    """A worker's folder is temporary, and `keeps_copies` of no recipes."""

    def __init__(self, folder: Path, file: ProjectFile, database: Database, *, keeps_copies: bool = True) -> None:
        self.keeps_copies = keeps_copies
        self.folder = folder
        self.file = file
        self.database = database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def recipe_path(self, site_name: str) -> Path:
        return self.folder / _RECIPES / f"{site_name}.yaml"

    def own_files(self) -> list[Path]:
        """List the files that the project is made of, and those that its settings name."""
        files = [self.folder / PROJECT_FILE, self.folder / _LOCK, *(self.folder / _RECIPES).glob("*")]
        if self.database.is_sqlite:
            files += [Path(self.database.name + ending) for ending in ("", "-wal", "-shm")]
        for site in self.file.sites():
            files += [*site.settings.paths().values(), *([Path(site.schema)] if site.schema else [])]
        return [file for file in files if file.is_file()]


def open_project(folder: Path | str = ".", db: str | None = None) -> Project:
    """Open a project for reading, which works while a harvest runs."""
    folder = Path(folder)
    return Project(folder, ProjectFile(folder / PROJECT_FILE), database_of(folder, db))


@contextmanager
def writing_to(folder: Path | str = ".", db: str | None = None, *, create: bool = False) -> Iterator[Project]:
    """Open the project, with no other process writing to it. A cluster's workers step aside meanwhile."""
    with holding_folder(folder, db, create=create) as project, sole_writer(project.database):
        yield project


@contextmanager
def harvesting_in(folder: Path | str = ".", db: str | None = None, *, create: bool = False) -> Iterator[Project]:
    """Open the project for a local harvest, unless a cluster has its sites: that would hold the cluster up."""
    with holding_folder(folder, db, create=create) as project:
        with project.database.reading() as connection:
            if count_submissions(connection, (*UNDER_WAY, "scheduled")):
                raise ProjectBusy(
                    f"A cluster has sites of {project.database.name} in hand. "
                    "Add --cluster, or take them back with: gleanery stop"
                )
        with sole_writer(project.database):
            yield project


@contextmanager
def holding_folder(folder: Path | str = ".", db: str | None = None, *, create: bool = False) -> Iterator[Project]:
    """Open the project, with no other process writing to its folder. Other folders may name the same database."""
    folder = Path(folder)
    if not create:
        check_is_project(folder)
    with _locked(folder):
        file = ProjectFile(folder / PROJECT_FILE)
        with Project(folder, file, open_database(location_of(folder, db))) as project:
            if db:
                file.database = without_password(database_url(db))
            yield project


@contextmanager
def sole_writer(database: Database) -> Iterator[None]:
    with _writer(database, become_sole_writer):
        with database.transaction() as connection:
            mark_inactive(connection)
        yield


def fellow_writer(database: Database) -> AbstractContextManager[None]:
    """Beside a cluster's workers."""
    return _writer(database, become_fellow_writer)


def is_busy(folder: Path) -> bool:
    """Tell whether a process is writing to the project's folder now."""
    try:
        with FileLock(folder / _LOCK, blocking=False):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def has_writer(project: Project, connection: Connection) -> bool:
    """Tell whether a process is writing to the project, also from another folder with the same database."""
    return is_busy(project.folder) if project.database.is_sqlite else has_sole_writer(connection)


def unusable_folder(folder: Path, error: OSError) -> InputError:
    cause = "it is a file" if folder.is_file() else error.strerror
    return InputError(f"{folder} can't be a project's folder: {cause}.")


@contextmanager
def _writer(database: Database, become: Callable[[Connection], bool]) -> Iterator[None]:
    with nullcontext() if database.is_sqlite else database.session() as session:
        if session and not become(session):
            raise _busy(database.name)
        yield


def _busy(place: str | Path) -> ProjectBusy:
    return ProjectBusy(f"Another Gleanery process is writing to {place}. Wait for it to end, or stop it.")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The system releases the lock when its process ends, however it ends."""
    lock = FileLock(folder / _LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0.5)  # `is_busy` holds it for an instant
    except Timeout:
        raise _busy(folder) from None
    except OSError as error:
        raise unusable_folder(folder, error) from None
    try:
        yield
    finally:
        lock.release()


def start_project(folder: Path, db: str | None) -> bool:
    """Make what is missing of the folder, its file and its database, and tell whether the project is new.

    It takes no lock, since a harvest may be running in a project that exists.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unusable_folder(folder, error) from None
    open_database(location_of(folder, db)).close()
    if (folder / PROJECT_FILE).exists():
        return False
    file = ProjectFile(folder / PROJECT_FILE)
    file.database = without_password(database_url(db)) if db else None
    file.save()
    return True
