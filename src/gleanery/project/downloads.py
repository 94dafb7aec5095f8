"""The project's `files` folder, in which each downloaded file is named by the hash of its content."""

import mimetypes
import re
from pathlib import Path

from gleanery.errors import GleaneryError
from gleanery.files.text import replacing
from gleanery.page.decoding import media_type
from gleanery.page.urls import is_file_name
from gleanery.project.project import Project
from gleanery.store.downloads import body_of, shared_files

_PATH = re.compile(r"files/[0-9a-f]{2}/[0-9a-f]{64}(?:\.[a-z0-9]{1,8})?")


def path_for(digest: str, url: str, content_type: str | None) -> str:
    kind, name = media_type(content_type), url.partition("?")[0].rpartition("/")[2].lower()
    by_type = mimetypes.guess_extension(kind) if kind != "application/octet-stream" else None
    ending = by_type or (Path(name).suffix if is_file_name(name) else "")
    path = f"files/{digest[:2]}/{digest}"
    return path + ending if _PATH.fullmatch(path + ending) else path


def write_file(project: Project, path: str, body: bytes) -> None:
    file = project.folder / path
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GleaneryError(f"{file.parent}: cannot be made: {error.strerror}.") from None
    with replacing(file) as draft:
        draft.write_bytes(body)


def copy_shared_files(project: Project) -> None:
    """Write into the folder the files that other machines have put into the database."""
    with project.database.reading() as connection:
        for path, digest in shared_files(connection):
            is_missing = _PATH.fullmatch(path) and not (project.folder / path).exists()
            if is_missing and (body := body_of(connection, digest)) is not None:
                write_file(project, path, body)
