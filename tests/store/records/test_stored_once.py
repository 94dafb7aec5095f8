"""A text stands in its row and in no sighting, and once in the history."""

import json

import pytest

from gleanery.store.db.errors import StoreError
from gleanery.store.history import changes as history
from gleanery.store.history.snapshots import Snapshot, delete_unused_snapshots
from gleanery.store.sites import add_site, all_sites
from tests.store.records.shelf import Shelf, day, page

BOOK = "{name: book, key: [isbn], fields: {isbn: text, story: text, tags: {type: text, many: true}}}"


def book(story):
    return {"isbn": "1", "story": story, "tags": [story.upper()]}


def times_said(shelf, text):
    return sum(text in says for (says,) in shelf.sql("SELECT says FROM gleanery_sightings"))


def test_a_text_leaves_its_sighting_only_while_the_row_holds_it(database):
    shelf = Shelf(database, BOOK)
    shelf.write(page("/longer", book("first"), text={"story": "as shown"}))
    assert (times_said(shelf, "first"), times_said(shelf, "as shown")) == (0, 0)
    shelf.write(page("/a", book("second")))
    assert shelf.data() == [book("second")]
    assert (times_said(shelf, "first"), times_said(shelf, "second")) == (1, 0)
    shelf.write(page("/a"))
    [record] = shelf.records()
    assert (record.data, record.text["story"], times_said(shelf, "first")) == (book("first"), "as shown", 0)


@pytest.mark.parametrize("edit", ["UPDATE book SET story = NULL", "UPDATE book SET story = 'x'", "DELETE FROM book"])
def test_a_row_that_was_edited_is_mended_when_its_page_is_read_again(database, edit):
    shelf = Shelf(database, BOOK)
    shelf.write(page("/a", book("first")))
    shelf.sql(edit)
    shelf.write(page("/longer", {"isbn": "1"}))
    shelf.write(page("/a", book("first")))
    assert shelf.data() == [book("first")]


def test_a_change_and_its_note_share_a_snapshot_which_lasts_while_either_does(database):
    shelf = Shelf(database, BOOK)
    records = [Snapshot(id, f"/{id}", json.dumps({"isbn": id, "story": f"{id} é" * 30_000})) for id in range(3)]
    with database.transaction() as connection:
        add_site(connection, "a", "https://a.test/")
        site_id = all_sites(connection)["a"].id
        history.note(connection, site_id, "book", records, [("new", each, []) for each in records], day(0))
        history.note(connection, site_id, "book", [Snapshot(0, "/0", "{}")], [], day(1))
        history.note(connection, site_id, "book", [edited := Snapshot(0, "/moved", "{}")], [], day(2))
        delete_unused_snapshots(connection, site_id)
        assert history.noted_among(connection, "book", range(3)) == {0: edited, 1: records[1], 2: records[2]}
        assert [change.data for change in history.read_changes(connection)] == [json.loads(r.data) for r in records]
    assert shelf.sql("SELECT pack FROM gleanery_snapshots ORDER BY pack") == [(1,), (2,), (4,)]
    assert shelf.sql("SELECT data FROM gleanery_changes WHERE number = 2") == [('{"isbn": 1, "story": "…"}',)]

    shelf.sql("UPDATE gleanery_snapshots SET body = substr(body, 1, 20)")
    with pytest.raises(StoreError, match="damaged"), database.reading() as connection:
        list(history.read_changes(connection))
