"""The selectors that both peers use. They know each shop: no link is read on a product's page, and the menu once."""

from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import urljoin

from parsel import Selector


class Selectors(NamedTuple):
    menu: str | None
    card: str
    next_page: str
    item: Callable[[Selector, str], dict[str, Any]]


def _product(page: Selector, url: str) -> dict[str, Any]:
    return {
        "url": url,
        "title": page.css("h1::text").get(),
        "price": float(page.css("p.buy__price::text").get("").lstrip("$")),
        "brand": page.css("dd.buy__brand::text").get(),
        "sku": page.css("dd.buy__sku::text").get(),
        "availability": page.css("p.buy__stock::text").get(),
        "category": page.css("ol.crumbs a::text").getall()[-1],
        "description": " ".join(page.css("div.about__text p::text").getall()),
        "images": [urljoin(url, source) for source in page.css("ul.gallery img::attr(src)").getall()],
    }


def _book(page: Selector, url: str) -> dict[str, Any]:
    return {
        "url": url,
        "title": page.css("h1::text").get(),
        "price": float(page.css("p.price_color::text").get("").lstrip("£")),
        "availability": "".join(page.css("div.product_main p.availability::text").getall()).strip(),
        "category": page.css("ul.breadcrumb a::text").getall()[-1],
        "description": page.css("#product_description + p::text").get(),
    }


SELECTORS = {
    "goods": Selectors("a.menu__link", "a.card__link", "a.next", _product),
    "books": Selectors(None, "article.product_pod h3 a", "li.next a", _book),
}
