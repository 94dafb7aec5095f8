from decimal import Decimal

import pytest

from gleanery.errors import InputError
from gleanery.schema import load_schema
from gleanery.search.record_lines import record_lines
from gleanery.search.table_view import TableView, View
from gleanery.store.records import RecordTables
from tests.search.shelf import page

FLATS = """
name: flat
fields:
  price: money
  area: area
  layout: text
  address: address
  floor: integer
  pets: boolean
  listed: date
  walk: duration
  viewing: time
  deal: {type: text, choices: {rent: [賃貸], sale: [売買]}}
  features: {type: text, many: true}
  renovated: {type: year, many: true}
  owner: {fields: {name: text}}
  rooms: {many: true, fields: {size: area}}
  agents: {many: true, key: [name], fields: {name: text, role: {type: text, on_link: true}}}
"""


def money(amount, currency="JPY", **more):
    return {"amount": Decimal(amount), "currency": currency, **more}


def area(amount):
    return {"amount": Decimal(amount), "unit": "m2"}


def schema_of(text, tmp_path):
    (path := tmp_path / "schema.yaml").write_text(text, encoding="utf-8")
    return load_schema(path)


@pytest.fixture
def flats(shelf, tmp_path):
    records = {
        "a": {
            "price": money(75000, per="month"), "area": area("25.5"), "layout": "1LDK", "address": "東京都渋谷区",
            "floor": 2, "pets": True, "listed": "2024-03-07", "walk": "PT5M", "viewing": "09:30", "deal": "rent",
            "features": ["エアコン", "Đà Nẵng"], "renovated": [1999, 2020], "owner": {"name": "Müller"},
            "rooms": [{"size": area(6)}, {"size": area(12)}], "agents": [{"name": "O'Brien", "role": "seller"}],
        },
        "b": {
            "price": money(80000), "area": area(20), "layout": "11LDK", "floor": 10, "pets": False,
            "listed": "2024-04", "walk": "PT1H", "viewing": "18:00", "deal": "sale",
            "features": ["駐輪場"], "renovated": [2001],
            "rooms": [{"size": area(8)}], "agents": [{"name": "O'Brien", "role": "buyer"}],
        },
        "c": {"price": money(900, "USD", max=Decimal(1200)), "area": area(40), "layout": "１ＬＤＫ + S"},
        "d": {},
    }  # fmt: skip
    shelf.put({name: page("明るい部屋" if name in "ac" else "部屋", language="ja") for name in (*records, "list")})
    shelf.put_records(schema_of(FLATS, tmp_path), {name: [data] for name, data in records.items()})
    return shelf


def test_filters_read_their_values_like_any_other(flats):
    expected = {
        "price<80000JPY": "a",
        "price<=80,000 JPY": "a b",
        "price>0": "a b c",
        "viewing<6pm": "a",
        "viewing>=9:30": "a b",
        "price<8万": "a",
        "price<10 triệu": "",
        "price<9 万円 明るい": "a",
        "price<8万円": "a",
        "price＜８万円": "a",
        "PRICE < 8万円": "a",
        "price:<8万円": "a",
        "price<$100000": "c",
        "price<€100000": "",
        "price>$1000 price<$1100": "c",
        "price:$1000": "c",
        "price:7万~7.8万円": "a",
        'price<"9万円/月"': "a",
        "price<¥" + "9" * 25: "a b",
        "area>=25": "a c",
        "area=25.5": "a",
        "area>400sqft": "c",
        "price<80000円 area>=25 m2 layout:1LDK": "a",
        "layout=1ldk": "a",
        "layout:1*": "a b c",
        "layout:%1": "",
        "address:渋谷": "a",
        "floor>2.5": "b",
        "pets:yes": "a",
        "pets:不可": "b",
        "listed<=2024-03": "a",
        "listed:2024": "a b",
        "listed>2024年3月7日": "b",
        "walk<10分": "a",
        "deal:賃貸": "a",
        "deal:sale": "b",
        "features:ｴｱｺﾝ": "a",
        'features:"da nang"': "a",
        "renovated>2010": "a",
        "owner.name:mueller": "a",
        "rooms.size>7": "a b",
        "rooms.size>10": "a",
        "agents.name:O'Brien": "a b",
        "agents.role:buyer": "b",
        "-deal:rent": "b c d",
        "floor:10 OR area>30": "b c",
        "floor:10 OR 明るい": "a b c",
        "明るい price>¥5000": "a",
        "部屋": "a b c d list",
    }
    assert {query: flats.found(query) for query in expected} == expected


def test_sorting_puts_missing_values_last(flats):
    assert flats.ranked("部屋 sort:area") == ["b", "a", "c", "d"]
    assert flats.ranked("sort:-area") == ["c", "a", "b", "d"]
    assert flats.ranked("sort:-walk pets:yes OR pets:no") == ["b", "a"]
    assert flats.ranked("sort:area", limit=2, offset=1) == ["a", "c"]
    assert flats.search("area=25.5").hits[0].as_dict()["records"][0]["area"]["amount"] == 25.5


def test_a_wrong_filter_is_explained(flats):
    for query, message in (
        ("prise<5", 'no field "prise". Did you mean "price"?'),
        ("layuot:1K", 'Did you mean "layout"?'),
        ("price<cheap", '"price" has the type money, and "cheap" is none'),
        ('price<"80000 banana"', '"80000 banana" is none'),
        ("price<8万円台の", "is none"),
        ("price<80000", "has amounts in JPY and USD"),
        ("price<80000 OR 明るい", "has amounts in JPY and USD"),
        ("layout>1", '"layout" is text'),
        ("layout:%", "needs a word"),
        ("pets>no", "yes or no"),
        ("sort:aera", 'Did you mean "area"?'),
        ("sort:features", "Sort by a plain field"),
    ):
        with pytest.raises(InputError, match=message):
            flats.search(query)


def test_on_a_page_of_many_records_one_must_pass_all_filters(shelf, tmp_path):
    schema = schema_of("name: offer\nper_page: many\nfields: {colour: text, price: money}", tmp_path)
    shelf.put({"one": "offers", "two": "offers"})
    offers = {"one": [("red", 50), ("blue", 5)], "two": [("red", 9), ("red", 7), ("blue", 90)]}
    shelf.put_records(schema, {n: [{"colour": c, "price": money(p)} for c, p in some] for n, some in offers.items()})
    (hit,) = shelf.search("colour:red price<10 sort:price")
    assert (hit.url[-3:], [record["price"]["amount"] for record in hit.records]) == ("two", [7, 9])
    assert (shelf.ranked("sort:price"), shelf.ranked("sort:-price")) == (["one", "two"], ["two", "one"])
    shelf.put_records(schema, {"two": []})
    assert shelf.found("colour:red") == "one"


def test_a_field_need_not_be_in_every_schema(flats, tmp_path):
    flats.put({"book": "部屋"})
    flats.put_records(schema_of("name: book\nfields: {price: number}", tmp_path), {"book": [{"price": Decimal(5)}]})
    assert (flats.found("price>0"), flats.found("area>30")) == ("a b book c", "c")
    assert flats.ranked("price>0 sort:area") == ["b", "a", "c", "book"]


def test_amounts_are_read_whole_and_currencies_are_kept_apart(shelf, tmp_path):
    prices = {"a": money(3 * 10**9, "VND"), "b": money(8 * 10**6, "VND"), "c": money(59000), "d": money(9 * 10**6)}
    shelf.put({name: "nhà" if name in "ab" else "flat" for name in prices})
    schema = schema_of("name: home\nfields: {price: money}", tmp_path)
    shelf.put_records(schema, {name: [{"price": price}] for name, price in prices.items()})
    expected = {
        "price>2 tỷ": "a",
        "price>2 ty": "a",
        "price<10 triệu": "b",
        "flat price<60000": "c",
        "price>1tỷ nhà": "a",
    }
    assert {query: shelf.found(query) for query in expected} == expected
    assert (shelf.ranked("sort:price"), shelf.ranked("sort:-price")) == (list("cdba"), list("dcab"))

    def ids(**view):
        with shelf.database.reading() as connection:
            tables = RecordTables(schema)
            return TableView(connection, tables, tables.root, View(**view)).ids()

    assert (ids(sort="-price"), ids(filters=["price>2 ty"]), ids(words="¥59,000")) == ([4, 3, 1, 2], [1], [3])
    assert (ids(words="59,000 JPY"), ids(words="59,000 EUR")) == ([3], [])
    for wrong in ("price<80000", "price<80000 banana"):
        with pytest.raises(InputError):
            ids(filters=[wrong])


def test_a_hit_shows_the_nested_fields_that_were_asked_about_and_no_others(flats):
    results = flats.search("agents.role:seller floor<5")
    assert list(record_lines(results.hits[0], results.fields)) == [
        "price: 75,000 JPY per month; floor: 2; agents.role: seller"
    ]
    assert not {"owner", "rooms"} & results.hits[0].records[0].keys()
