"""A database, SQLite or PostgreSQL, and its transactions."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from json import JSONDecodeError
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, MultipleResultsFound, NoResultFound

from gleanery.errors import InputError, MissingExtraError
from gleanery.store.db.errors import NEEDS_UTF8, StoreError, damaged, explained
from gleanery.store.db.locks import advisory_lock
from gleanery.store.migrations import FORMAT, format_of, migrate

LOCK_WAIT_SECONDS = 15.0

# Rows of a few kB leave a fifth of SQLite's usual pages empty. It applies to a new file, and to one being compacted.
_PAGE_SIZE = 16_384
_SQLITE_SETTINGS = (
    f"page_size={_PAGE_SIZE}",
    "journal_mode=WAL",
    "synchronous=NORMAL",
    "foreign_keys=ON",
    "cache_size=-8000",
    # Each batch rewrites many of the same index pages, which are then copied out of the log once and not every time.
    "wal_autocheckpoint=4000",
)
_CONNECT_SECONDS = 15
_SECRET_PARAMETERS = ("password", "sslpassword")

# The last one, with no connections, for the statements that it has compiled: those are a fifth of a small revisit.
_closed_engines: dict[tuple[URL, float], Engine] = {}


class Database:
    """`name` says where it is, with no password. `last_error` is the last that it had, which spares others the wait.

    `before_commit` may refuse a transaction, by raising.
    """

    def __init__(self, url: URL, lock_wait: float | None = None) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else without_password(url)
        self.last_error: StoreError | None = None
        self.seconds_between_commits = 2.0  # of a crawl
        self.before_commit: Callable[[], None] = lambda: None
        self._enclosing: Connection | None = None
        self._options = url, lock_wait or LOCK_WAIT_SECONDS
        create = _sqlite_engine if self.is_sqlite else _postgresql_engine
        closed = _closed_engines.pop(self._options, None)
        self._engine = closed or create(*self._options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_in_one_transaction(self) -> bool:
        return self._enclosing is not None

    def close(self) -> None:
        self._engine.dispose()
        _closed_engines.clear()
        _closed_engines[self._options] = self._engine

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All that is written in it is committed at its end, or nothing is."""
        if self._enclosing:
            yield self._enclosing
            return
        with self.reading() as connection:
            if self.is_sqlite:
                # A transaction that only later asks for the write lock is refused at once, instead of waiting for it.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            self.before_commit()
            connection.commit()

    @contextmanager
    def one_transaction(self) -> Iterator[Connection]:
        """Make all reading and writing meanwhile part of one transaction. Threads must take turns in it."""
        with self.transaction() as connection:
            self._enclosing = connection
            try:
                yield connection
            finally:
                self._enclosing = None

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For reading that takes several statements and must see one state, whatever a harvest commits meanwhile."""
        with self.reading() as connection:
            if not self._enclosing:
                begin = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def session(self) -> Iterator[Connection]:
        """A connection to PostgreSQL with no transaction, for locks that last until its end."""
        with self.reading() as connection:
            try:
                yield connection.execution_options(isolation_level="AUTOCOMMIT")
            finally:
                connection.invalidate()  # closing it frees the locks, and can't fail if it is already lost

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """It neither waits for a writer nor holds one up."""
        with self.explaining():
            opened = nullcontext(self._enclosing) if self._enclosing else self._engine.connect()
            with opened as connection:
                yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the database's trouble into a `StoreError`."""
        try:
            yield
        except DBAPIError as error:
            if (trouble := explained(error, self.name)) is None:
                raise
            self.last_error = trouble
            raise trouble from error
        except JSONDecodeError as error:  # of a cell that Gleanery wrote as JSON
            raise damaged(self.name) from error


def open_database(location: str | Path, *, create: bool = True) -> Database:
    """Open an SQLite file or a database's URL, and bring its tables up to the present format."""
    url = URL.create("sqlite", database=str(location)) if isinstance(location, Path) else database_url(location)
    database = Database(url)
    absent = InputError(f"{database.name} holds no harvest yet. Start one with: gleanery harvest URL")
    try:
        if database.is_sqlite and not create and not Path(database.name).exists():
            raise absent
        with database.reading() as connection:
            try:
                found = format_of(connection)
            except (NoResultFound, MultipleResultsFound, ValueError):
                raise damaged(database.name) from None
        if found is None and not create:
            raise absent
        if found is not None and found > FORMAT:
            raise StoreError(
                f"{database.name} has format {found}, and this Gleanery reads up to format {FORMAT}. "
                "Upgrade Gleanery; the database was left as it is."
            )
        if found != FORMAT:
            with database.transaction() as connection:
                advisory_lock(connection, "format")  # workers that start together all find an empty database
                if found is None:
                    _check_encoding(connection, database.name)
                migrate(connection)
            if found is not None and database.is_sqlite:
                _compact(database)
    except BaseException:
        database.close()
        raise
    return database


def _compact(database: Database) -> None:
    """Give the room that a migration has freed back to the disk.

    That is refused while another program has the file open, or the disk is full. New rows then fill the room.
    """
    with suppress(StoreError), database.reading() as connection:
        try:
            # Pages keep their size for as long as there is a write-ahead log.
            for statement in ("PRAGMA journal_mode=DELETE", f"PRAGMA page_size={_PAGE_SIZE}", "VACUUM"):
                connection.exec_driver_sql(statement)
        finally:
            connection.invalidate()  # the next connection sets the log up again
    database.last_error = None


def _check_encoding(connection: Connection, name: str) -> None:
    """Refuse a new database that could not hold every page's text. SQL_ASCII takes any bytes."""
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(f"{name} has the encoding {encoding}. {NEEDS_UTF8}")


def database_url(text: str) -> URL:
    """What was wrong with it is never quoted, since it may hold a password."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    # An unescaped @ in a password would leave the rest of the password in the host's name.
    if url and url.get_backend_name() in ("postgresql", "postgres") and "@" not in (url.host or ""):
        return url.set(drivername="postgresql")
    if url and url.get_backend_name() == "sqlite" and url.database:
        return URL.create("sqlite", database=str(Path(url.database).absolute()))
    raise InputError("--db needs an address such as postgresql://user@host/name. Write an @ in a password as %40.")


def without_password(url: URL) -> str:
    public = URL.create(url.drivername, url.username, None, url.host, url.port, url.database, url.query)
    return public.difference_update_query(_SECRET_PARAMETERS).render_as_string()


def _sqlite_engine(url: URL, lock_wait: float) -> Engine:
    # The driver's own BEGIN would come too late for a change of tables, so `transaction` sends it.
    # Each connection has a cache, which another's write empties, so the one used last is used again.
    engine = create_engine(url, connect_args={"timeout": lock_wait, "isolation_level": None}, pool_use_lifo=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    return engine


def _postgresql_engine(url: URL, lock_wait: float) -> Engine:
    defaults = {"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8"}
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={name: value for name, value in defaults.items() if name not in url.query},
        )
    except ImportError:
        raise MissingExtraError("PostgreSQL", "postgres") from None

    @event.listens_for(engine, "engine_connect")
    def prepare(connection: Connection) -> None:
        if not connection.info.get("prepared"):
            connection.exec_driver_sql(f"SET lock_timeout = {round(lock_wait * 1000)}")
            connection.commit()
            connection.info["prepared"] = True

    return engine
