import random
from decimal import Decimal

import pytest

from gleanery.search.table_view import TableView, View
from gleanery.store.records.duplicates import duplicates_among
from gleanery.store.records.duplicates.matching import FieldTest
from gleanery.store.records.duplicates.matching import tests_of as field_tests
from gleanery.store.records.duplicates.similarity import is_similar, tokens_of
from tests.store.records.shelf import Shelf, page, schema_of

FLAT = """
name: flat
fields: {address: address, area: area, floor: integer, layout: text}
duplicates:
  match: {address: similar, area: 2%}
  if_stated: {floor: same, layout: same}
"""


def flat(name, address="東京都渋谷区恵比寿1丁目", area="25.5", floor=2, layout="1K"):
    size = area and {"amount": Decimal(area), "unit": "m2"}
    return page(f"https://{name}.test/", {"address": address, "area": size, "floor": floor, "layout": layout})


def groups_of(shelf):
    shelf.do("group_duplicates")
    groups = {}
    for record in shelf.records():
        groups.setdefault(record.group, []).append(record.site.removesuffix(".test"))
    return sorted(sorted(sites) for group, sites in groups.items() if group)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("東京都渋谷区恵比寿1丁目2番3号", "渋谷区恵比寿１－２－３", True),
        ("東京都渋谷区恵比寿1丁目", "〒150-0013 東京都渋谷区恵比寿1-2-3", True),
        ("東京都渋谷区恵比寿1丁目", "東京都渋谷区恵比寿2丁目", False),
        ("東京都世田谷区桜1", "東京都世田谷区砧1", False),
        ("Hauptstraße 5, 10115 Berlin", "Hauptstr. 5 Berlin", True),
        ("Hauptstraße 5, 10115 Berlin", "Hauptstraße 5, 13158 Berlin", False),
        ("Hauptstraße 5a, Berlin", "Hauptstraße 5b, Berlin", False),
        ("Hauptstraße 5, Berlin", "Berlin", False),
        ("12 Đường Lê Lợi, Quận 1", "12 Le Loi, Quan 1", True),
        ("12 Đường Lê Lợi, Quận 1", "12 Đường Lê Lợi, Quận 3", False),
        ("1200 Main Street, Ely", "1200 Main St., Ely", True),
        ("1200 Main Street, Ely", "1300 Main Street, Ely", False),
    ],
)
def test_addresses_are_similar_if_they_do_not_disagree(one, other, expected):
    schema, flats = schema_of(FLAT), [flat("a", address).records[0].data for address in (one, other)]
    assert duplicates_among(schema.fields, schema.duplicates, flats) == [[0, 1]] * expected
    one, other = tokens_of(one), tokens_of(other)
    assert is_similar(one, other) == is_similar(other, one) == expected


def groups_by_comparing_all(schema, records):
    """The rule itself, with no index: by size, each joins the latest group that it wholly matches, by their words."""
    tests, groups = field_tests(schema.fields, schema.duplicates), []
    profiles = [tuple(test.comparable(data[test.field.name]) for test in tests) for data in records]
    for new in sorted(set(profiles), key=lambda each: (each[1].amount, each.count(None), repr(each))):
        homes = [group for group in groups if all(all(map(FieldTest.passes, tests, new, old)) for old in group)]
        if homes:
            min(reversed(homes), key=lambda group: group[0][0].words).append(new)
        else:
            groups.append([new])
    indexes = ([at for at, profile in enumerate(profiles) if profile in group] for group in groups)
    return sorted(group for group in indexes if len(group) > 1)


@pytest.mark.parametrize("tolerance", ["2%", "1", "150%"])
def test_the_groups_are_those_that_comparing_all_pairs_gives(tolerance):
    dice, schema = random.Random(0), schema_of(FLAT.replace("2%", tolerance))
    streets = ["Hauptstraße", "Hauptstr.", "Alte Hauptstraße", "Lindenweg", "Linden", "渋谷区", "東京都渋谷区"]
    addresses = [f"{street} {number} {town}" for street in streets for number in ("", 1, 2) for town in ("", "Ulm")]
    values = ((dice.choice(addresses), f"{dice.uniform(20, 23):.1f}", dice.choice([None, 1, 2])) for _ in range(200))
    records = [flat("a", *each).records[0].data for each in values]
    found = duplicates_among(schema.fields, schema.duplicates, records)
    assert found == groups_by_comparing_all(schema, records) and len(found) > 10


def test_matching_rows_share_a_group_and_all_stay(database):
    shelf = Shelf(database, FLAT)
    shelf.write(
        flat("a"),
        flat("b", "渋谷区恵比寿1-2-3", "25.12", layout="１ｋ"),
        flat("c", layout=None),
        flat("upstairs", floor=3),
        flat("larger", area="27"),
        flat("elsewhere", "東京都渋谷区代々木1丁目"),
        flat("vague", area=None),
        flat("vague-too", area=None),
    )
    assert groups_of(shelf) == [["a", "b", "c"]]
    assert (len(shelf.records()), len(shelf.records(one_per_group=True))) == (8, 6)


def test_a_flat_with_no_floor_does_not_tie_two_floors_together(database):
    shelf = Shelf(database, FLAT)
    shelf.write(flat("any", floor=None), flat("second"), flat("third", floor=3), flat("third-too", floor=3))
    assert groups_of(shelf) == [["any", "third", "third-too"]]


def test_groups_follow_changes(database, monkeypatch):
    monkeypatch.setattr("gleanery.store.records.duplicates._ROW_BATCH_SIZE", 2)
    shelf = Shelf(database, FLAT)
    shelf.write(flat("a"), flat("b"), flat("c"))
    assert groups_of(shelf) == [["a", "b", "c"]]
    shelf.write(page("https://a.test/"))
    assert [record.site for record in shelf.records(one_per_group=True)] == ["b.test"]
    shelf.write(flat("c", floor=9))
    assert groups_of(shelf) == []


def test_amounts_match_only_in_one_currency(database):
    shelf = Shelf(database, "{name: ad, fields: {price: money}, duplicates: {match: {price: 0.1}}}")
    prices = {"a": ("1.0", "EUR"), "b": ("1.1", "EUR"), "c": ("1.0", "USD"), "d": ("1.2", "EUR")}
    for name, (amount, currency) in prices.items():
        shelf.write(page(f"https://{name}.test/", {"price": {"amount": Decimal(amount), "currency": currency}}))
    assert groups_of(shelf) == [["a", "b"]]


@pytest.mark.parametrize("others", [0, 20], ids=["most pages", "few pages"])
def test_one_per_group_keeps_a_group_whose_first_record_is_not_selected(database, others):
    shelf = Shelf(database, "{name: flat, fields: {title: text, floor: integer}, duplicates: {match: {title: same}}}")
    shelf.write(*(page(f"https://{host}.test/", {"title": "Loft", "floor": n}) for n, host in enumerate("abc")))
    shelf.write(*(page(f"/{number}", {"title": f"Flat {number}"}) for number in range(others)))
    shelf.do("group_duplicates")
    assert [record.site for record in shelf.records(site="b.test", one_per_group=True)] == ["b.test"]
    with database.reading() as connection:
        view = View(filters=["floor>0"], one_per_group=True)
        assert TableView(connection, shelf.tables, shelf.tables.root, view).ids() == [2]
