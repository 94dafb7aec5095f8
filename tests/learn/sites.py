"""Small invented pages, and learning on them."""

from gleanery.learn.learner import learn_recipe
from gleanery.page import Page
from gleanery.recipe.extractor import Extractor
from gleanery.schema import load_schema, schema_from_data

THINGS = ["Oak Lamp", "Pine Desk", "Wool Rug", "Steel Shelf", "Glass Vase", "Linen Chair", "Brass Clock", "Cork Stool"]
PEOPLE = ["Ann Lee", "Bob Okoro", "Carla Diaz", "Dev Patel", "Eva Novak", "Finn Moore", "Gus Tanaka", "Hana Berg"]
TOWNS = ["Chicago, IL", "Austin, TX", "Boston, MA", "Denver, CO", "Tampa, FL", "Salem, OR"]
NAMES = {"type": "text", "many": True}


def page(body, title="", *, lang="en", number=0, head=""):
    html = (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>'
        f'<nav><a href="/">Home</a> <a href="/about">About</a></nav><main>{body}</main>'
        "<footer><p>© 2024 Example</p></footer></body></html>"
    )
    return Page(html.encode(), f"https://shop.test/p/{number}", source=f"{number}.html")


def pages(bodies, titles=THINGS, **options):
    """Each body under a heading of its own."""
    return [
        page(f"<h1>{title}</h1>{body}", f"{title} | Example", number=number, **options)
        for number, (body, title) in enumerate(zip(bodies, titles, strict=False))
    ]


def schema_of(fields, **keys):
    if isinstance(fields, str):
        return load_schema(fields)
    return schema_from_data({"name": "thing", "fields": fields, **keys}, "test")


def learned(sample, fields, *, per_page="one", **options):
    return learn_recipe(sample, schema_of(fields, per_page=per_page), **options)


def data(recipe, on_page):
    (record,) = Extractor(recipe).records(on_page)
    return record.data


def rows(recipe, on_page):
    return [record.data for record in Extractor(recipe).records(on_page)]


def amount(money):
    return money and money["amount"]


def read_unseen(body, fields):
    """Learn on five pages, and return what the recipe reads from a sixth."""
    *sample, unseen = pages([body(n) for n in range(6)])
    return data(learned(sample, {"title": "text", **fields}), unseen)
