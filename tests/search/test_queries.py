from random import Random

import pytest

from gleanery.errors import InputError
from tests.search.shelf import page

LAMPS = {"a": "red desk lamp", "b": "lamp for the red desk", "c": "green floor lamp", "d": "red chair or stool"}


def test_the_operators(shelf):
    shelf.put(LAMPS)
    expected = {
        "red lamp": "a b",
        "red AND lamp": "a b",
        '"desk lamp"': "a",
        "“desk lamp”": "a",
        '"desk lamp': "a",
        "green OR chair": "c d",
        "lamp green OR desk": "a b c",
        'chair OR "desk lamp" OR floor': "a c d",
        "green or chair": "",
        "OR": "d",
        "green OR": "c",
        "lamp -red": "c",
        "-red lamp": "c",
        'lamp -"desk lamp"': "b c",
        "-lamp": "d",
        "red - lamp": "a b",
        "--red": "a b d",
        "fl*": "c",
        "red -la*": "d",
        "desk-lamp": "a",
        "desk:lamp": "a",
        "nothing": "",
    }
    assert {query: shelf.found(query) for query in expected} == expected


def test_site_takes_a_name_a_host_or_an_address(shelf):
    shelf.put({"a": "lamp", "docs/b": "lamp"}, "www.shop.test")
    shelf.put({"c": "lamp"}, "blog.shop.test:8080")
    shelf.put({"d": "lamp"}, "workshop.test")
    expected = {
        "site:shop.test": "a c docs/b",
        "site:BLOG.shop.test": "c",
        "site:blog.shop.test:8080": "c",
        "site:https://www.shop.test/docs/": "docs/b",
        "-site:shop.test": "d",
        "site:workshop.test site:blog.shop.test": "c d",
        "site:other.test": "",
    }
    assert {query: shelf.found(f"lamp {query}") for query in expected} == expected


def test_a_phrase_stays_within_a_part_and_within_a_link(sqlite_shelf):
    links = {"one": page(links={"a": "blue vase"}), "two": page(links={"a": "china cup"})}
    sqlite_shelf.put({"a": page("lamp shade", "red desk"), **links})
    assert sqlite_shelf.found("desk lamp vase china") == "a"
    assert [sqlite_shelf.found(f'"{phrase}"') for phrase in ("desk lamp", "vase china", "blue vase")] == ["", "", "a"]


def test_whatever_is_typed_gives_results_or_a_clear_message(shelf):
    shelf.put(LAMPS)
    pieces = [*"\"'*-:<>=()%_\\;& \0\ud800東ﾞ", "OR", "NEAR(", "lamp", "site:", "sort:", "price", "1", "'; DROP TABLE x"]
    random, messages, answered = Random(1), set(), 0
    for _ in range(300):
        try:
            shelf.search("".join(random.choices(pieces, k=random.randint(0, 6))))
            answered += 1
        except InputError as error:
            messages.add(str(error)[:17])
    assert answered > 100
    assert messages == {"The query has not", "There is no field"}


def test_wrong_calls_are_explained(sqlite_shelf):
    with pytest.raises(InputError, match=r'no field "price": this project was harvested with no schema.*in quotes'):
        sqlite_shelf.search("lamp price<20")
    with pytest.raises(InputError, match="too long"):
        sqlite_shelf.search("lamp " * 500)
    with pytest.raises(InputError, match="limit must be 1 or more"):
        sqlite_shelf.search("lamp", limit=0)


def test_an_empty_index_finds_nothing(shelf):
    assert [shelf.search(query).total for query in ("lamp", '"a b" c*', "-lamp", "site:shop.test")] == [0] * 4
    shelf.put({"blank": ""})
    assert (shelf.found("lamp"), shelf.found("-lamp")) == ("", "blank")


def test_pages_of_results_follow_each_other(sqlite_shelf):
    sqlite_shelf.put({str(number): "red lamp " * (number % 5 + 1) + "other " * (number % 7) for number in range(700)})
    everything = sqlite_shelf.ranked("red lamp", limit=10**30)
    assert len(set(everything)) == sqlite_shelf.search("red lamp", limit=1).total == 700
    paged = [
        name for offset in range(0, 840, 140) for name in sqlite_shelf.ranked("red lamp", limit=140, offset=offset)
    ]
    assert paged == everything
