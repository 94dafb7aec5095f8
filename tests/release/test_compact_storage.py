"""The migrations that store each thing once, on the first release's saved project."""

import json
import sqlite3
from contextlib import closing
from operator import itemgetter

import pytest
from sqlalchemy import inspect

from gleanery.errors import GleaneryError
from gleanery.search.storage.packing import unpacked, unpacked_block
from gleanery.store.db.engine import Database, database_url, open_database
from gleanery.store.history import changes as history
from gleanery.store.records.followed import load_followed
from gleanery.store.records.migrate import stored_tables
from gleanery.store.records.row_values import RowValues, whole_says
from gleanery.values import json as exact_json

pytestmark = pytest.mark.parametrize("saved", ["0.1.0"], indirect=True)

SIGHTING = itemgetter("table_id", "source_id", "row_id")
STORY = 'A "long" story, 長い話 \\ 🎬\n' * 20
REWRITTEN = {"noted": {"url", "data"}, "changes": {"data"}, "sightings": {"says"}, "blocks": {"terms", "postings"}}
REWRITTEN |= {"contents": {"main_text"}, "format": {"version_num"}, "sources": {"record"}}


@pytest.fixture
def url(on):
    return on["db"] or f"sqlite:///{on['project'] / 'gleanery.db'}"


def execute(url, *statements):
    with Database(database_url(url)) as database, database.transaction() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def all_rows(url):
    with Database(database_url(url)) as database, database.reading() as connection:
        return {
            name.removeprefix("gleanery_"): [
                row._asdict() for row in connection.exec_driver_sql(f'SELECT * FROM "{name}"')
            ]
            for name in inspect(connection).get_table_names()
        }


def in_order(rows, columns):
    return sorted(repr([row[column] for column in sorted(columns)]) for row in rows)


def test_all_that_was_stored_can_be_read_again(url):
    story = f'{{"story": {json.dumps(STORY)}, "price": 0.10000000000000000001}}'
    execute(
        url,
        f"UPDATE gleanery_changes SET data = '{story}' WHERE number = 2",  # so two notes are like no change
        "CREATE VIEW mine AS SELECT number, data FROM gleanery_changes",
    )
    before = all_rows(url)
    with open_database(url) as database, database.reading() as connection:
        after = all_rows(url)
        for table, rows in before.items():
            kept = rows[0].keys() - REWRITTEN.get(table, set()) if rows else ()
            assert in_order(after[table], kept) == in_order(rows, kept), table

        site_ids = {row["name"]: row["id"] for row in before["sites"]}
        assert {(site_ids[change.site], change.number): change.data for change in history.read_changes(connection)} == {
            (row["site_id"], row["number"]): exact_json.loads(row["data"]) for row in before["changes"]
        }
        outlines = connection.exec_driver_sql("SELECT data FROM mine WHERE number = 2").scalars().all()
        assert outlines == ['{"story": "…", "price": 0.10000000000000000001}'] * 2
        for row in before["noted"]:
            [noted] = history.noted_among(connection, row["schema_name"], [row["record_id"]]).values()
            assert noted == (row["record_id"], row["url"], row["data"])
        of_changes, of_notes = (
            {(row["site_id"], row["pack"], row["position"]) for row in after[table]} for table in ("changes", "noted")
        )
        assert 0 < len(of_notes - of_changes) <= 2

        said = {}
        for entry in before["tables"]:
            values = RowValues(
                stored_tables(connection, entry["schema_name"]).tables[entry["name"]], connection.dialect
            )
            in_rows = values.load(connection, [row["_id"] for row in before[entry["name"]]])
            for row in (row for row in after["sightings"] if row["table_id"] == entry["id"]):
                in_row = in_rows.get(row["row_id"], {}) if row["decides"] else {}
                said[SIGHTING(row)] = whole_says(row["says"], in_row)
        assert said == {SIGHTING(row): json.loads(row["says"]) for row in before["sightings"]}
        assert all('"title":[null' not in row["says"] for row in after["sightings"] if row["decides"])
        assert any('"title":[null' in row["says"] for row in before["sightings"] if row["decides"])

    blocks = {row["id"]: unpacked_block(row["postings"]) for row in after["blocks"]}
    for row in before["blocks"]:
        terms, postings = blocks[row["id"]]
        assert terms == row["terms"].split("\n")
        assert [array.tolist() for array in postings] == [array.tolist() for array in unpacked(row["postings"])]


def test_what_followed_pages_said_is_kept(url):
    before = [row for row in all_rows(url)["sources"] if row["record"]]
    assert before
    with open_database(url) as database, database.reading() as connection:
        for row in before:
            [record] = load_followed(connection, row["schema_name"], [row["id"]]).values()
            assert {"data": record.data, "text": record.text} == exact_json.loads(row["record"])


def test_one_that_is_refused_at_its_last_step_changes_nothing(url):
    in_the_way = "INDEX mine ON gleanery_blocks (terms)"
    if url.startswith("postgresql"):
        in_the_way = "VIEW mine AS SELECT terms FROM gleanery_blocks"
    execute(url, f"CREATE {in_the_way}")
    before = all_rows(url)
    with pytest.raises(GleaneryError, match=r"(?s)view or index of yours is in the way.*mine"):
        open_database(url)
    assert all_rows(url) == before
    execute(url, f"DROP {in_the_way.split()[0]} mine")
    open_database(url).close()
    assert all_rows(url)["snapshots"]


@pytest.mark.parametrize("is_in_use", [False, True])
def test_a_file_is_compacted_unless_it_is_in_use_and_a_broken_view_is_no_obstacle(saved, is_in_use, monkeypatch):
    monkeypatch.setattr("gleanery.store.db.engine.LOCK_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(file := saved / "sqlite/gleanery.db")) as other:
        other.executescript("PRAGMA journal_mode=WAL; CREATE VIEW 'my: view' AS SELECT * FROM dropped_long_ago")
        other.execute("CREATE TRIGGER mine INSTEAD OF DELETE ON 'my: view' BEGIN SELECT ':a ?'; END")
        query = "SELECT sql FROM sqlite_master WHERE name LIKE 'm%' AND type != 'table' ORDER BY name"
        mine = other.execute(query).fetchall()
        if not is_in_use:
            other.close()
        with open_database(file) as database, database.transaction() as connection:
            names = ("journal_mode", "integrity_check", "page_size")
            found = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]
            assert found == ["wal", "ok", 4096 if is_in_use else 16_384]
            assert database.last_error is None and history.last_change(connection, 1)
            assert connection.exec_driver_sql(query).all() == mine
