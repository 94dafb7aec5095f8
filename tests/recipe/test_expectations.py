"""A learned rule reads a page that is unlike its sample rightly, or gives null."""

from decimal import Decimal
from functools import cache

import pytest

from gleanery.errors import InputError
from gleanery.learn.expectations import with_expectations
from gleanery.learn.learner import learn_recipe
from gleanery.page import Page
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.recipe.file import recipe_from_text, recipe_to_text
from gleanery.schema import schema_from_data

NAMES = ["Oak", "Pine", "Steel", "Linen", "Copper", "Wool", "Glass", "Stone", "Cedar", "Amber", "Birch", "Clay"]
SAMPLE = range(8)
PRICE = "//*[has-class('price')]"


def page(body, n=99, language="en", head=""):
    markup = (
        f"<!doctype html><html lang='{language}'><meta charset=utf-8><title>{NAMES[n % 12]} lamp</title>{head}"
        f"<nav><a href=/>Home</a></nav><main><h1>{NAMES[n % 12]} lamp</h1>{body}"
        f"<table><tr><th>SKU<td>SK-{7000 + n}</table><p>It is made by hand, and sent within three days.</main>"
    )
    return Page(markup.encode(), f"https://shop.test/p/{n}")


def taught(fields, rules, body_of, language="en", records=None, shown=()):
    """These rules, with what they come to expect on a sample."""
    schema = schema_from_data({"name": "lamp", "per_page": "many" if records else "one", "fields": fields}, "test")
    rules = {name: Rule(**rule) if isinstance(rule, dict) else Rule(xpath=rule) for name, rule in rules.items()}
    recipe = Recipe(schema, rules, language=language, records=records and Rule(xpath=records))
    return with_expectations(recipe, [page(body_of(n), n, language) for n in SAMPLE], shown)


def read(recipe, shown):
    """Each record's values, with amounts in place of money."""
    return [
        {name: value["amount"] if isinstance(value, dict) else value for name, value in record.data.items()}
        for record in Extractor(recipe).records(shown)
    ]


def value(recipe, shown, name="price"):
    return next((record[name] for record in read(recipe, shown)), None)


def priced(n):
    return f"<p class=price>${20 + 7 * n}.50</p>"


@cache
def price_rule(xpath=PRICE):
    return taught({"price": "money"}, {"price": xpath}, priced)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p class=price>$80.00</p>", 80),
        ("<p class=price>80.00</p>", 80),
        ("<p class=price>From $80.00 with free delivery</p>", 80),
        ("<p class=price>Free</p>", 0),
        ("<div class=new-wrapper><p class='price promo'>$80.00</p><a href=/delivery>Delivery</a></div>", 80),
        ("<p class=price>$80.00</p><p>Shipping: $5.00</p><p>Members pay $72.00</p><p>$66.67 ex VAT</p>", 80),
        ("<p class=price>$80.00</p><p>$40.00/kg</p>", 80),
        ("<p class=price>$80.00 (members $72.00)</p>", 80),
        ("<p class=price>Regular price $80.00</p>", 80),
        ("<p class='price original'>$80.00</p>", 80),
        # Sales
        ("<del><p class=price>$100.00</p></del><p class='price sale'>$80.00</p>", 80),
        ("<s><span class=price>$100.00</span></s> <ins>$80.00</ins>", 80),
        ("<div style='text-decoration:line-through'><p class=price>$100.00</p></div><i>-20%</i><b>$80.00</b>", 80),
        ("<p class='price line-through'>$100.00</p><p>Today only: $80.00</p>", 80),
        ("<p class='price was'>$100.00</p><p class='price'>$80.00</p>", 80),
        ("<div class=old-price><p class=price>$100.00</p></div><div class=special-price><p>$80.00</p></div>", 80),
        ("<p class=price>$100.00</p><p class=sale-price>$80.00</p>", 80),
        ("<p class=price>$100.00</p><p class=k9>$80.00</p>", 80),
        ("<p class=price>$100.00</p><p>Now $80.00</p>", 80),
        ("<p><i>Was</i> <b class=price>$100.00</b> <i>now</i> <b>$80.00</b></p>", 80),
        ("<dl><dt>List price<dd class=price>$100.00<dt>Sale price<dd>$80.00</dl>", 80),
        ("<p class=price>Was $100.00 Now $80.00</p>", 80),
        ("<p class=price><span>$100.00</span> <span>$80.00</span></p>", 80),
        ("<p class=price>$100.00 → $80.00</p>", 80),
        ("<p class=price><i class=was>Zamani $100.00</i> <i>Sasa $80.00</i></p>", 80),
        ("<p class=price>Was <del>$100.00</del> $80.00</p>", 80),
        ("<p class=price>$80.00</p><p class=was>$100.00</p>", 80),
        ("<p class=price>Save $20.00</p><p>Now $80.00</p>", 80),
        ("<p class=price>$66.67 excl. VAT</p><p>$80.00 incl. VAT</p>", 80),
        ("<p class=price hidden>$0.00</p><p class=price>$80.00</p>", 80),
        ("<p class=price>$100.00 <b>-20%</b> $80.00</p>", 80),
        ("<p class=price>4 payments of $20.00 or $80.00</p>", 80),
        ("<p class=price>$40.00/kg $80.00</p>", 80),
        ("<p class=price>Price: $80.00 Deposit: $40.00</p>", 80),
        ("<p class=price>Van $100.00 voor $80.00</p>", 80),
        ("<p>Was <b class=price>$100.00</b>, now $80.00</p>", 80),
        # No price
        ("<p>Was <b class=price>$100.00</b></p>", None),
        ("<p class=price>Zamani $100.00 Sasa $80.00</p>", None),
        ("<del><p class=price>$100.00</p></del><p>Sold out</p>", None),
        ("<p class=price>Was $100.00</p>", None),
        ("<p class=price>You save $20.00</p>", None),
        ("<p class=price>Free shipping over $50</p>", None),
        ("<p class=price>$66.67 excl. VAT</p>", None),
        ("<p class=price style='display:none'>$0.00</p>", None),
        ("<p class=price>Only 3 left</p>", None),
        ("<p class=price>3 left</p>", None),
        ("<p class=price>残り3点</p>", None),
        ("<p class=price>0800 123 456</p>", None),
        ("<p class=price>Back in stock 12 March</p>", None),
        ("<ul><li><a href=/p/4>Elm lamp</a><p class=price>$9.00</p></ul>", None),
        ("<div><a href=/p/4><img src=4.jpg><b>Elm lamp</b><p class=price>$9.00</p></a></div>", None),
        ("<div><i>New</i><h3><a href=/p/4>Elm lamp</a></h3><div><p class=price>$9.00</p></div></div>", None),
        ("<div id=alsoBought><p class=price>$9.00</p></div>", None),
        ("<aside>Your basket <p class=price>$9.00</p></aside>", None),
        ("<div class=upsell><p class=price>$9.00</p></div><p class=price>$80.00</p>", 80),
    ],
)
def test_a_price_is_the_one_to_pay_or_null(body, expected):
    assert value(price_rule(), page(body)) == expected


def test_a_sale_is_known_by_the_pages_style_sheet_or_in_a_language_without_a_table():
    sheet = "<style>.a1 .price { text-decoration: line-through }</style>"
    assert value(price_rule(), page("<div class=a1><p class=price>$100.00</p></div>", head=sheet)) is None
    swahili = taught({"price": "money"}, {"price": PRICE}, priced, "sw")
    assert value(swahili, page("<p class=price>Zamani $100.00 Sasa $80.00</p>", language="sw")) == 80


def test_a_field_that_is_the_former_price_keeps_it():
    def sale(n):
        return f"<del><b class=a>${100 + n}</b></del> <b class=b>${80 + n}</b><p>Was ${100 + n}, now ${80 + n}</p>"

    rules = {"crossed": "//b[@class='a']", "old_price": "//main/p[1]", "price": "//main/p[1]"}
    recipe = taught(dict.fromkeys(rules, "money"), rules, sale)
    assert read(recipe, page(sale(9))) == [{"crossed": 109, "old_price": 109, "price": 89}]


def test_a_price_without_tax_gives_way_unless_it_is_the_only_one_or_the_one_asked_for():
    def pair(n):
        return f"<p class=price>£{100 + n} <small>excl. VAT</small></p><p>£{120 + n} <small>incl. VAT</small></p>"

    def net(n):
        return pair(n).partition("</p>")[0]

    fields, rules = {"price": "money"}, {"price": PRICE}
    assert value(taught(fields, rules, pair), page(pair(9))) == 129
    assert value(taught(fields, rules, pair, shown={"price"}), page(pair(9))) == 109
    assert value(taught(fields, rules, net), page(net(9))) == 109


@pytest.mark.parametrize("rule", [{"xpath": PRICE, "delimiter": "\n", "position": 1}, f"{PRICE}/text()[1]"])
def test_a_rule_for_a_part_of_its_node_sees_the_amounts_in_the_rest(rule):
    recipe = taught({"price": "money"}, {"price": rule}, lambda n: f"<p class=price>{20 + n} €<br>En stock</p>", "fr")
    assert value(recipe, page("<p class=price>100 € HT<br>120 € TTC</p>", language="fr")) == 120
    assert value(recipe, page("<p class=price>100 €<br>Livraison : 5 €</p>", language="fr")) == 100


def test_an_amount_that_always_stood_beside_the_price_is_no_sale():
    def both(n):
        return f"<b class=price>${100 + n}</b> <b>${60 + n}</b>"

    assert value(taught({"price": "money"}, {"price": PRICE}, both), page(both(9))) == 109


def test_a_value_that_always_stood_aside_is_read_there():
    def aside(n):
        return f"<aside class=buy>{priced(n)}</aside>"

    recipe = taught({"price": "money"}, {"price": PRICE}, aside)
    assert value(recipe, page(f"<div>{aside(9)}</div>")) == Decimal("83.5")


def test_a_list_reads_each_cards_own_price_to_pay():
    def cards(*prices):
        return "".join(f"<div class=card><a href=/p/{n}>Lamp {n}</a>{shown}</div>" for n, shown in enumerate(prices))

    rules = {"title": "./a", "price": f".{PRICE}"}
    recipe = taught(
        {"title": "text", "price": "money"}, rules, lambda n: cards(priced(n), priced(n + 1)), "en", "//div"
    )
    listed = cards(
        "<p class=price>$100</p>",
        "<s><p class=price>$100</p></s><p>$80</p>",
        "<p class=price>Only 3 left</p>",
        "<del><p class=price>$100</p></del>",
        "<p class=price>$70</p>",
    )
    assert [record["price"] for record in read(recipe, page(listed))] == [100, 80, None, None, 70]


def facts(*items):
    return f"<ul>{''.join(f'<li>{item}' for item in items)}</ul>"


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["Acme", "AB-123", "12"], ["Acme", "AB-123", 12]),
        (["Acme", "AB-123", "12", "Bestseller"], ["Acme", "AB-123", 12]),
        (["$5 off", "Acme", "AB-123", "12"], ["Acme", "AB-123", 12]),
        (["Bestseller", "Acme", "AB-123", "12"], [None, "AB-123", 12]),
        (["AB-123", "12"], [None, "AB-123", 12]),
        (["Acme", "12"], ["Acme", None, 12]),
        (["Acme", "-", "12"], ["Acme", None, 12]),
        (["AB-123", "Acme", "12"], [None, None, 12]),
        (["Bestseller", "Acme", "12"], [None, None, 12]),
        (["Acme", "AB-123", "Ships in 3 days"], [None, "AB-123", None]),
    ],
)
def test_a_rule_that_counts_items_keeps_to_its_own(items, expected):
    rules = {name: f"//ul/li[{at}]" for at, name in enumerate(("brand", "code", "weight"), 1)}
    fields = {"brand": "text", "code": "text", "weight": "integer"}
    recipe = taught(fields, rules, lambda n: facts(NAMES[n], f"XY-{100 + n}", 30 + n))
    assert list(read(recipe, page(facts(*items)))[0].values()) == expected


def test_a_rule_that_counts_rows_follows_the_label_that_it_saw():
    recipe = taught(
        {"colour": "text"}, {"colour": "//ul/li[2]/b"}, lambda n: facts(f"Make: <b>{n}</b>", "Hue <b>Red</b>")
    )
    assert value(recipe, page(facts("Hue <b>Tan</b>", "Make: <b>Acme</b>")), "colour") == "Tan"
    assert value(recipe, page(facts("Make: <b>Acme</b>", "Wood <b>Oak</b>")), "colour") is None


def test_a_column_pushed_into_a_table_shifts_no_field():
    def rows(n, extra=""):
        return f"<table class=all><tr><td>{NAMES[n]}{extra}<td>${n}.50<td>{n + 1}</table>"

    rules = {"name": "./td[1]", "price": "./td[2]", "stock": "./td[3]"}
    recipe = taught({"name": "text", "price": "money", "stock": "integer"}, rules, rows, "en", "//table[@class]//tr")
    assert read(recipe, page(rows(9, "<td>AB-12"))) == [{"name": "Amber", "price": Decimal("9.5"), "stock": 10}]


def test_the_next_label_is_not_the_value_of_an_empty_one():
    rule = {"xpath": "//dt[.=$label]/following-sibling::*[1]", "label": "Brand"}
    recipe = taught({"brand": "text"}, {"brand": rule}, lambda n: f"<dl><dt>Brand<dd>{NAMES[n]}<dt>Size<dd>S</dl>")
    assert value(recipe, page("<dl><dt>Brand<dt>Size<dd>S</dl>"), "brand") is None


def test_other_types_refuse_a_struck_out_value_a_stray_number_and_a_neighbours_picture():
    def event(n):
        return f"<time>{n + 10} May 2024</time><b class=seats>{n + 20}</b><img src=/{n}.jpg>"

    rules = {"day": "//time", "seats": "//b", "picture": "//img/@src"}
    recipe = taught({"day": "date", "seats": "integer", "picture": "image"}, rules, event)
    moved = (
        "<del><time>1 May 2024</time></del><time>8 May 2024</time><b class=seats>Opens in 3 days</b>"
        "<div><a href=/p/4><img src=/4.jpg></a><a href=/p/4>Elm lamp</a></div>"
    )
    assert read(recipe, page(moved)) == [{"day": "2024-05-08", "seats": None, "picture": None}]
    assert value(recipe, page("<b class=seats>12 (two of them at the back)</b>"), "seats") == 12


@pytest.mark.parametrize(
    ("language", "day", "weight", "expected"),
    [
        ("en-US", "3/4/2024", "1.250", ["2024-03-04", Decimal("1.25")]),
        ("en", "3/4/2024", "1.250", ["2024-03-04", Decimal("1.25")]),
        ("en-GB", "4/3/2024", "1.250", ["2024-03-04", Decimal("1.25")]),
        ("de", "4. März 2024", "1.250", ["2024-03-04", 1250]),
        ("fr", "04/03/2024", "1,250", ["2024-03-04", Decimal("1.25")]),
    ],
)
def test_a_page_in_another_locale_is_read_in_that_one(language, day, weight, expected):
    rules = {"day": {"xpath": "//time", "date_order": "mdy"}, "weight": {"xpath": "//b", "decimal": "."}}
    fields = {"day": "date", "weight": "number"}
    recipe = taught(fields, rules, lambda n: f"<time>5/{n + 13}/2024</time><b>{n}.5</b>", "en-US")
    assert list(read(recipe, page(f"<time>{day}</time><b>{weight}</b>", language=language))[0].values()) == expected


def test_a_site_that_keeps_its_own_date_order_keeps_it_in_every_language():
    rules = {"day": {"xpath": "//time", "date_order": "dmy"}}
    recipe = taught({"day": "date"}, rules, lambda n: f"<time>{n + 13}/5/2024</time>", "en-US")
    assert value(recipe, page("<time>4/3/2024</time>", language="en-PH"), "day") == "2024-03-04"


def test_a_dollar_follows_the_region():
    recipe = taught({"price": "money"}, {"price": {"xpath": PRICE, "currency": "USD"}}, priced, "en-US")
    pages = [page(priced(1), language=tag) for tag in ("en-US", "en-AU", "de-DE")]
    assert [Extractor(recipe).records(one)[0].data["price"]["currency"] for one in pages] == ["USD", "AUD", "USD"]


RELATED = "<ul>" + "".join(f"<li><a href=/p/{n}>Elm lamp</a><p class=price>${n}.00</p>" for n in (40, 50)) + "</ul>"


@pytest.mark.parametrize(
    ("usual", "unusual", "expected"),
    [
        (priced, "<p class=stock>Out of stock</p>", None),
        (priced, "<p class=price>Only 3 left</p>", None),
        (lambda n: priced(n) + RELATED, "<p class=stock>Out of stock</p>" + RELATED, None),
        (priced, "<del><p class=price>$100.00</p></del><p class='price sale'>$80.00</p>", 80),
        (priced, "<p class=price>Was $100.00, now $80.00</p>", 80),
    ],
)
def test_unusual_pages_within_the_sample_teach_no_wrong_value(usual, unusual, expected):
    pages = [page(unusual if n % 4 == 1 else usual(n), n) for n in range(12)]
    fields = {"title": "text", "price": "money", "sku": "text"}
    recipe = learn_recipe(pages, schema_from_data({"name": "lamp", "per_page": "one", "fields": fields}, "test"))
    truth = [expected if n % 4 == 1 else Decimal(f"{20 + 7 * n}.5") for n in range(12)]
    assert [value(recipe, one) for one in pages] == truth


def test_expectations_stand_in_the_recipe_and_go_with_an_edit_of_their_rule():
    text = recipe_to_text(price_rule())
    assert "    expect: {within: [p.price], words: 0, price: current, alone: true, language: en}\n" in text
    assert recipe_from_text(text).fields == price_rule().fields
    edited = recipe_from_text(text.replace(PRICE, "//del"))
    assert (edited.fields["price"].pinned, edited.fields["price"].expect) == (True, None)
    assert value(edited, page("<del>$100</del>")) == 100
    loosened = recipe_from_text(text.replace("words: 0", "words: 2"))
    assert loosened.fields["price"].pinned
    assert value(loosened, page("<p class=price>About 3 each</p>")) == 3
    assert recipe_from_text(recipe_to_text(loosened)).fields == loosened.fields


@pytest.mark.parametrize(
    ("mistake", "message"),
    [("word: 0", 'Did you mean "words"'), ("row: '//p['", "cannot be run"), ("words: -1", "words")],
)
def test_a_mistake_in_an_expectation_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        recipe_from_text(recipe_to_text(price_rule()).replace("words: 0", mistake))
