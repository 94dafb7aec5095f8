"""A project with a few films, written straight into its tables."""

from decimal import Decimal

from gleanery.project.project import writing_to
from gleanery.store.sites import add_site
from tests.store.records.shelf import S, Shelf, actor, page

SCHEMA = """
name: movie
fields:
  title: text
  year: year
  budget: money
  genre: {many: true}
  cast:
    many: true
    key: [url]
    table: actor
    fields: {name: text, url: {type: url, follow: true}, role: {type: text, on_link: true}}
  reviews: {many: true, fields: {stars: integer}}
  studio: {fields: {city: text}}
duplicates: {match: {year: same}}
"""
MARKUP = '<img src=x onerror="alert(1)">=[a]*100%_\\'
EXACT = {"amount": Decimal("1234.123456789012345678"), "currency": "ETH"}
FILMS = [
    {"title": "Đà Nẵng về đêm", "year": 1998, "budget": EXACT, "cast": [actor("ann", "Pilot"), actor("bo", "Cook")]},
    {"title": "東京の ｴｱｺﾝ", "year": 2004, "genre": ["Drama", "コメディ"], "cast": [actor("bo", "Judge")]},
    {"title": "an der Straße", "year": 1998, "budget": {"amount": 50, "currency": "USD"}, "reviews": [{"stars": 5}]},
    {"title": MARKUP, "budget": {"amount": 9000, "currency": "USD"}, "studio": {"city": "Köln"}},
]


def fill(project, db=None, extras=0):
    """The last of the films is another site's. `extras` are plain further ones."""
    with writing_to(project, db, create=True) as opened:
        opened.file.save()
        with opened.database.transaction() as connection:
            for name in ("a.test", "b.test"):
                add_site(connection, name, f"https://{name}/")
        addresses = [f"{S}/1", f"{S}/2", f"{S}/3", "https://b.test/4"]
        (shelf := Shelf(opened.database, SCHEMA)).write(
            *map(page, addresses, FILMS),
            *(
                page(f"/extra/{number}", {"title": f"Extra {number}", "year": 2100 + number})
                for number in range(extras)
            ),
        )
        shelf.do("group_duplicates")
