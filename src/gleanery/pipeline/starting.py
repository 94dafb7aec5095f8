"""Starts a project that has no site yet."""

from pathlib import Path

from gleanery.pipeline.location import PROJECT_FILE, location_of
from gleanery.pipeline.project import unusable_folder
from gleanery.pipeline.project_file import ProjectFile
from gleanery.store.engine import database_url, open_database, without_password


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
