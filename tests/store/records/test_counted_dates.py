"""A date such as "2 weeks ago" doesn't change with the day on which it is read."""

import pytest

from gleanery.values import Format, parse
from tests.store.records.shelf import MOVIE, Shelf, actor, day, page

JOB = "name: job\nfields:\n  title: text\n  posted: date\n  built: year\n"


def read_on(number, text, type="date"):
    return parse(type, text, Format("ja", now=day(number)))


@pytest.mark.parametrize("is_list", [False, True])
def test_the_stored_date_stands_while_the_text_may_mean_it(database, is_list):
    shelf = Shelf(database, JOB)
    for number, text in [(0, "3 days ago"), (9, "1 week ago"), (16, "2 weeks ago"), (45, "1 month ago")]:
        shelf.write(page("/1", {"title": "Cook", "posted": read_on(number, text)}, on=number, is_list=is_list))
        assert [(record.id, record.data["posted"]) for record in shelf.records()] == [(1, "2029-12-29")]
    shelf.write(page("/1", {"title": "Cook", "posted": read_on(50, "today")}, on=50, is_list=is_list))
    assert shelf.data()[0]["posted"] == "2030-02-20"


def test_a_year_stands_over_new_year_and_so_does_a_day_without_one(database):
    shelf = Shelf(database, JOB)
    for number in (-10, 300):
        data = {"title": "Flat", "built": read_on(number, "築15年", "year"), "posted": read_on(number, "March 7")}
        shelf.write(page("/1", data, on=number))
        assert shelf.data() == [{"title": "Flat", "built": 2014, "posted": "2030-03-07"}]


def test_listed_records_that_differ_only_in_their_day_are_two(database):
    shelf = Shelf(database, JOB)
    shelf.write(page("/", *({"title": "Gig", "posted": read_on(0, f"March {n}")} for n in (7, 8)), is_list=True))
    assert len(shelf.records()) == 2


def test_a_followed_pages_date_stands_too(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(page("/film", {"title": "Film", "cast": [actor("ann")]}))
    for number in (0, 5):
        shelf.write(page("/ann", {"born": read_on(number, "2 weeks ago")}, on=number, path="cast.url"))
        assert shelf.data()[0]["cast"][0]["born"] == "2029-12-18"
