"""Answers with a file that is written for the request."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from gleanery.api.tables.views import Exported


def download(name: str, write: Callable[[Path], Exported]) -> FileResponse:
    """Send the file that `write` puts into an empty folder, under this name and its own ending."""
    folder = Path(tempfile.mkdtemp(prefix="gleanery-export-"))
    try:
        path, total, notes = write(folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    headers = {"Gleanery-Count": str(total)} | ({"Gleanery-Notes": quote(" ".join(notes))} if notes else {})
    cleanup = BackgroundTask(shutil.rmtree, folder)
    return FileResponse(path, headers=headers, filename=f"{name}{path.suffix}", background=cleanup)
