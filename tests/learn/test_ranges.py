"""Two fields for the ends of one range."""

import pytest

from gleanery.values import Format
from gleanery.values.ranges import end_named, parse_end
from tests.learn.sites import THINGS, amount, learned, page, read_unseen, rows


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("salary_min", ("low", "salary")),
        ("maxGuests", ("high", "guests")),
        ("price_to", ("high", "price")),
        ("給与上限", ("high", "給与")),
        ("distance_to_station", (None, "distance to station")),
        ("minutes", (None, "minutes")),
    ],
)
def test_the_end_that_a_name_asks_for(name, expected):
    assert end_named(name) == expected


@pytest.mark.parametrize(
    ("text", "high"),
    [
        ("2–8 players", 8),
        ("2 to 8", 8),
        ("$55,000 - $80,000", 80_000),
        ("3 cm - 9 cm", 9),
        ("4", 4),
        ("12 - 3 left", 12),
    ],
)
def test_the_upper_end_of_numbers(text, high):
    assert parse_end("integer", text, Format(), "high") == high


def salary(n):
    return (
        f"<dl><dt>Salary</dt><dd>${50 + n},000 - ${70 + 2 * n},000 a year</dd><dt>Bonus</dt><dd>${n + 1},500</dd></dl>"
    )


def test_two_amounts_of_money_share_a_range():
    got = read_unseen(salary, {"salary_min": "money", "salary_max": "money"})
    assert (amount(got["salary_min"]), amount(got["salary_max"])) == (55_000, 80_000)
    assert "max" not in got["salary_min"] | got["salary_max"]


def test_two_plain_numbers_share_a_range():
    got = read_unseen(salary, {"min_salary": "integer", "max_salary": "integer"})
    assert (got["min_salary"], got["max_salary"]) == (55_000, 80_000)


def test_two_fields_of_a_card_share_a_range_but_not_a_labelled_amount_each():
    def listing(prices):
        return page("<ul>" + "".join(f"<li><h3>{it}</h3>{prices(n)}</li>" for n, it in enumerate(THINGS)) + "</ul>")

    shared = listing(lambda n: f"<p class=price>€{n + 10} – €{n + 40}</p>")
    apart = listing(lambda n: f"<p>Min price: €{n + 10}</p><p>Max price: €{n + 40}</p>")
    for cards in (shared, apart):
        recipe = learned([cards], {"name": "text", "min_price": "money", "max_price": "money"}, per_page="many")
        second = rows(recipe, cards)[1]
        assert (amount(second["min_price"]), amount(second["max_price"]), "max" in second["min_price"]) == (
            11,
            41,
            False,
        )


def test_the_last_day_of_a_range_with_no_label_is_no_start_date():
    got = read_unseen(
        lambda n: f"<p>March {n + 2} – April {n + 4}, 2025</p>", {"start_date": "date", "end_date": "date"}
    )
    assert (got["start_date"], got["end_date"]) == ("2025-03-07", "2025-04-09")
