"""Rows that are written anew from the same pages keep their ids."""

import pytest

from gleanery.store.rebuild.fingerprints import fingerprints_of
from gleanery.store.rebuild.identity import keep_identities
from gleanery.store.records.shared_keys import describe_shared_keys
from tests.store.records.shelf import MOVIE, Shelf, actor, day, page

QUOTES = "{name: quote, per_page: many, fields: {%s, tags: {many: true, fields: [tag]}}}"
TEXTS = [("Be brief", "Ann"), ("Be kind", "Ann"), ("Be kind", "Bob"), ("Sleep", "Cy")]


def rebuilt(shelf, schema, *pages):
    with shelf.database.reading() as connection:
        before = {name: fingerprints_of(connection, table) for name, table in shelf.tables.tables.items()}
    shelf.change(schema, allow_loss=True)
    shelf.write(*pages)
    with shelf.database.transaction() as connection:
        keep_identities(connection, shelf.tables, before)


def quotes(*names, on=0, order=1):
    rows = [dict(zip(names, (*said, "en"), strict=False)) | {"tags": [{"tag": said[1]}]} for said in TEXTS]
    return page("/list", *rows[::order], on=on)


def identities(shelf):
    return {name: [(row._id, row._first_seen) for row in rows] for name, rows in shelf.dump().items()}


@pytest.mark.parametrize("names", [("saying", "by"), ("text", "by", "language"), ("saying", "author")])
def test_renaming_or_adding_a_field_of_a_keyless_table_keeps_its_rows(database, names):
    shelf = Shelf(database, QUOTES % "text: text, by: text")
    shelf.write(quotes("text", "by"))
    before = identities(shelf)
    rebuilt(shelf, QUOTES % ", ".join(f"{name}: text" for name in names), quotes(*names, on=5, order=-1))
    assert identities(shelf) == before
    assert [(data[names[0]], data["tags"]) for data in shelf.data()] == [(t, [{"tag": by}]) for t, by in TEXTS]
    shelf.write(quotes(*names, on=6))
    assert identities(shelf) == before


def test_a_new_key_keeps_ids_and_links_and_gives_out_no_id_again(database):
    def films(on):
        return [page(f"/{n}", {"title": n, "cast": [actor("ann", n), actor(n)]}, on=on) for n in ("one", "two", "six")]

    shelf = Shelf(database, MOVIE)
    shelf.write(*films(0))
    before = shelf.data()
    rebuilt(shelf, MOVIE + "key: title", page("/new", {"title": "new"}, on=3), *films(3)[:0:-1])
    assert [(record.id, record.first_seen) for record in shelf.records()] == [(2, day(0)), (3, day(0)), (4, day(3))]
    assert shelf.data()[:2] == before[1:]
    shelf.write(*films(4)[1:])
    assert shelf.data()[:2] == before[1:]


@pytest.mark.parametrize(
    ("pages", "is_reported"),
    [
        ([page("/1", {"sku": "7", "title": "Desk"}), page("/2", {"sku": "7", "title": "Vase"})], True),
        ([page("/1", {"sku": "7", "title": "Desk"}, {"sku": "7", "title": "Vase"}, is_list=True)], True),
        ([page("/1", {"sku": "7", "title": "Desk"}), page("/2", {"sku": "7", "title": "Desk"})], False),
        ([page("/1", {"sku": "7", "title": "Desk"}), page("https://b.test/", {"sku": "7", "title": "Pult"})], False),
    ],
)
def test_different_records_with_one_key_are_found(database, pages, is_reported):
    shelf = Shelf(database, "{name: item, key: sku, fields: [sku, title]}")
    shelf.write(*pages)
    with database.reading() as connection:
        assert bool(describe_shared_keys(connection, shelf.tables, "a.test")) == is_reported
