"""What a repair makes of a recipe, and when it leaves the pages in doubt."""

import pytest

from gleanery.repair.relearn import review
from tests.repair.visits import NUMBERS, WOODS, known_from, price, recipe_of, values_of, visits_of

PRICE = "//p[has-class('price')]"


def plain(n):
    return f"<p class=price>${price(n)}.00</p>"


def reviewed(recipe, before, after, steady=()):
    visits = visits_of(recipe, before, after, [n for n in NUMBERS if n not in steady])
    unchanged = known_from(visits_of(recipe, before, before, steady))
    return review(recipe, visits, unchanged, [*unchanged, *known_from(visits)]), visits


@pytest.mark.parametrize(
    "sale",
    [
        "<div class=buy><span class=was-price>Was ${}.00</span> <span class=sale-price>Now ${}.00</span></div>",
        "<div class=buy><b class=a>${}.00</b> <b class=b>${}.00</b></div>",
        "<div class=buy><b style='text-decoration:line-through'>${}.00</b> <b>${}.00</b></div>",
        "<div class=buy>Avant : ${}.00 Maintenant : ${}.00</div>",
        "<dl><dt>List price<dd>${}.00<dt>Our price<dd>${}.00</dl>",
    ],
)
def test_a_redesign_with_a_sale_is_repaired_to_the_price_to_pay(sale):
    recipe = recipe_of({"price": "money"}, {"price": PRICE}, plain)
    found, visits = reviewed(recipe, plain, lambda n: sale.format(price(n), price(n) - 10))
    assert (list(found.repaired), found.doubts) == (["price"], {})
    assert values_of(found.recipe, visits, "price") == [price(n) - 10 for n in NUMBERS]


def test_a_rule_without_expectations_is_repaired_when_it_reads_a_struck_out_price():
    def sale(n):
        return f"<del>{plain(n)}</del><p class='price sale'>${price(n) - 10}.00</p>"

    found, visits = reviewed(recipe_of({"price": "money"}, {"price": PRICE}), plain, sale, steady=range(6))
    assert (list(found.repaired), found.doubts) == (["price"], {})
    assert values_of(found.recipe, visits, "price") == [price(n) - 10 for n in NUMBERS[6:]]


def test_a_field_of_former_prices_is_repaired_to_the_former_price():
    def sale(n, tag):
        return f"<{tag} class=was>Was ${price(n)}.00</{tag}> <b>Now ${price(n) - 10}.00</b>"

    recipe = recipe_of({"before_sale": "money"}, {"before_sale": "//i"})
    found, visits = reviewed(recipe, lambda n: sale(n, "i"), lambda n: sale(n, "em"))
    assert values_of(found.recipe, visits, "before_sale") == [price(n) for n in NUMBERS]


def test_a_list_with_a_sale_is_repaired_to_the_prices_to_pay():
    def cards(n, card):
        return "".join(card.format(WOODS[k], n, price(k) + n, price(k) + n - 7) for k in range(4))

    def before(n):
        return cards(n, "<div class=card><h3>{} lamp {}</h3><p class=price>${}.00</p></div>")

    def after(n):
        return cards(n, "<article class=tile><h2>{} lamp {}</h2><i>Was ${}.00</i> <b>Now ${}.00</b></article>")

    recipe = recipe_of({"price": "money"}, {"price": "./p"}, before, records="//div[@class='card']")
    found, visits = reviewed(recipe, before, after)
    assert found.doubts == {}
    assert values_of(found.recipe, visits, "price") == [price(k) + n - 7 for n in NUMBERS for k in range(4)]


def test_two_fields_that_share_a_cell_are_each_repaired():
    def cell(n):
        return f"{n % 3 + 1}万円 / {n % 2 + 5}万円"

    rule = {"xpath": "//th[.=$label]/following-sibling::*[1]", "label": "敷金/礼金", "delimiter": "/"}
    rules = {"deposit": rule | {"position": 1}, "key_money": rule | {"position": 2}}
    found, visits = reviewed(
        recipe_of(dict.fromkeys(rules, "money"), rules),
        lambda n: f"<table><tr><th>敷金/礼金<td>{cell(n)}</table>",
        lambda n: f"<div class=row><div class=k>敷金/礼金</div><div class=v>{cell(n)}</div></div>",
    )
    assert found.doubts == {}
    assert values_of(found.recipe, visits, "deposit") == [(n % 3 + 1) * 10_000 for n in NUMBERS]
    assert values_of(found.recipe, visits, "key_money") == [(n % 2 + 5) * 10_000 for n in NUMBERS]


def test_a_change_of_format_that_the_page_does_not_declare_is_repaired():
    rules = {"day": {"xpath": "//time", "date_order": "mdy"}, "price": {"xpath": "//b", "decimal": "."}}
    found, visits = reviewed(
        recipe_of({"day": "date", "price": "money"}, rules),
        lambda n: f"<time>{n % 3 + 1}/{n + 4}/2024</time> <b>€{n + 1},250</b>",
        lambda n: f"<time>{n + 4}/{n % 3 + 1}/2024</time> <b>{n + 1}.250 €</b>",
    )
    assert (set(found.repaired), found.doubts) == ({"day", "price"}, {})
    assert values_of(found.recipe, visits, "day") == [f"2024-{n % 3 + 1:02}-{n + 4:02}" for n in NUMBERS]
    assert values_of(found.recipe, visits, "price") == [1000 * n + 1250 for n in NUMBERS]


def test_a_repair_keeps_the_old_rule_for_the_pages_that_have_not_changed():
    recipe = recipe_of({"price": "money"}, {"price": PRICE}, plain)
    found, _ = reviewed(recipe, plain, lambda n: f"<div class=cost>${price(n)}.00</div>", steady=range(4))
    both = visits_of(recipe, plain, lambda n: plain(n) if n % 2 else f"<div class=cost>${price(n)}.00</div>")
    assert values_of(found.recipe, both, "price") == [price(n) for n in NUMBERS]


@pytest.mark.parametrize(
    ("rule", "after"),
    [
        ({"xpath": PRICE, "pinned": True}, lambda n: f"<div class=cost>${price(n)}.00</div>"),
        ({"xpath": PRICE}, lambda n: "<p>Ask us for an offer.</p>"),
    ],
)
def test_a_pinned_rule_or_a_value_that_has_gone_is_not_repaired(rule, after):
    recipe = recipe_of({"price": "money"}, {"price": rule})
    found, visits = reviewed(recipe, plain, after)
    assert (found.recipe, found.repaired) == (recipe, {})
    assert [list(found.doubts[visit]) for visit in visits] == [["price"]] * len(NUMBERS)


def related(n):
    return "<ul>" + "".join(f"<li><a href=/p/{n + k}>Lamp</a>{plain(n + k)}" for k in (20, 30)) + "</ul>"


@pytest.mark.parametrize("has_expectations", [True, False])
@pytest.mark.parametrize(
    "sold_out",
    [
        lambda n: f"<p class=stock>Only {n + 2} left</p>",
        lambda n: f"<p class=price>Only {n + 2} left</p>",
        lambda n: f"<p>Sold out</p>{related(n)}".replace("class=price", "class=item-price"),
        lambda n: f"<p>Sold out</p><p class=last-price>Was ${price(n) + 5}.00</p>",
    ],
)
def test_pages_that_have_lost_their_price_teach_no_other_number(sold_out, has_expectations):
    recipe = recipe_of({"price": "money"}, {"price": PRICE}, plain if has_expectations else None)
    found, visits = reviewed(recipe, plain, sold_out)
    assert values_of(found.recipe, [visit for visit in visits if visit not in found.doubts], "price") == []


def test_things_that_sell_out_raise_no_doubt_while_others_keep_their_price():
    recipe = recipe_of({"price": "money"}, {"price": PRICE}, plain)
    found, _ = reviewed(recipe, plain, lambda n: "<p>Back in 3 weeks</p>", steady=range(6))
    assert (found.repaired, found.doubts) == ({}, {})


def test_stored_values_teach_a_rule_to_accept_more():
    recipe = recipe_of({"price": "money"}, {"price": PRICE}, plain)
    found, visits = reviewed(
        recipe, plain, lambda n: f"<div><i>Price</i> <b class=cost>${price(n)}.00 ex VAT</b></div>"
    )
    assert (found.doubts, values_of(found.recipe, visits, "price")) == ({}, [price(n) for n in NUMBERS])
