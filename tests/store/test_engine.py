import shutil
import sqlite3
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from gleanery.errors import InputError
from gleanery.project.project import ProjectBusy, fellow_writer, sole_writer
from gleanery.search.storage import tables as search_tables
from gleanery.store import cluster, migrations
from gleanery.store.db import engine, tables
from gleanery.store.db.engine import database_url as parsed
from gleanery.store.db.engine import open_database, without_password
from gleanery.store.db.errors import StoreError
from gleanery.store.migrations import FORMAT, FORMAT_TABLE, format_of
from gleanery.store.records import provenance
from gleanery.store.runs import Run, last_run, save_run
from gleanery.store.sites import add_site, all_sites
from tests.support.databases import (
    database_url,  # noqa: F401
    new_postgres_database,
    postgres_server,  # noqa: F401
)

# ruff: noqa: F811


def names(database):
    with database.reading() as connection:
        return list(all_sites(connection))


@pytest.mark.filterwarnings("ignore:.*index")
def test_the_migrations_give_the_tables_that_the_code_uses(database_url):
    with open_database(database_url) as database, database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": FORMAT_TABLE})
        used = [module.metadata for module in (tables, provenance, search_tables, cluster)]
        assert compare_metadata(context, used) == []
        assert format_of(connection) == FORMAT


def release_next_format(monkeypatch, folder, ending):
    scripts = shutil.copytree(migrations.SCRIPTS, folder / "scripts")
    (scripts / "versions" / "next.py").write_text(
        f"from alembic import op\nrevision, down_revision = '{FORMAT + 1}', '{FORMAT}'\n"
        f"def upgrade():\n    op.execute('CREATE TABLE later (id integer)')\n    {ending}\n"
    )
    monkeypatch.setattr(migrations, "SCRIPTS", scripts)
    for module in (migrations, engine):
        monkeypatch.setattr(module, "FORMAT", FORMAT + 1)


def test_an_older_database_is_migrated_and_keeps_its_rows(database_url, tmp_path, monkeypatch):
    with open_database(database_url) as database, database.transaction() as connection:
        add_site(connection, "a", "https://a.test/")
    release_next_format(monkeypatch, tmp_path, "pass")
    with open_database(database_url, create=False) as database, database.reading() as connection:
        assert (format_of(connection), inspect(connection).has_table("later")) == (FORMAT + 1, True)
        assert names(database) == ["a"]


def test_a_migration_that_fails_leaves_the_database_as_it_was(database_url, tmp_path, monkeypatch):
    with open_database(database_url) as database:
        release_next_format(monkeypatch, tmp_path, "1 / 0")
        with pytest.raises(ZeroDivisionError):
            open_database(database_url)
        with database.reading() as connection:
            assert (format_of(connection), inspect(connection).has_table("later")) == (FORMAT, False)


def test_a_newer_database_is_refused_and_left_alone(database_url):
    with open_database(database_url) as database:
        with database.transaction() as connection:
            connection.exec_driver_sql(f"UPDATE {FORMAT_TABLE} SET version_num = '99'")
        with pytest.raises(StoreError, match=f"has format 99, and this Gleanery reads up to format {FORMAT}. Upgrade"):
            open_database(database_url)
        with database.reading() as connection:
            assert format_of(connection) == 99


def test_reading_creates_nothing(database_url, tmp_path):
    with pytest.raises(InputError, match="holds no harvest yet"):
        open_database(database_url, create=False)
    assert not list(tmp_path.iterdir())


def test_a_failed_transaction_leaves_neither_rows_nor_tables(database_url):
    with open_database(database_url) as database:
        with pytest.raises(KeyboardInterrupt), database.transaction() as connection:
            connection.exec_driver_sql("CREATE TABLE half (id integer)")
            add_site(connection, "a", "https://a.test/")
            raise KeyboardInterrupt
        with database.reading() as connection:
            assert not inspect(connection).has_table("half")
        assert names(database) == []


def test_a_snapshot_is_one_state_and_holds_up_no_writer(database_url):
    with open_database(database_url) as database, database.snapshot() as reader:
        assert all_sites(reader) == {}
        with database.transaction() as writer:
            add_site(writer, "a", "https://a.test/")
        assert all_sites(reader) == {}
        assert names(database) == ["a"]


def test_a_moment_comes_back_as_the_same_moment(database_url):
    noon_in_tokyo = datetime(2026, 3, 1, 12, tzinfo=timezone(timedelta(hours=9)))
    with open_database(database_url) as database, database.transaction() as connection:
        site = add_site(connection, "a", "https://a.test/")
        save_run(connection, Run(site.id, 1, noon_in_tokyo, noon_in_tokyo))
        started = last_run(connection, site.id).started_at
    assert (started, started.tzinfo) == (noon_in_tokyo, UTC)


def test_a_lock_is_explained_and_the_next_write_goes_on(database_url, monkeypatch):
    monkeypatch.setattr(engine, "LOCK_WAIT_SECONDS", 0.05)
    with open_database(database_url) as database:
        with database.transaction() as other:
            if not database.is_sqlite:
                other.exec_driver_sql("LOCK TABLE gleanery_sites")
            with pytest.raises(StoreError, match="another program holds a lock"), database.transaction() as connection:
                add_site(connection, "a", "https://a.test/")
        with database.transaction() as connection:
            add_site(connection, "b", "https://b.test/")
        assert names(database) == ["b"]


def test_a_full_disk_is_explained_and_nothing_is_half_written(tmp_path):
    with open_database(tmp_path / "gleanery.db") as database:
        with pytest.raises(StoreError, match="the disk is full"), database.transaction() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")  # it stays at the present size
            add_site(connection, "small", "https://a.test/")
            add_site(connection, "large", "x" * 100_000)
        assert names(database) == []


def test_a_lost_connection_is_explained(postgres_server):
    with open_database(new_postgres_database(postgres_server)) as database:
        with pytest.raises(StoreError, match="connection to the database was lost"), database.transaction() as ours:
            add_site(ours, "a", "https://a.test/")
            ours.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
        assert names(database) == []


def test_postgresql_has_one_writer_at_a_time(postgres_server):
    url = new_postgres_database(postgres_server)
    with open_database(url) as first, open_database(url) as second, sole_writer(first):
        for writer in (sole_writer, fellow_writer):
            with pytest.raises(ProjectBusy, match="Another Gleanery process"), writer(second):
                pass
        assert names(second) == []


def test_a_missing_database_is_named_without_its_password(postgres_server):
    with pytest.raises(StoreError, match='database "absent" does not exist') as raised:
        open_database(postgres_server.replace("@", ":hunter2@") + "/absent")
    assert "hunter2" not in str(raised.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (path := tmp_path / "gleanery.db").write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match="not a database"):
        open_database(path)
    assert path.read_text() == "my notes\n" * 100


def test_a_path_may_hold_what_a_url_would_read_otherwise(tmp_path):
    (folder := tmp_path / "50% off? #1 物件").mkdir()
    open_database(folder / "gleanery.db").close()
    assert sqlite3.connect(folder / "gleanery.db").execute(f"SELECT * FROM {FORMAT_TABLE}").fetchall() == [
        (str(FORMAT),)
    ]


@pytest.mark.parametrize("url", ["postgresql://ann:hunter2@db.test/x", "postgres://ann@db.test/x?password=hunter2"])
def test_a_password_is_taken_out(url):
    assert without_password(parsed(url)) == "postgresql://ann@db.test/x"


@pytest.mark.parametrize("url", ["hunter2", "mysql://ann:hunter2@db.test/x", "postgresql://ann:a@hunter2@db.test/x"])
def test_a_bad_address_is_not_quoted(url):
    with pytest.raises(InputError, match="--db needs an address") as raised:
        parsed(url)
    assert "hunter2" not in str(raised.value)


def test_a_new_database_that_cannot_hold_all_text_is_refused(postgres_server):
    with open_database(new_postgres_database(postgres_server)) as database, database.session() as session:
        session.exec_driver_sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(StoreError, match=r"encoding LATIN1\. Pages need UTF-8"):
        open_database(f"{postgres_server}/latin")


@pytest.mark.parametrize("damage", ["DROP TABLE gleanery_messages", "ALTER TABLE gleanery_messages DROP COLUMN body"])
def test_a_missing_table_or_column_is_named(database_url, damage):
    with open_database(database_url) as database:
        with database.transaction() as connection:
            connection.exec_driver_sql(damage)
        with pytest.raises(StoreError, match=r"is missing \(.*gleanery_messages"), database.reading() as connection:
            connection.execute(tables.messages.select())


@pytest.mark.parametrize(
    "damage", [f"DROP TABLE {FORMAT_TABLE}", f"DELETE FROM {FORMAT_TABLE}", "UPDATE gleanery_sites SET memory = '{'"]
)
def test_a_damaged_row_is_told(tmp_path, damage):
    with open_database(tmp_path / "a.db") as database, database.transaction() as connection:
        add_site(connection, "a", "https://a.test/")
        connection.exec_driver_sql(damage)
    with pytest.raises(StoreError, match=r"(?i)restore"), open_database(tmp_path / "a.db") as database:
        names(database)
