"""An invented English book shop: a list of cards over three pages, and a page for each book."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from gleanery.demo.markup import document, menu, paged, rows
from gleanery.demo.site import DemoSite

_NAME = "Quillmoor Books"
_FIELDS = "title, author, price:money, published:date, pages:integer, cover:image"
_SUBJECTS = ("Lighthouse", "Orchard", "Mapmaker", "Ferry", "Clockwork Fox", "Salt Road", "Last Tram", "Glass Bell")
_TITLES = ("The {} at Dawn", "Letters from the {}", "A Winter with the {}")
_AUTHORS = (
    "Orla Fenwhistle",
    "Tobias Marrowgate",
    "Ines Quillon",
    "Hal Brindlecombe",
    "Maren Oakhollow",
    "Pia Vellacourt",
)
_PRAISE = (
    "A quiet story about leaving home and finding the way back.",
    "Three friends set out to keep a promise that none of them remembers making.",
    "It is told in letters, over the course of a single year.",
    "The ending turns everything before it upside down.",
    "A book for long evenings and slow trains.",
)
_ARTICLES = {
    "/about": ("About us", "We are an invented shop, kept open so that you can practise on it."),
    "/delivery": ("Delivery", "Orders leave the shop within two days, wrapped in brown paper."),
}


def books(origin: str) -> DemoSite:
    site = DemoSite("English book shop", f"{origin}/", _FIELDS, ("title", "author", "price", "published", "pages"))
    random = Random(5)
    titles = [form.format(subject) for form in _TITLES for subject in _SUBJECTS]
    random.shuffle(titles)
    cards = []
    for number, title in enumerate(titles, 1):
        path, book = f"/books/{title.lower().replace(' ', '-')}", _book(random, title, f"{origin}/covers/{number}.jpg")
        site.pages[path] = _book_page(book, " ".join(random.sample(_PRAISE, 3)))
        site.records[origin + path] = book
        cards.append(_card(path, book))
    for path, content in paged(cards, "/", "?page={}", "Next"):
        site.pages[path] = _page("All books", content)
    for path, (title, text) in _ARTICLES.items():
        site.pages[path] = _page(title, f"<p>{text}</p>")
    return site


def _book(random: Random, title: str, cover: str) -> dict[str, Any]:
    return {
        "title": title,
        "author": random.choice(_AUTHORS),
        "price": {"amount": Decimal(f"{random.randint(6, 24)}.{random.choice((25, 49, 75, 99))}"), "currency": "GBP"},
        "published": (date(2015, 1, 1) + timedelta(random.randrange(3500))).isoformat(),
        "pages": random.randint(140, 620),
        "cover": cover,
    }


def _card(path: str, book: dict[str, Any]) -> str:
    return (
        f'<article class="book"><img src="{book["cover"]}" alt=""><h2><a href="{path}">{book["title"]}</a></h2>'
        f'<p class="author">{book["author"]}</p><p class="price">£{book["price"]["amount"]}</p></article>'
    )


def _book_page(book: dict[str, Any], description: str) -> str:
    published = date.fromisoformat(book["published"])
    facts = {"Author": book["author"], "Published": f"{published.day} {published:%B %Y}", "Pages": book["pages"]}
    content = f"""<img class="cover" src="{book["cover"]}" alt="{book["title"]}">
<p class="price">£{book["price"]["amount"]}</p>
<table>{rows("<tr><th>{}</th><td>{}</td></tr>", facts)}</table>
<h2>About this book</h2><p class="description">{description}</p>"""
    return _page(book["title"], content)


def _page(title: str, content: str) -> str:
    links = menu({"/": "All books"} | {path: article[0] for path, article in _ARTICLES.items()})
    body = f"""<header><a href="/">{_NAME}</a><nav><ul>{links}</ul></nav></header>
<main><h1>{title}</h1>
{content}</main>
<footer><p>Every book and author in this shop is invented. Delivery is free from £30.</p></footer>"""
    return document("en-GB", "utf-8", f"{title} | {_NAME}", title, body)
