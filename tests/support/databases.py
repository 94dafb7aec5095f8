"""Fixtures that give a test a database of its own, once on SQLite and once on a real PostgreSQL."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from gleanery.store.db.engine import open_database

_KINDS = ("sqlite", "postgresql")
_QUICK = ("fsync=off", "full_page_writes=off", "unix_socket_directories=")


def postgres_programs():
    """The folder of `initdb` and `postgres`. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Postgres:
    """A throwaway server on loopback. `url` has no database name."""

    def __init__(self, settings=_QUICK):
        self._settings = settings
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="gleanery-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        create = [postgres_programs() / "initdb", "-D", "data", "-U", "gleanery", "-A", "trust", "-E", "UTF8"]
        subprocess.run(
            [*create, "--no-locale", "-N"], user=self._user, cwd=self._folder, check=True, capture_output=True
        )
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgresql://gleanery@127.0.0.1:{self._port}"
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def start(self):
        import psycopg

        start = [postgres_programs() / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self._port)]
        start += [f"--{setting}" for setting in self._settings]
        with (self._folder / "log").open("a") as output:
            self.process = subprocess.Popen(start, user=self._user, cwd=self._folder, stderr=output)
        while True:
            try:
                return psycopg.connect(f"{self.url}/postgres").close()
            except psycopg.OperationalError:
                if self.process.poll() is not None:
                    raise RuntimeError(self.log) from None
                time.sleep(0.05)

    def stop(self):
        """With no checkpoint, as in a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


@contextmanager
def running_postgres(settings=_QUICK):
    with Postgres(settings) as server:
        yield server.url


def skip_without_postgres():
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")


def new_postgres_database(server, template=None):
    name = f"test_{secrets.token_hex(6)}"
    _administer(server, f"CREATE DATABASE {name} TEMPLATE {template or 'DEFAULT'}")
    return f"{server}/{name}"


def _administer(server, statement):
    import psycopg

    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(statement)


@pytest.fixture(scope="session")
def postgres_server():
    skip_without_postgres()
    with running_postgres() as url:
        yield url


@pytest.fixture(params=_KINDS)
def database_url(request, tmp_path):
    """An empty database, as `--db` takes it."""
    with _new_database(request, tmp_path) as url:
        yield url


@pytest.fixture(scope="session")
def templates():
    """For each kind of database, the name of one that has been migrated. Copying it is several times quicker."""
    return {}


@pytest.fixture(params=_KINDS)
def database(request, tmp_path, tmp_path_factory, templates):
    """An open database with the fixed tables, and no rows."""
    kind = request.param
    if kind not in templates:
        if kind == "sqlite":
            place = templates[kind] = tmp_path_factory.mktemp("template") / "gleanery.db"
        else:
            place = new_postgres_database(request.getfixturevalue("postgres_server"))
            templates[kind] = place.rpartition("/")[2]
        open_database(place).close()
    with _new_database(request, tmp_path, templates[kind]) as url, open_database(url) as opened:
        yield opened


@contextmanager
def _new_database(request, folder, template=None):
    if request.param == "sqlite":
        if template:
            shutil.copy(template, folder / "gleanery.db")
        yield f"sqlite:///{folder / 'gleanery.db'}"
        return
    server = request.getfixturevalue("postgres_server")
    yield (url := new_postgres_database(server, template))
    # Now, before its files reach the disk, this is many times quicker than at the end of the session.
    _administer(server, f"DROP DATABASE IF EXISTS {url.rpartition('/')[2]} WITH (FORCE)")
