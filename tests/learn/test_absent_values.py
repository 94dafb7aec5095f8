"""Where a record has no value, nothing else on its page passes for one."""

import json

import pytest

from gleanery.page import Page
from tests.learn.sites import NAMES, PEOPLE, THINGS, TOWNS, amount, data, learned, page, pages, read_unseen, rows

WITHHELD = (1, 5)
PROSE = (
    "<p>It is made by hand in a small workshop, from wood that has dried for {} years, "
    "and it suits a hall as well as a study.</p>"
)


def price(number):
    return "Price on request" if number in WITHHELD else f"${250 + number},000"


def prices_on(sample):
    recipe = learned(sample, {"title": "text", "price": "money"})
    return [amount(data(recipe, each)["price"]) for each in sample]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>{}</p><p>Service charge $80{}</p>",
        "<p class=price>{}</p><p>Parking can be rented for $8{} a month, from the owner of the house next door.</p>",
        "<div class=price>{}</div><div class=price-m2>$3,00{} / m²</div>",
        "<div class=price>{}</div><div class=mortgage>Est. $90{}/mo</div>",
        "<p>{}</p><h3>About the area</h3><dl><dt>Average price<dd>$30{},777</dl>",
    ],
)
def test_a_price_on_request_is_null_whatever_other_amount_the_page_has(markup):
    sample = pages([markup.format(price(n), n) for n in range(8)])
    assert prices_on(sample) == [None if n in WITHHELD else (250 + n) * 1000 for n in range(8)]


def with_offer(number, stated, body="", type="Product", **more):
    offer = {"@type": type, "name": THINGS[number], "offers": {"price": stated, "priceCurrency": "EUR"}, **more}
    head = f'<script type="application/ld+json">{json.dumps(offer)}</script>'
    return page(f"<h1>{THINGS[number]}</h1>{body}", THINGS[number], number=number, head=head)


@pytest.mark.parametrize(
    ("type", "body", "wanted"), [("Product", "", None), ("Product", "<p>Free</p>", 0), ("Event", "", 0)]
)
def test_a_price_of_0_in_embedded_data_counts_only_where_the_thing_is_free(type, body, wanted):
    recipe = learned([with_offer(n, n + 20, type=type) for n in range(6)], {"title": "text", "price": "money"})
    assert amount(data(recipe, with_offer(6, 0, body, type))["price"]) == wanted


def test_a_rating_of_0_in_embedded_data_is_none():
    *sample, unrated = (with_offer(n, 9, aggregateRating={"ratingValue": (n < 6) * (3 + n / 4)}) for n in range(7))
    recipe = learned(sample, {"title": "text", "rating": "number"})
    assert [data(recipe, each)["rating"] for each in (sample[4], unrated)] == [4, None]


def test_the_price_that_a_page_shows_wins_over_another_in_its_data():
    sample = [with_offer(n, 100 + 10 * n, f"<div>{120 + 12 * n},00 € incl. VAT</div>") for n in range(8)]
    assert prices_on(sample) == [120 + 12 * n for n in range(8)]


@pytest.mark.parametrize(
    "last", ["<a href=/cast>See full cast</a>", "+3 more", "<button>Alle 9 anzeigen</button>", "もっと見る"]
)
def test_what_stands_for_the_rest_of_a_list_is_no_item(last):
    def body(n):
        return f"<h2>Cast</h2><ul>{''.join(f'<li>{name}' for name in PEOPLE[n : n + 3])}<li>{last}</ul>"

    assert read_unseen(body, {"cast": NAMES})["cast"] == PEOPLE[5:8]


def test_a_text_that_says_there_is_none_is_null():
    def body(n):
        return "<h2>Description</h2>" + ("<p>No description available.</p>" if n == 5 else PROSE.format(n))

    assert read_unseen(body, {"description": "text"})["description"] is None


def test_a_date_that_was_never_set_is_null():
    def body(n):
        return f"<dl><dt>Updated<dd>{'January 1, 0001' if n == 5 else f'May {n + 10}, 2021'}</dl>"

    assert read_unseen(body, {"updated": "date"})["updated"] is None


def test_a_sentence_is_no_colour():
    assert read_unseen(PROSE.format, {"colour": "text"})["colour"] is None


def test_a_gap_is_not_filled_with_the_value_of_a_field_of_like_meaning():
    def body(n):
        baking = f"<p>Baktijd: {'TODO' if n < 5 else f'{n}0 minuten'}</p>" * (n != 6)
        return f"<p>Bereidingstijd: {'TODO' if n < 5 else f'{n}5 minuten'}</p>{baking}"

    sample = pages(map(body, range(8)), lang="nl")
    recipe = learned(sample, {"title": "text", "preparation_time": "text", "baking_time": "text"})
    assert data(recipe, sample[6]) == {"title": THINGS[6], "preparation_time": "65 minuten", "baking_time": None}


def cards(inner, last=""):
    items = "".join(
        f"<div class=card><h3><a href=/{name.split()[0]}>{name}</a></h3>{inner(n)}</div>"
        for n, name in enumerate(THINGS)
    )
    return page(f"<h1>Things</h1><div>{items}{last}</div>", "Things")


def listed(on_page: Page, fields):
    return rows(learned([on_page], {"title": "text", **fields}, per_page="many"), on_page)


@pytest.mark.parametrize(
    ("spare", "field", "type"),
    [("${}0.00", "category", "text"), ("${}0.00", "rating", "number"), ("March {}, 2024", "author", "text")],
)
def test_a_field_that_cards_lack_does_not_take_their_one_spare_value(spare, field, type):
    found = listed(cards(lambda n: f"<p>{spare.format(n + 1)}</p>"), {field: type})
    assert [(row["title"], row[field]) for row in found] == [(name, None) for name in THINGS]


def test_a_line_that_lacks_its_first_part_does_not_give_the_second_for_it():
    towns = [town.partition(",")[0] for town in TOWNS] * 2
    found = listed(
        cards(lambda n: f"<p>{f'{PEOPLE[n]} · ' * (n not in WITHHELD)}{towns[n]} · ${n + 30}</p>"),
        {"author": "text", "city": "text"},
    )
    assert [(row["author"], row["city"]) for row in found[:2]] == [(PEOPLE[0], towns[0]), (None, towns[1])]


def test_a_last_card_that_only_leads_to_more_is_no_record():
    more = "<div class=card><h3><a href=/all>View all products</a></h3></div>"
    assert [row["title"] for row in listed(cards(lambda n: f"<p>${n + 30}.00</p>", more), {"price": "money"})] == THINGS


def test_a_badge_with_the_saving_does_not_hide_the_price():
    on_page = cards(lambda n: f"<span>Save ${n + 2}</span>" * (n in WITHHELD) + f"<span>${n + 30}.00</span>")
    assert [amount(row["price"]) for row in listed(on_page, {"price": "money"})] == [n + 30 for n in range(8)]
