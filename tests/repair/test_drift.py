"""Each sign of drift, and the changes that are none."""

import pytest

from gleanery.repair.drift import Baseline, find_drift
from gleanery.repair.sales import sales_on
from tests.repair.visits import WOODS, known_from, price, read, recipe_of, visits_of

FIELDS = {"price": "money", "wood": "text", "day": "date"}
RULES = {"price": "//p[@class='price']", "wood": "//li[1]/b", "day": {"xpath": "//time", "date_order": "mdy"}}


def body(n, cost=None, first=None, second=None, day=None):
    cost = f"<p class=price>${price(n)}</p>" if cost is None else cost
    first = f"Wood <b>{WOODS[n]}</b>" if first is None else first
    second = second or f"Maker <b>{WOODS[-n]} and Sons</b>"
    return f"{cost}<ul><li>{first}<li>{second}</ul><time>{day or f'{n % 3 + 1}/{n + 4}/2024'}</time>"


def drifts(after):
    recipe = recipe_of(FIELDS, RULES)
    visits = visits_of(recipe, body, after)
    for visit in visits:
        visit.sales = sales_on(visit, recipe)
    return {d.path: (d.reason, len(d.visits)) for d in find_drift(read(recipe, visits), Baseline(known_from(visits)))}


@pytest.mark.parametrize(
    ("after", "path", "reason", "pages"),
    [
        (lambda n: body(n, f"<p class=cost>${price(n)}</p>"), "price", "still on the page", 12),
        (lambda n: body(n, f"<p class=cost>${price(n)}</p>" if n == 3 else None), "price", "still on the page", 1),
        (lambda n: body(n, ""), "price", "finds no value", 12),
        (lambda n: body(n, f"<p class=price>${price(n) * 100}</p>"), "price", "another size", 12),
        (lambda n: body(n, f"<s><p class=price>${price(n)}</p></s>${price(n) - 9}"), "price", "misses a sale", 12),
        (
            lambda n: body(n, first=f"Maker <b>{WOODS[-n]} and Sons</b>", second=f"Wood <b>{WOODS[n]}</b>"),
            "wood",
            "changed places",
            12,
        ),
        (lambda n: body(n, first="<b>Bestseller</b>"), "wood", "the same value", 12),
        (lambda n: body(n, first=f"<b>{4000 + n}</b>"), "wood", "words and numbers", 12),
        (lambda n: body(n, day=f"{n + 4}/{n % 3 + 1}/2024"), "day", "day and month", 9),
    ],
)
def test_a_sign_of_drift(after, path, reason, pages):
    [(found, (said, count))] = drifts(after).items()
    assert (found, count) == (path, pages)
    assert reason in said


def elsewhere_on_sale(n):
    return f"<ul><li><a href=/p/77>Other lamp</a> <i>Was ${price(n)}, now ${price(n) - 9}</i></ul>"


@pytest.mark.parametrize(
    "after",
    [
        body,
        lambda n: body(n, f"<p class=price>${price(n) + 7}</p>"),
        lambda n: body(n, f"<del>${price(n)}</del><p class=price>${price(n) - 9}</p>"),
        lambda n: body(n, f"<p class=price>Was ${price(n)}, now ${price(n) - 9}</p>"),
        lambda n: body(n, f"<del>${price(n)}</del> Sold out" if n % 4 == 0 else None),
        lambda n: body(n, "" if n % 4 == 0 else None),
        lambda n: body(n) + elsewhere_on_sale(n),
        lambda n: body(n, first=f"Wood <b>{WOODS[n - 1]}</b>"),
        lambda n: body(n, day=f"{n % 3 + 2}/{n + 4}/2024"),
    ],
)
def test_an_honest_change_is_no_drift(after):
    assert drifts(after) == {}
