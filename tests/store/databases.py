"""Fixtures that give a test an empty database, once on SQLite and once on a real PostgreSQL."""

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

_QUICK = ("fsync=off", "full_page_writes=off", "unix_socket_directories=")


def postgres_programs():
    """The folder of `initdb` and `postgres`. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


@contextmanager
def running_postgres(settings=_QUICK):
    """A throwaway server on loopback. Gives its address, with no database name."""
    import psycopg

    # PostgreSQL refuses to run as root.
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="gleanery-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        programs, data = postgres_programs(), Path(folder, "data")
        create = [programs / "initdb", "-D", data, "-U", "gleanery", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(create, user=user, cwd=folder, check=True, capture_output=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        start = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(port)]
        start += [f"--{setting}" for setting in settings]
        url, log = f"postgresql://gleanery@127.0.0.1:{port}", Path(folder, "log")
        with log.open("w") as output, subprocess.Popen(start, user=user, cwd=folder, stderr=output) as server:
            try:
                while True:
                    try:
                        psycopg.connect(f"{url}/postgres").close()
                        break
                    except psycopg.OperationalError:
                        if server.poll() is not None:
                            raise RuntimeError(log.read_text()) from None
                        time.sleep(0.05)
                yield url
            finally:
                server.send_signal(signal.SIGQUIT)


def new_postgres_database(server):
    name = f"test_{secrets.token_hex(6)}"
    _administer(server, f"CREATE DATABASE {name}")
    return f"{server}/{name}"


def _administer(server, statement):
    import psycopg

    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(statement)


@pytest.fixture(scope="session")
def postgres_server():
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with running_postgres() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """As `--db` takes it."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'gleanery.db'}"
        return
    server = request.getfixturevalue("postgres_server")
    yield (url := new_postgres_database(server))
    # Now, before its files reach the disk, this is many times quicker than at the end of the session.
    _administer(server, f"DROP DATABASE IF EXISTS {url.rpartition('/')[2]} WITH (FORCE)")
