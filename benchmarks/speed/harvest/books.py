"""A book shop of any size, made from the 200 pages of books.toscrape.com in the `sites` suite, served on loopback.

Each book has the markup of one of those, with a title, a description, a price, a code and neighbours of its own. The
words are drawn from all the real texts, in runs of a few, so that no two pages share a text that could be stored once.
"""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple

from aiohttp import web

from benchmarks.labelled_sites import folder_of
from benchmarks.speed.serving import served_on_ports

_ON_A_LIST, _WORDS_IN_A_RUN = 20, 3
_TITLE = re.compile(r"<h1>(.*?)</h1>")
_DESCRIPTION = re.compile(r'id="product_description".*?<p>(.*?)</p>', re.DOTALL)
# Each pattern starts with fixed text, which is sought far faster: the server shares the cores with what is measured.
_META = re.compile(r'(<meta name="description" content=")[^"]*')
_CODE = re.compile(r"(<th>UPC</th><td>)\w+")
_PRICE = re.compile(r"£[1-9][\d.]+")
_PICTURE = re.compile(r"(media/cache/)[\w/]+")
_CARD = re.compile(r'<article class="product_pod">.*?</article>', re.DOTALL)
_CARD_LINK, _CARD_TITLE = re.compile(r'(href=")[^"]+'), re.compile(r'(alt="|title=")[^"]+')
_CARD_TEXT = re.compile(r"(>)[^>]+(?=</a></h3>)")
_PAGER = re.compile(r'<ul class="pager">.*?</ul>', re.DOTALL)
_COUNTS = re.compile(r'<form class="form-horizontal".*?</form>', re.DOTALL)


class Book(NamedTuple):
    path: str
    title: str
    price: str
    code: str
    picture: str


class _Originals(NamedTuple):
    pages: list[str]
    list_page: str
    title_words: list[str]
    words: list[str]


@cache
def _originals() -> _Originals:
    folder = folder_of("sites") / "books/www/catalogue"
    pages = [file.read_text("utf-8") for file in sorted(folder.glob("*_*/index.html"))]
    pages = [page for page in pages if _DESCRIPTION.search(page)]
    titles, texts = (" ".join(pattern.findall(page)[0] for page in pages) for pattern in (_TITLE, _DESCRIPTION))
    list_page = (folder / "page-2.html").read_text("utf-8")
    return _Originals(pages, list_page, re.findall(r"\b[A-Z][a-z]+\b", titles), texts.replace('"', "").split())


@cache
def book(number: int) -> Book:
    dice, originals = random.Random(number), _originals()
    length = len(_TITLE.findall(originals.pages[number % len(originals.pages)])[0].split())
    title = " ".join(dice.choices(originals.title_words, k=length))
    path = f"/catalogue/{title.lower().replace(' ', '-')}_{number}/index.html"
    picture = dice.randbytes(16).hex()
    price = f"{dice.randint(1000, 5999) / 100:.2f}"
    return Book(path, title, price, dice.randbytes(8).hex(), f"{picture[:2]}/{picture[2:4]}/{picture}")


def _description(dice: random.Random, original: str) -> str:
    """As long as the original. Where that says its opening twice, as most do, so does this."""
    words, length = _originals().words, len(original.split())
    repeated = len(original[: max(original.find(original[:40], 1), 0)].split())
    starts = [dice.randrange(len(words)) for _ in range(0, length - repeated, _WORDS_IN_A_RUN)]
    drawn = [word for start in starts for word in words[start : start + _WORDS_IN_A_RUN]]
    return " ".join((*drawn[:repeated], *drawn))


def _put(pattern: re.Pattern[str], value: str, markup: str) -> str:
    return pattern.sub(lambda found: found[1] + value, markup)


def _card(original: str, number: int) -> str:
    item = book(number)
    card = _put(_CARD_TITLE, item.title, _put(_CARD_LINK, item.path, original))
    card = _put(_CARD_TEXT, item.title if len(item.title) < 30 else f"{item.title[:22]} ...", card)
    return _put(_PICTURE, item.picture, _PRICE.sub(f"£{item.price}", card))


def _with_cards(page: str, numbers: range) -> str:
    left = iter(numbers)
    return _CARD.sub(lambda card: "" if (number := next(left, None)) is None else _card(card[0], number), page)


def book_page(number: int) -> str:
    item, pages = book(number), _originals().pages
    page = pages[number % len(pages)]
    title, original = _TITLE.findall(page)[0], _DESCRIPTION.findall(page)[0]
    description = _description(random.Random(-number), original)
    page = _put(_META, description, page).replace(original, "\0").replace(title, item.title)
    page = _put(_PICTURE, item.picture, _put(_CODE, item.code, _PRICE.sub(f"£{item.price}", page)))
    return _with_cards(page, range(number)[:-7:-1]).replace("\0", description)


def list_page(page: int, books: int) -> str:
    more = f'<li class="next"><a href="/catalogue/page-{page + 1}.html">next</a></li>' * (books > page * _ON_A_LIST)
    text = _COUNTS.sub("", _PAGER.sub(f'<ul class="pager">{more}</ul>', _originals().list_page))
    return _with_cards(text, range(books)[(page - 1) * _ON_A_LIST : page * _ON_A_LIST])


async def handle(books: int, request: web.BaseRequest) -> web.Response:
    """As in the suite, the categories' links are dead."""
    if found := re.fullmatch(r"/catalogue/[^/]+_(\d+)/index.html", request.path):
        return web.Response(text=book_page(int(found[1])), content_type="text/html")
    if found := re.fullmatch(r"/(?:index.html|catalogue/page-(\d+).html)?", request.path):
        return web.Response(text=list_page(int(found[1] or 1), books), content_type="text/html")
    return web.Response(status=404)


@contextmanager
def book_shop_of(books: int) -> Iterator[str]:
    """Its root URL."""
    _originals()
    with served_on_ports(partial(handle, books)) as (root,):
        yield root
