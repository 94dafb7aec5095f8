"""Wherever a site puts a value, it is found with no example, and found again on a page that was not in the sample."""

import json
from decimal import Decimal

import pytest

from gleanery.learn.align.layouts import combine
from gleanery.page import Page
from gleanery.recipe import Recipe, Rule
from gleanery.schema import Field
from tests.learn.sites import THINGS, amount, data, learned, page, pages, read_unseen, schema_of

MAKERS = ["Norda", "Velk", "Ostrum", "Halden", "Brisk"]
WEIGHTS = ["2 kg", "31 kg", "7 kg", "12 kg", "4 kg"]
FIELDS = {"title": "text", "manufacturer": "text", "weight": "text"}

LAYOUTS = {
    "row headers": "<table><tr><th>Weight</th><td>{w}</td></tr><tr><th>Manufacturer</th><td>{m}</td></tr></table>",
    "four cells": "<table><tr><td>Weight</td><td>{w}</td><td>Manufacturer</td><td>{m}</td></tr></table>",
    "column headers": "<table><tr><th>Weight</th><th>Manufacturer</th></tr><tr><td>{w}</td><td>{m}</td></tr></table>",
    "spanned headers": "<table><tr><th colspan=2>Notes</th><th>Weight</th><th>Manufacturer</th></tr>"
    "<tr><td>new</td><td>boxed</td><td>{w}</td><td>{m}</td></tr></table>",
    "dl": "<dl><dt>Weight</dt><dd>{w}</dd><dt>Manufacturer</dt><dd>{m}</dd></dl>",
    "divs": "<div><div>Weight</div><div>{w}</div></div><div><div>Manufacturer</div><div>{m}</div></div>",
    "label under value": "<div><b>{w}</b><p>Weight</p></div><div><b>{m}</b><p>Manufacturer</p></div>",
    "bold label": "<p><b>Weight:</b> {w}<br><b>Manufacturer:</b> {m}</p>",
    "running text": "<p>Weight: {w} | Manufacturer: {m}</p>",
    "synonym": "<ul><li>Gewicht: {w}</li><li>Brand: {m}</li></ul>",
    "class names": '<div><span class="weight">{w}</span> <span class="manufacturer">{m}</span></div>',
    "microdata": '<div itemscope><meta itemprop="weight" content="{w}"><meta itemprop="brand" content="{m}"></div>',
    "attributes": '<div id="item" data-weight="{w}" data-manufacturer="{m}"></div>',
    "json-ld": '<script type="application/ld+json">'
    '{{"@type":"Product","weight":"{w}","brand":{{"name":"{m}"}}}}</script>',
    "script": "<div id=app></div><script>window.item={{weight:'{w}',manufacturer:'{m}'}}</script>",
}


@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_value_is_found_in(layout, size):
    site = pages(LAYOUTS[layout].format(w=weight, m=maker) for weight, maker in zip(WEIGHTS, MAKERS, strict=True))
    assert data(learned(site[:size], FIELDS), site[4]) == {
        "title": THINGS[4],
        "manufacturer": "Brisk",
        "weight": "4 kg",
    }


@pytest.mark.parametrize("size", [1, 3])
def test_a_missing_value_is_null_and_shifts_no_other(size):
    site = pages(f"<p>Beds: {n + 3}</p><p>Baths: {n + 1}</p><p>Area: {90 + n}</p>" for n in range(size))
    recipe = learned(site, {"beds": "integer", "baths": "integer", "area": "number"})
    assert data(recipe, page("<h1>Loft</h1><p>Beds: 1</p><p>Area: 40</p>")) == {"beds": 1, "baths": None, "area": 40}


def test_a_field_that_the_site_lacks_is_a_blank():
    site = pages(f'<p class="price">${n + 10}.50</p><p>Weight: {n + 1} kg</p>' for n in range(5))
    recipe = learned(site, {"title": "text", "price": "money", "deposit": "money", "isbn": "text", "born": "date"})
    assert [name for name, rule in recipe.fields.items() if rule.is_blank] == ["deposit", "isbn", "born"]


@pytest.mark.parametrize(
    ("seen", "later"),
    [
        ('<b class="price item-17">$5</b>', '<b class="item-42 price sale">$4</b>'),
        ('<b class="md:w-1/2 Price_x7Kq2">$5</b>', '<b>New</b><b class="md:w-1/3 Price_9bTz0">$4</b>'),
    ],
)
def test_a_rule_outlasts_changing_classes(seen, later):
    recipe = learned(pages([seen]), {"price": "money"})
    assert amount(data(recipe, page(f"<h1>Rug</h1>{later}"))["price"]) == 4


def test_similar_listings_and_struck_out_prices_are_not_taken():
    def body(n, price):
        cards = "".join(
            f'<li><a href="/p/{k}"><img src="/{k}.jpg">{THINGS[k % 8]}</a><p class="price">${k + 200}</p></li>'
            for k in range(n, n + 3)
        )
        return f'<div class="offer">{price}</div><h2>You may also like</h2><ul class="more">{cards}</ul>'

    prices = [f'<p class="price"><del>${n + 90}</del> <ins>${n + 10}</ins></p>' for n in range(3)]
    prices += [f'<p class="price">${n + 10}</p>' for n in range(3, 6)] + [""]
    site = pages(body(n, price) for n, price in enumerate(prices))
    recipe = learned(site[:6], {"title": "text", "price": "money"})
    assert [amount(data(recipe, on_page)["price"]) for on_page in site] == [10, 11, 12, 13, 14, 15, None]


def test_where_most_pages_have_no_price_a_similar_listing_lends_none():
    def body(n):
        cards = "".join(
            f'<li><a href="/p/{k}"><img src="/{k}.jpg">{THINGS[k % 8]}</a><b class="amount">${k + 200}</b></li>'
            for k in range(n, n + 3)
        )
        own = f'<p class="price"><b class="amount">${n + 10}</b></p>' * (n % 3 == 0)
        return f"{own}<h2>Related products</h2><ul>{cards}</ul>"

    site = pages(map(body, range(8)))
    recipe = learned(site, {"title": "text", "price": "money"})
    assert [amount(data(recipe, on_page)["price"]) for on_page in site] == [10, None, None, 13, None, None, 16, None]


def test_a_site_may_have_two_layouts():
    bodies = [f"<dl><dt>Manufacturer</dt><dd>{maker}</dd></dl>" for maker in MAKERS[:3]]
    bodies += [f'<div class="brand">{maker}</div>' for maker in MAKERS[2:]]
    site = pages(bodies)
    recipe = learned(site, {"title": "text", "manufacturer": "text"})
    assert [data(recipe, on_page)["manufacturer"] for on_page in site] == MAKERS[:3] + MAKERS[2:]


def test_a_rare_layout_is_found_in_a_large_sample():
    bodies = [f"<dl><dt>Weight</dt><dd>{n + 1} kg</dd></dl>" for n in range(120)]
    for rare in (7, 53, 101):
        bodies[rare] = f'<table class="old-specs"><tr><th>Weight</th><td>{rare + 1} kg</td></tr></table>'
    site = pages(bodies, [f"{THINGS[n % 8]} {n}" for n in range(120)])
    recipe = learned(site, {"title": "text", "weight": "text"})
    assert [data(recipe, on_page)["weight"] for on_page in site] == [f"{n + 1} kg" for n in range(120)]


def test_a_value_that_is_the_same_on_every_page_is_taken_by_its_label():
    site = pages(f"<dl><dt>City</dt><dd>Leeds</dd><dt>Weight</dt><dd>{weight}</dd></dl>" for weight in WEIGHTS)
    assert data(learned(site, {"title": "text", "city": "text"}), site[0])["city"] == "Leeds"


def test_separators_and_day_order_come_from_the_whole_column():
    shown = [("1.250", "03/04/2024"), ("980,50", "25/12/2023"), ("2.100", "01/02/2024")]
    site = pages(f"<dl><dt>Price</dt><dd>€{price}</dd><dt>Posted</dt><dd>{day}</dd></dl>" for price, day in shown)
    found = data(learned(site, {"price": "money", "posted": "date"}), site[0])
    assert found == {"price": {"amount": 1250, "currency": "EUR"}, "posted": "2024-04-03"}


def test_a_price_in_json_ld_gets_its_currency_and_keeps_its_digits():
    def script(name, price):
        offer = {"@type": "Product", "name": name, "offers": {"price": "PRICE", "priceCurrency": "CHF"}}
        return f'<script type="application/ld+json">{json.dumps(offer)};</script>'.replace('"PRICE"', price)

    site = pages(script(name, price) for name, price in zip(THINGS, ["19.90", "1.125", "250"], strict=False))
    assert data(learned(site, "product"), site[1])["price"] == {"amount": Decimal("1.125"), "currency": "CHF"}


def test_contact_details_are_found_by_their_types():
    site = pages(
        f"<div><p>{n + 12} Elm Street, Springfield, IL 6270{n}</p><p>(217) 555-01{n}4</p>"
        f'<p><a href="mailto:hello@place{n}.test">Write to us</a></p>'
        f'<p>Website: <a href="https://place{n}.test/">place{n}.test</a></p></div>'
        for n in range(5)
    )
    fields = {"name": "text", "address": "address", "phone": "phone", "email": "email", "website": "url"}
    found = data(learned(site[:4], fields), site[4])
    assert "555" in found.pop("phone")
    assert found == {
        "name": THINGS[4],
        "address": "16 Elm Street, Springfield, IL 62704",
        "email": "hello@place4.test",
        "website": "https://place4.test/",
    }


def test_a_gallery_gives_its_pictures_and_no_icons():
    def body(n):
        gallery = "".join(f'<li><img src="/photos/{n}-{k}.jpg"></li>' for k in range(n + 2))
        return f'<img src="/logo.png"><ul class="gallery">{gallery}</ul><p class="price">${n + 5}</p>'

    site = pages(map(body, range(4)))
    assert data(learned(site, "product"), site[0])["images"] == [f"https://shop.test/photos/0-{k}.jpg" for k in (0, 1)]


@pytest.mark.parametrize("body", ["", "<b>" * 3000 + "deep", "<x'y a'b=1 class=\"it's\">odd</x'y><p>Price: $3</p>"])
def test_odd_pages_do_not_stop_learning(body):
    site = [*pages(f"<p>Price: ${n + 1}</p>" for n in range(3)), page(body, number=9)]
    assert amount(data(learned(site, "product"), site[1])["price"]) == 2


def sentence(n, k):
    return f"The {THINGS[n].lower()} is made by hand, and this is sentence number {k} about it."


@pytest.mark.parametrize("section", ["<div>{}</div>", "{}"])
def test_all_paragraphs_under_a_heading_are_one_value(section):
    def body(n):
        paragraphs = "".join(f"<p>{sentence(n, k)}</p>" for k in range(1 + n % 3))
        parts = (
            f"<h2>Care</h2>{paragraphs}<p><a href=/ask>Ask us</a></p>",
            f"<h2>Delivery</h2><p>{sentence(n, 9)}</p>",
        )
        return "".join(map(section.format, parts))

    site = pages(map(body, range(6)))
    care = data(learned(site[:5], {"title": "text", "care": "text"}), site[5])["care"]
    assert care == " ".join(sentence(5, k) for k in range(3))


def test_a_synonym_yields_to_the_field_that_is_named_so():
    site = pages(
        f"<h2>Synopsis</h2><p>{sentence(n, 1)}</p><h2>Description</h2><p>{sentence(n, 2)}</p>" for n in range(4)
    )
    found = data(learned(site, {"description": "text", "synopsis": "text"}), site[0])
    assert found == {"description": sentence(0, 2), "synopsis": sentence(0, 1)}


def test_a_word_that_could_stand_for_a_price_is_still_a_name():
    site = pages(["<p>A statement of the <acronym>SQL</acronym> standard.</p>"] * 3, ["ABORT", "CALL", "ASK"])
    assert data(learned(site, {"name": "text"}), site[1]) == {"name": "CALL"}


def test_a_pinned_blank_stays_blank_through_relearning():
    site, fields = pages(f"<p>Colour: {colour}</p>" for colour in ("red", "blue")), {"colour": "text"}
    recipe = Recipe(schema_of(fields), {"colour": Rule(pinned=True)})
    for _ in range(2):
        recipe = learned(site, fields, previous=recipe)
    assert recipe.fields["colour"] == Rule(pinned=True)


def test_a_list_under_a_heading_whose_number_changes_and_with_lists_within_it():
    def body(n):
        items = f"<li>{n + 2} oak legs</li><li>Fittings<ul><li>{n + 4} screws</li><li>1 hex key</li></ul></li>"
        return f"<h2>Parts for {n + 2} people</h2><ul>{items}<li>{n + 1} tins of wax</li></ul>"

    site = pages(map(body, range(6)))
    recipe = learned(site[:4], {"title": "text", "parts": {"many": True}})
    assert data(recipe, site[5])["parts"] == ["7 oak legs", "9 screws", "1 hex key", "6 tins of wax"]


def test_a_label_that_we_do_not_know_is_still_no_part_of_the_value():
    site = pages(f'<p class="sku">Cod articol: AB-{n}207</p>' for n in range(4))
    assert data(learned(site[:3], {"title": "text", "sku": "text"}), site[3])["sku"] == "AB-3207"


def test_a_block_that_has_a_former_price_on_one_page_is_not_the_price():
    def body(n):
        former = "<span>$90.00</span> <b>-50%</b>" * (n == 2)
        return f'<div class="price-block">{former}<div class="price">${43 + n}.00</div></div>'

    site = pages(map(body, range(4)))
    assert amount(data(learned(site, {"title": "text", "price": "money"}), site[2])["price"]) == 45


def test_a_sure_label_beats_a_doubtful_guess_on_a_page_that_passed_for_another_layout():
    usual, odd = (Page(f"<h2>Use</h2><p>{use}</p><div>{more}</div>".encode()) for use, more in (("a", ""), ("b", "c")))
    by_label = Rule(xpath="//h2[normalize-space()=$label]/following-sibling::*[1]", label="Use", confidence=0.95)
    for confidence, xpath in ((0.6, by_label.xpath), (0.85, "//div")):
        layouts = [(by_label, [usual]), (Rule(xpath="//div", confidence=confidence), [odd])]
        assert combine(Field(name="use"), layouts, "en").xpath == xpath


def test_a_price_of_0_in_embedded_data_is_no_price_where_the_page_shows_none():
    def product(number):
        amount = 0 if number % 2 else 20 + number
        declared = f'{{"@type": "Product", "offers": {{"price": "{amount}", "priceCurrency": "USD"}}}}'
        shown = f"<p class=price>${amount}.00</p>" if amount else "<p>Ask us</p>"
        return f'{shown}<script type="application/ld+json">{declared}</script>'

    site = pages(map(product, range(8)))
    recipe = learned(site[:6], {"title": "text", "price": "money"})
    assert [amount(data(recipe, each)["price"]) for each in site[6:]] == [26, None]


def test_a_class_that_runs_its_words_together_still_marks_the_former_price():
    got = read_unseen(
        lambda n: f"<p><span class=priceold>${n + 50}</span><br><span class=pricenew>${n + 30}</span></p>",
        {"price": "money"},
    )
    assert amount(got["price"]) == 35
