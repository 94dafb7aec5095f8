from decimal import Decimal

import pytest
from sqlalchemy import inspect
from sqlalchemy.exc import IntegrityError

from gleanery.schema import builtin_names, load_schema, schema_from_data
from tests.store.records.shelf import MOVIE, S, Shelf, actor, day, page

ONE = page("/one", {"title": "One", "cast": [actor("ann", "Queen"), actor("bob")]})
TWO = page("/two", {"title": "Two", "cast": [actor("bob", "Cook"), actor("ann", "Spy")]})
QUOTES = "{name: quote, per_page: many, key: [text], fields: {text: text, likes: integer}}"


def test_an_actor_is_stored_once_and_the_role_belongs_to_the_pair(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(ONE, TWO)
    assert shelf.sql("SELECT name FROM actor ORDER BY _id") == [("Ann",), ("Bob",)]
    assert shelf.sql(
        "SELECT title, name, role FROM movie JOIN movie_cast ON movie_id = movie._id "
        "JOIN actor ON actor_id = actor._id ORDER BY title, _position"
    ) == [("One", "Ann", "Queen"), ("One", "Bob", None), ("Two", "Bob", "Cook"), ("Two", "Ann", "Spy")]
    assert shelf.data()[1]["cast"] == [actor("bob", "Cook", born=None), actor("ann", "Spy", born=None)]


def test_the_database_itself_guards_keys_and_links(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(ONE)
    for statement in (f"UPDATE actor SET url = '{S}/ann'", "UPDATE movie_cast SET actor_id = 99"):
        with pytest.raises(IntegrityError):
            shelf.sql(statement)
    with database.reading() as connection:
        indexed = [index["column_names"] for index in inspect(connection).get_indexes("movie_cast")]
    assert ["movie_id"] in indexed and ["actor_id"] in indexed


def test_writing_twice_changes_nothing(database):
    shelf = Shelf(database, MOVIE)
    pages = [ONE, TWO, page("/ann", {"born": "1970"}, path="cast.url")]
    shelf.write(*pages)
    before = shelf.dump()
    for again in reversed(pages):
        shelf.write(again)
    assert shelf.dump() == before


def test_a_revisit_replaces_what_the_page_said(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(ONE)
    shelf.write(page("/one?utm_source=x", {"title": None, "cast": [actor("bob", "King")]}, on=3))
    [record] = shelf.records()
    assert record.data == {"title": None, "cast": [actor("bob", "King", born=None)]}
    assert (record.id, record.url, record.first_seen, record.last_seen) == (1, f"{S}/one", day(0), day(3))
    assert shelf.sql("SELECT name FROM actor WHERE _gone_at IS NOT NULL") == [("Ann",)]


def test_an_unchanged_page_only_moves_last_seen(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(ONE, TWO)
    shelf.do("touch", [ONE.url, f"{S}/unknown"], day(5))
    shelf.do("touch", [ONE.url], day(2))
    assert [(record.first_seen, record.last_seen) for record in shelf.records()] == [(day(0), day(5)), (day(0),) * 2]


def test_a_record_that_moves_between_list_pages_keeps_its_row(database):
    shelf = Shelf(database, QUOTES)
    shelf.write(page("/1", {"text": "a"}, {"text": "b"}))
    shelf.write(page("/1", {"text": "new"}, {"text": "a"}, on=1))
    assert [data["text"] for data in shelf.data()] == ["a", "new"]
    shelf.write(page("/2", {"text": "b"}, on=1))
    moved = shelf.records()[1]
    assert (moved.data["text"], moved.id, moved.url, moved.first_seen) == ("b", 2, f"{S}/2", day(0))


def test_when_the_deciding_page_withdraws_the_next_one_speaks(database):
    shelf = Shelf(database, QUOTES)
    for number in (3, 1, 2):
        shelf.write(page(f"/{number}", {"text": "a", "likes": number}))
    assert shelf.data() == [{"text": "a", "likes": 1}]
    shelf.write(page("/1"))
    assert shelf.data() == [{"text": "a", "likes": 2}]


def test_without_a_key_a_listed_record_is_all_its_values(database):
    shelf = Shelf(database, "{name: row, per_page: many, fields: {a: text, n: number}}")
    shelf.write(page("/1", {"a": "x", "n": Decimal("1.50")}, {"a": "x", "n": Decimal(2)}))
    shelf.write(page("/2", {"a": "x", "n": Decimal("1.5")}))
    assert shelf.data() == [{"a": "x", "n": Decimal("1.5")}, {"a": "x", "n": 2}]


def test_children_with_no_key_value_are_reported_and_kept_apart(database):
    shelf = Shelf(database, MOVIE)
    extra = {"name": "Extra", "url": None}
    missing = shelf.write(page("/one", {"cast": [extra, extra]}), page("/two", {"cast": [extra]}))
    assert [(item.table, item.page) for item in missing] == [("actor", f"{S}/one"), ("actor", f"{S}/two")]
    assert "has no url" in str(missing[0])
    assert shelf.sql("SELECT count(*) FROM actor") == [(3,)]


def test_one_actor_may_play_two_roles_but_a_repeat_is_one_link(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(page("/one", {"cast": [actor("ann", "Queen"), actor("ann", "Twin"), actor("ann", "Queen")]}))
    assert [member["role"] for member in shelf.data()[0]["cast"]] == ["Queen", "Twin"]


def test_a_record_at_several_addresses_is_stored_once(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(page("/1", ONE.records[0].data, same_as=ONE.url))
    shelf.write(ONE)
    assert [(record.url, record.also_at) for record in shelf.records()] == [(ONE.url, [f"{S}/1"])]
    shelf.write(page("/1", {"title": "Another"}))
    assert [(record.url, record.also_at) for record in shelf.records()] == [(ONE.url, []), (f"{S}/1", [])]


def test_a_key_may_hold_within_one_site_only(database):
    shelf = Shelf(database, "{name: part, key: [site, sku], fields: {sku: text}}")
    shelf.write(*(page(url, {"sku": "7"}) for url in ("/a", "/b", "https://b.test/a")))
    assert [record.site for record in shelf.records()] == ["a.test", "b.test"]


def test_records_nest_to_any_depth(database):
    shelf = Shelf(
        database,
        """
        name: building
        fields:
          agent: {fields: {name: text, firm: {key: [name], fields: {name: text}}}}
          floors: {many: true, fields: {level: integer, rooms: {many: true, fields: {use: text}}}}
        """,
    )
    floors = [{"level": 2, "rooms": [{"use": "bed"}, {"use": "bed"}]}, {"level": 1, "rooms": []}]
    data = {"agent": {"name": "Al", "firm": {"name": "Firm"}}, "floors": floors}
    shelf.write(page("/b", data))
    assert shelf.data() == [data]
    shelf.write(page("/b", {"agent": None, "floors": floors[1:]}))
    assert shelf.data() == [{"agent": None, "floors": floors[1:]}]
    assert shelf.sql("SELECT (SELECT count(*) FROM rooms), (SELECT count(*) FROM agent)") == [(0, 0)]


def test_every_type_comes_back_exactly(database):
    values = {
        "money": {"amount": Decimal("1234.123456789012345678"), "currency": "ETH"},
        "rent": {"amount": Decimal("0.1"), "currency": None, "max": Decimal("2450.5"), "per": "month"},
        "wei": {"amount": Decimal("0.000000000000000001"), "currency": "ETH"},
        "area": {"amount": Decimal("25.5"), "unit": "m2"},
        "integer": 2**255,
        "year": 0,
        "number": Decimal("12345678901234567890.5"),
        "boolean": False,
        "date": "2024-03",
        "duration": "PT1H20M",
        "text": "007",
        "fees": [{"amount": Decimal("0.30000000000000000004"), "currency": "EUR"}],
    }
    fields = {name: name for name in values} | {"rent": "money", "wei": "money", "fees": "{type: money, many: true}"}
    shelf = Shelf(database, "name: all\nfields:\n" + "".join(f"  {name}: {type}\n" for name, type in fields.items()))
    shelf.write(page("/p", values, text={"area": "25,5 m²", "text": "007"}))
    [record] = shelf.records()
    assert record.data == values
    assert (record.text["area"], record.text["text"]) == ("25,5 m²", "007")
    assert shelf.sql('SELECT duration_seconds FROM "all" WHERE money_amount > 999 AND rent_max < 3000') == [(4800,)]


def test_any_name_will_do(database):
    names = ["select", "家賃", 'a"b', "50% off", "%(x)s", "a.b", ":a ?", "xmin", "id", "Size", "長" * 40, "長" * 41]
    fields = dict.fromkeys(names, "text")
    nested = {"many": True, "key": ["50% off"], "table": "Đồ.%s", "fields": fields}
    from_data = {"name": "order", "key": ["a.b"], "fields": fields | {"group": nested}}
    shelf = Shelf(database, schema_from_data(from_data))
    values = {name: f"{name}'" for name in names}
    for on in (0, 1):
        shelf.write(page("/p", values | {"id": str(on), "group": [values]}, on=on))
    shelf.do("touch", [f"{S}/p"], day(2))
    shelf.change(schema_from_data(from_data | {"fields": from_data["fields"] | {"100% 新": "year"}}))
    assert shelf.data() == [values | {"id": "1", "group": [values], "100% 新": None}]
    assert shelf.do("fill_rates")["group.50% off"] == 1


def test_text_that_a_database_would_refuse_is_stored(database):
    shelf = Shelf(database, "{name: quote, key: [text], fields: {text: text, tags: {many: true}}}")
    long = "".join(chr(0x4E00 + number * 7919 % 20000) for number in range(9000))
    shelf.write(page("/1", {"text": long}), page("/2", {"text": "a\0b\ud800", "tags": ["\0"]}))
    assert shelf.data() == [{"text": long, "tags": []}, {"text": "a\ufffdb\ufffd", "tags": ["\ufffd"]}]


def test_prose_is_not_stored_again_as_its_own_text(database):
    shelf, prose = Shelf(database, "{name: note, fields: {body: text}}"), {"body": "One.\nTwo."}
    texts = [{"body": "One. Two."}, prose]
    shelf.write(*(page(f"/{number}", prose, text=text) for number, text in enumerate(texts)))
    assert [(record.data, record.text) for record in shelf.records()] == [(prose, text) for text in texts]
    assert [stored is None for (stored,) in shelf.sql("SELECT _text FROM note ORDER BY _id")] == [True, False]


def test_counts_and_fill_rates_are_by_site(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(ONE, page("/bare", {"title": "Bare"}), page("https://b.test/1", {"cast": [actor("ann")]}))
    assert (shelf.do("count"), shelf.do("count", "b.test")) == (3, 1)
    rates = {"title": 1, "cast": 0.5, "cast.name": 1, "cast.url": 1, "cast.born": 0, "cast.role": 0.5}
    assert shelf.do("fill_rates", "a.test") == rates


def test_all_built_in_schemas_fit_in_one_database(database):
    for name in builtin_names():
        shelf = Shelf(database, load_schema(name))
        shelf.write(page("/p", {"title": name}))
        assert [data["title"] for data in shelf.data()] == [name]
