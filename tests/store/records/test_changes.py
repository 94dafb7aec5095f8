from decimal import Decimal

import pytest

from gleanery.errors import GleaneryError, InputError
from gleanery.store.records import DataLossError, stored_schemas
from tests.store.records.shelf import MOVIE, Shelf, actor, day, page, schema_of

LAMP = "name: lamp\nfields:\n  title: text\n  price: text\n"
PAGE = page("/1", {"title": "Desk", "price": "$9"}, text={"price": "Price: $9"})


@pytest.fixture
def lamps(database):
    shelf = Shelf(database, LAMP)
    shelf.write(PAGE)
    return shelf


def test_new_fields_and_records_are_added_without_asking(lamps):
    grown = LAMP + "  fee: money\n  maker: {key: url, fields: {url: {type: url, follow: true}, city: text}}\n"
    grown += "  parts: {many: true, fields: {name: text}}\nduplicates: {match: {title: same}}"
    lamps.change(grown)
    assert lamps.data() == [{"title": "Desk", "price": "$9", "fee": None, "maker": None, "parts": []}]
    data = lamps.data()[0] | {"maker": {"url": "https://m.test/", "city": "Huế"}, "parts": [{"name": "bulb"}]}
    lamps.write(page("/1", data, on=1))
    assert [(record.id, record.first_seen, record.data) for record in lamps.records()] == [(1, day(0), data)]
    with lamps.database.reading() as connection:
        assert stored_schemas(connection) == {"lamp": schema_of(grown)}


def test_a_field_named_url_does_not_become_the_key(lamps):
    lamps.change(LAMP + "  url: url\n")
    lamps.write(PAGE, *(page(path, {"url": "https://maker.test/"}) for path in ("/2", "/3")))
    assert [data["url"] for data in lamps.data()] == [None, "https://maker.test/", "https://maker.test/"]


def test_a_loss_is_refused_and_nothing_changes(lamps):
    before = lamps.dump()
    for changed, loss in (
        (LAMP.replace("  price: text\n", ""), 'the field "price" of "lamp" is dropped'),
        (LAMP.replace("price: text", "price: money"), "changes from text to money"),
        (LAMP.replace("price: text", "price: {many: true}"), "changes from text to a list of text"),
        (LAMP + "key: title", 'the key of "lamp" changes'),
        (LAMP + "per_page: many", '"per_page" changes'),
    ):
        with pytest.raises(DataLossError, match=loss) as raised:
            lamps.change(changed)
        assert "reextract" in str(raised.value)
    assert lamps.dump() == before


def test_a_retyped_field_is_emptied_and_the_rest_is_kept(database):
    shelf = Shelf(database, LAMP + "key: title")
    shelf.write(PAGE, page("/2", PAGE.records[0].data))
    shelf.change(LAMP.replace("price: text", "price: money") + "key: title", allow_loss=True)
    assert [(record.data["price"], record.text) for record in shelf.records()] == [(None, {"title": "Desk"})]
    shelf.write(page("/1", {"title": "Desk"}, on=1))  # the other page's old text must not come back as money
    assert shelf.data() == [{"title": "Desk", "price": None}]
    shelf.write(page("/2", {"title": "Desk", "price": {"amount": Decimal(9), "currency": "USD"}}, on=1))
    assert [(record.first_seen, record.data["price"]["amount"]) for record in shelf.records()] == [(day(0), 9)]


def test_a_nested_record_can_be_dropped_and_a_key_changed(database):
    shelf = Shelf(database, MOVIE)
    one = page("/one", {"title": "One", "cast": [actor("ann")]})
    shelf.write(one, page("/ann", {"born": "1970"}, path="cast.url"))
    shelf.change(MOVIE.replace("key: [url]", "key: [name]"), allow_loss=True)
    assert shelf.data() == []
    shelf.write(one)
    assert shelf.data()[0]["cast"] == [actor("ann", born=None)]
    with pytest.raises(DataLossError, match='the table "actor" is dropped'):
        shelf.change("{name: movie, fields: [title]}")
    shelf.change("{name: movie, fields: [title]}", allow_loss=True)
    assert shelf.data() == [{"title": "One"}]
    shelf.change(MOVIE)
    shelf.write(one)
    assert len(shelf.data()[0]["cast"]) == 1


def test_tables_that_point_at_each_other_are_made_and_dropped(database):
    schema = "{name: book, key: t, fields: {t: text, by: {key: n, fields: {n: text, debut: %s}}}}"
    shelf = Shelf(database, schema % "{table: book, key: t, fields: [t]}")
    data = {"t": "A", "by": {"n": "N", "debut": {"t": "A"}}}
    shelf.write(page("/a", data))
    assert shelf.data() == [data]
    shelf.change(schema % "year", allow_loss=True)
    assert shelf.data() == []


def test_empty_tables_change_without_asking(database):
    shelf = Shelf(database, LAMP)
    shelf.change("{name: lamp, key: sku, fields: [sku]}")
    shelf.write(page("/1", {"sku": "7"}))
    assert shelf.data() == [{"sku": "7"}]


def test_a_table_that_is_not_ours_is_left_alone(lamps):
    lamps.sql("CREATE TABLE notes (n integer)")
    with pytest.raises(InputError, match='"Notes", which belongs to something else'):
        lamps.change("{name: Notes, fields: [a]}")
    with pytest.raises(InputError, match='"lamp", which belongs to the schema "lamp"'):
        lamps.change("{name: room, fields: {lamp: {fields: [a]}}}")


def test_a_users_view_stops_a_drop(lamps):
    lamps.sql("CREATE VIEW prices AS SELECT price FROM lamp")
    with pytest.raises(GleaneryError, match=r"(?s)view or index of yours.*prices"):
        lamps.change("{name: lamp, fields: [title]}", allow_loss=True)
    assert lamps.sql("SELECT * FROM prices") == [("$9",)]
