import gzip
import shutil
import subprocess

import pytest

from tests.release.saving import SAVED
from tests.support.databases import new_postgres_database, postgres_programs


@pytest.fixture(params=sorted(folder.name for folder in SAVED.iterdir()))
def saved(request, tmp_path):
    folder = shutil.copytree(SAVED / request.param, tmp_path / "saved")
    for packed in list(folder.rglob("*.gz")):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    return folder


@pytest.fixture(params=["sqlite", "postgresql"])
def on(request, saved):
    """The arguments that name the project."""
    project, db = saved / request.param, None
    if request.param == "postgresql":
        db = new_postgres_database(request.getfixturevalue("postgres_server"))
        restore = [postgres_programs() / "psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", project / "dump.sql", db]
        subprocess.run(restore, check=True, capture_output=True)
    return {"project": project, "db": db}
