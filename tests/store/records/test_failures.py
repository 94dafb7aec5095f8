"""Trouble in the middle of a write leaves no half-written record, and the next write goes on."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from gleanery.store.db.errors import StoreError
from tests.store.records.shelf import MOVIE, Shelf, actor, page


def films(numbers):
    return [page(f"/{n}", {"title": "x" * 3000, "cast": [actor("star"), actor(f"extra{n}")]}) for n in numbers]


def test_a_full_disk_or_a_lost_connection(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(*films([0]))
    before = shelf.dump()
    with pytest.raises(StoreError, match=r"(?i)full|lost"), database.transaction() as connection:

        @event.listens_for(connection, "before_cursor_execute")
        def fail_after_the_films(connection, cursor, statement, *_):
            if statement.startswith('INSERT INTO "actor"') and database.is_sqlite:
                cursor.execute("PRAGMA max_page_count = 1")
            elif statement.startswith('INSERT INTO "actor"'):
                shelf.sql(f"SELECT pg_terminate_backend({cursor.connection.info.backend_pid}, 5000)")

        shelf.tables.write(connection, films(range(1, 200)))
    database.close()
    assert shelf.dump() == before
    shelf.write(*films(range(1, 200)))
    assert shelf.do("count") == 200


def test_two_writers_at_once_insert_a_shared_row_once(database):
    shelf = Shelf(database, MOVIE)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shelf.write, films(range(8))))
    assert shelf.sql("SELECT (SELECT count(*) FROM actor), (SELECT count(*) FROM movie_cast)") == [(9, 16)]
