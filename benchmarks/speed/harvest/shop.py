"""An invented shop of any size, served on loopback.

Its product pages are nearly as heavy as the median page of SWDE: about 55 kB, 900 elements and 130 links.
"""

import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from aiohttp import web

from benchmarks.speed.serving import served_on_ports

_ON_A_LIST = 48
_PLAIN = "the and of a with for to in is it this that you your from on are can has very our more all also when"
_dice = random.Random(0)
_SYLLABLES = [start + vowel + end for start in "bcdfglmnprstvw" for vowel in "aeiou" for end in ("", "n", "r", "l")]
_WORDS = _PLAIN.split() + ["".join(_dice.choices(_SYLLABLES, k=_dice.randint(2, 3))) for _ in range(30_000)]
_RARER = _WORDS[50:]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_SENTENCES = [
    " ".join(_dice.choices(_WORDS, cum_weights=_ZIPF, k=_dice.randint(7, 17))).capitalize() + "." for _ in range(40_000)
]
_BRANDS = [word.title() for word in _WORDS[100:160]]
_CATEGORIES = list(dict.fromkeys(_WORDS[200:300]))[:72]
_GOODS = ["Lamp", "Chair", "Kettle", "Desk", "Shelf", "Rug", "Clock", "Mirror", "Vase", "Stool", "Basket", "Blanket"]
_HELP = [f"{word}-help" for word in _WORDS[400:432]]
_SPECIFICATIONS = ["Colour", "Material", "Finish", "Style", "Room", "Care", "Origin", "Series", "Assembly", "Warranty"]
_ICON = '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M9 6l6 6-6 6" fill="none"/></svg>'


class Product(NamedTuple):
    path: str
    title: str
    price: str
    brand: str
    sku: str


@cache
def product(number: int) -> Product:
    dice = random.Random(number)
    title = f"{dice.choice(_RARER).title()} {dice.choice(_RARER).title()} {dice.choice(_GOODS)}"
    path = f"/product/{title.lower().replace(' ', '-')}-{number}"
    return Product(path, title, f"{dice.randint(500, 90_000) / 100:.2f}", dice.choice(_BRANDS), f"HG-{number:07}")


def _menu() -> str:
    def item(name: str) -> str:
        return (
            f'<li class="menu__item"><a class="menu__link" href="/category/{name}" data-track="menu:{name}">'
            f'<span class="menu__label">{name.title()}</span>{_ICON}</a></li>\n'
        )

    columns = (_CATEGORIES[at : at + 9] for at in range(0, len(_CATEGORIES), 9))
    return "".join(f'<div class="menu__column"><ul>{"".join(map(item, names))}</ul></div>' for names in columns)


_STYLE = "".join(f".{word}{{margin:0 {at % 9}px;color:#{at:03}}}" for at, word in enumerate(_WORDS[500:700]))
_SCRIPT = "".join(f"function {word}_(e){{return e&&e.{word}||{at}}}" for at, word in enumerate(_WORDS[700:900]))
_TOP = f"""<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/static/shop.css">
<style>{_STYLE}</style><script>{_SCRIPT}</script></head><body><header class="masthead"><a href="/">Home Goods</a>
<form action="/search"><input name="q"><button>Search</button></form><nav class="menu">{_menu()}</nav></header>"""
_BOTTOM = (
    '<footer class="colophon"><ul>'
    + "".join(f'<li class="colophon__item"><a href="/help/{name}"><span>{name}</span></a></li>\n' for name in _HELP)
    + "</ul><p>© Home Goods. All rights reserved.</p></footer></body></html>"
)


def _page(title: str, content: str, head: str = "") -> str:
    start = f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Home Goods</title>'
    return f"{start}{head}{_TOP}{content}{_BOTTOM}"


def _prose(dice: random.Random, sentences: int) -> str:
    return " ".join(dice.choices(_SENTENCES, k=sentences))


@cache
def _card(number: int) -> str:
    item = product(number)
    return (
        f'<li class="card"><a class="card__link" href="{item.path}"><div class="card__picture">'
        f'<img src="/media/{item.sku}-small.jpg" alt="" loading="lazy" width="240" height="240"></div>'
        f'<h3 class="card__name">{item.title}</h3></a><div class="card__offer"><span class="card__price">'
        f'${item.price}</span></div><div class="stars">{"<i class=star></i>" * 5}</div></li>\n'
    )


def _cards(numbers: list[int] | range) -> str:
    return "".join(map(_card, numbers))


def product_page(number: int, products: int) -> str:
    item, dice, category = product(number), random.Random(-number), _CATEGORIES[number % len(_CATEGORIES)]
    is_in_stock, summary = dice.random() < 0.9, _prose(dice, 3)
    offer = {"@type": "Offer", "price": item.price, "priceCurrency": "USD"}
    offer["availability"] = f"https://schema.org/{'InStock' if is_in_stock else 'OutOfStock'}"
    data = {"@context": "https://schema.org", "@type": "Product", "name": item.title, "sku": item.sku, "offers": offer}
    pictures = "".join(f'<li><img src="/media/{item.sku}-{at}.jpg" alt="{item.title}"></li>' for at in range(5))
    rows = "".join(f"<tr><th>{name}</th><td>{_RARER[dice.randrange(450)]}</td></tr>" for name in _SPECIFICATIONS)
    reviews = "".join(
        f'<li class="review"><div class="stars">{"<i class=star></i>" * 5}</div><div class="review__by">'
        f'<span>{dice.choice(_RARER).title()}</span></div><p class="review__text">{_prose(dice, 3)}</p></li>\n'
        for _ in range(dice.randint(4, 10))
    )
    related = [dice.randrange(products) for _ in range(24)]
    content = f"""<ol class="crumbs"><li><a href="/">Home</a></li>
<li><a href="/category/{category}">{category.title()}</a></li></ol>
<main class="product"><ul class="gallery">{pictures}</ul><section class="buy"><h1>{item.title}</h1>
<p class="buy__price">${item.price}</p><p class="buy__stock">{"In stock" if is_in_stock else "Out of stock"}</p>
<dl class="buy__facts"><dt>Brand</dt><dd class="buy__brand">{item.brand}</dd>
<dt>SKU</dt><dd class="buy__sku">{item.sku}</dd></dl><button>Add to basket</button></section>
<section class="about"><h2>Description</h2><div class="about__text"><p>{summary}</p>
<p>{_prose(dice, 6)}</p><p>{_prose(dice, 6)}</p></div></section>
<section><h2>Specifications</h2><table class="specifications">{rows}</table></section>
<section><h2>Reviews</h2><ul>{reviews}</ul></section></main>
<aside><h2>You may also like</h2><ul class="cards">{_cards(related)}</ul></aside>"""
    head = (
        f'<meta name="description" content="{summary}"><script type="application/ld+json">{json.dumps(data)}</script>'
    )
    return _page(item.title, content, head)


def list_page(category: str, page: int, products: int) -> str:
    numbers = range(_CATEGORIES.index(category), products, len(_CATEGORIES))
    shown = numbers[(page - 1) * _ON_A_LIST : page * _ON_A_LIST]
    has_more = len(numbers) > page * _ON_A_LIST
    more = f'<a class="next" rel="next" href="/category/{category}?page={page + 1}">Next</a>' if has_more else ""
    title = category.title()
    return _page(title, f'<main><h1>{title}</h1><ul class="cards">{_cards(shown)}</ul>{more}</main>')


def _answer(request: web.BaseRequest, products: int) -> str | None:
    section, _, name = request.path[1:].partition("/")
    if section == "product":
        return product_page(int(name.rpartition("-")[2]), products)
    if section == "category":
        return list_page(name, int(request.query.get("page", 1)), products)
    if section == "help":
        return _page(name, f"<main><h1>{name}</h1><p>{_prose(random.Random(name), 20)}</p></main>")
    welcome = f'<main><h1>Welcome</h1><ul class="cards">{_cards(range(min(12, products)))}</ul></main>'
    return None if section else _page("Welcome", welcome)


async def handle(products: int, request: web.BaseRequest) -> web.Response:
    page = _answer(request, products)
    return web.Response(text=page or "", content_type="text/html", status=200 if page else 404)


@contextmanager
def shop_of(products: int) -> Iterator[str]:
    """Its root URL."""
    with served_on_ports(partial(handle, products)) as (root,):
        yield root
