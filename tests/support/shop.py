"""An invented shop for whole harvests, and ways to look into a project."""

import zlib

from sqlalchemy import text

from gleanery.api.harvest import harvest
from gleanery.project.project import open_project
from gleanery.project.settings import Settings
from gleanery.store.records import RecordTables, stored_schemas
from tests.support.server import Reply, Server

SCHEMA = "name: lamp\nfields:\n  title: text\n  price: money\n  colour: text\n"

_KINDS = ("Desk", "Floor", "Wall", "Reading", "Garden", "Ceiling", "Night")
_COLOURS = ("Red", "Green", "Blue", "Black", "White")
_PER_LIST = 10


def layout(title, content):
    return (
        f"<!doctype html><html lang=en><title>{title} | Lumen</title><header><nav><a href=/>Home</a> "
        "<a href=/lamps/page/1>All lamps</a> <a href=/about>About us</a> <a href=https://elsewhere.test/>Friends</a>"
        f"</nav></header><main>{content}</main><footer>Lumen has sold lamps for a long time.</footer>"
    )


def lamp(number):
    return {
        "title": f"{_KINDS[number % 7]} lamp model {100 + number}",
        "price": 20 + 3 * number,
        "colour": _COLOURS[number % 5],
        "weight": 300 + 17 * number,
    }


def lamp_page(values):
    return layout(
        values["title"],
        f"<article class=product><h1>{values['title']}</h1><table><tr><th>Price<td>${values['price']}.00"
        f"<tr><th>Colour<td>{values['colour']}<tr><th>Weight<td>{values['weight']}</table>"
        f"<p>The {values['title']} gives a warm and even light, and comes with a bulb and a cable of two metres."
        "</p><button>Add to cart</button></article>",
    )


class Shop(Server):
    """`pages` is by path, and a change to it shows at once. A route overrides a page."""

    def __init__(self, size=24, etags=True):
        super().__init__({"*": self._answer})
        self.etags = etags
        self.sent = []
        self.pages = {
            "/": layout("Welcome", "<h1>Welcome</h1><p>Come in and look around our workshop, which is open every day."),
            "/about": layout("About us", "<h1>About us</h1><p>We are a family firm by the river, and we like light."),
            **{f"/lamp/{number}": lamp_page(lamp(number)) for number in range(size)},
        }
        for page, first in enumerate(range(0, size, _PER_LIST), 1):
            numbers = range(first, min(size, first + _PER_LIST))
            cards = "".join(f"<li class=card><a href=/lamp/{n}>{lamp(n)['title']}</a></li>" for n in numbers)
            further = f"<a rel=next href=/lamps/page/{page + 1}>Next</a>" if numbers[-1] < size - 1 else ""
            self.pages[f"/lamps/page/{page}"] = layout("All lamps", f"<h2>All lamps</h2><ul>{cards}</ul>{further}")

    def link(self, *paths):
        self.pages["/about"] += "".join(f"<a href={path}>more</a>" for path in paths)

    def forget(self):
        self.requests.clear()
        self.sent.clear()

    def _answer(self, asked):
        if asked.path not in self.pages:
            return Reply("Not found", 404)
        etag = f'"{zlib.crc32(self.pages[asked.path].encode())}"' if self.etags else None
        if etag and asked.headers["If-None-Match"] == etag:
            return Reply(status=304)
        self.sent.append(asked.path)
        return Reply(self.pages[asked.path], headers={"ETag": etag})


def harvested(project, url=(), schema=None, *, settings=None, **options):
    """The first site's summary, from a harvest with no delay."""
    quick = Settings(delay=0, backoff=0.004, **settings or {})
    return harvest(url, schema, project=project, settings=quick, **options).sites[0]


def records_in(project, name="lamp"):
    with open_project(project) as opened, opened.database.snapshot() as connection:
        return list(RecordTables(stored_schemas(connection)[name]).records(connection))


def prices_in(project):
    return {record.data["title"]: record.data["price"]["amount"] for record in records_in(project)}


def true_prices(size=24):
    return {lamp(number)["title"]: lamp(number)["price"] for number in range(size)}


def rows_of(project, query):
    with open_project(project) as opened, opened.database.reading() as connection:
        return [tuple(row) for row in connection.execute(text(query))]
