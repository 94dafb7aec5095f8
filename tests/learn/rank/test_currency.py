"""A sign that several currencies share is read as the site means it."""

import pytest

from gleanery.page import Page
from tests.learn.sites import THINGS, data, learned

JSON_LD = '<script type="application/ld+json">{"@type": "Offer", "priceCurrency": "%s"}</script>'
META = '<meta property="og:price:currency" content="%s">'


@pytest.mark.parametrize(
    ("host", "head", "price", "currency"),
    [
        ("shop.test", "", "Price: ${}", "USD"),
        ("shop.test", JSON_LD % "COP", "Price: ${}", "COP"),
        ("shop.test", META % "CAD", "Price: ${}", "CAD"),
        ("shop.example.au:8080", "", "Price: ${}", "AUD"),
        ("shop.example.ca", META % "USD", "Price: ${}", "USD"),
        ("shop.example.co", "", "Price: ${}", "USD"),
        ("shop.example.fr", "", "Price: ${}", "USD"),
        ("shop.example.ca", "", "Price: US${}", "USD"),
        ("shop.test", META % "CAD", "Price: €{}", "EUR"),
        ("shop.test", META % "CAD", "Price: {}", "CAD"),
        ("shop.test", META % "CAD", "Price (EUR): {}", "EUR"),
    ],
)
def test_the_currency_is_the_declared_one_or_the_countrys_if_the_sign_allows_it(host, head, price, currency):
    def page(n):
        label, amount = price.format(20 + 7 * n).split(": ")
        body = f"<h1>{THINGS[n]}</h1><dl><dt>{label}<dd>{amount}</dl>"
        return Page(f"<html lang=en><meta charset=utf-8>{head}{body}".encode(), f"https://{host}/p/{n}")

    recipe = learned([page(n) for n in range(5)], {"title": "text", "price": "money"})
    assert data(recipe, page(5))["price"] == {"amount": 55, "currency": currency}
