"""Where a project's database is. It imports little, for commands that must start quickly."""

from pathlib import Path

from gleanery.errors import InputError
from gleanery.store.db.engine import Database, open_database

PROJECT_FILE = "gleanery.yaml"


def database_of(folder: Path | str = ".", db: str | None = None) -> Database:
    """Open the project's database for reading. With `db` the folder need not be a project."""
    if not db:
        check_is_project(Path(folder))
    return open_database(location_of(Path(folder), db), create=False)


def location_of(folder: Path, db: str | None) -> str | Path:
    return db or _named_in(folder / PROJECT_FILE) or folder / "gleanery.db"


def check_is_project(folder: Path) -> None:
    if not (folder / PROJECT_FILE).is_file():
        raise InputError(
            f"{folder.absolute()} is not a project: it has no {PROJECT_FILE}. "
            "Name one with --project, or start one with: gleanery harvest URL"
        )


def _named_in(file: Path) -> str | None:
    # With the zero bytes taken out, the word is also found in UTF-16.
    if not file.is_file() or b"database" not in file.read_bytes().replace(b"\0", b""):
        return None
    from gleanery.files.text import read_text
    from gleanery.files.yaml import parse_yaml

    named = parse_yaml(read_text(file), str(file)).mapping("the project").get("database")
    return str(named.plain()) if named and named.value else None
