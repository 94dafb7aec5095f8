"""What several pages say about one row."""

import random
from itertools import permutations

import pytest

from gleanery.errors import GleaneryError
from gleanery.values.dates.counted import counted
from tests.store.records.shelf import MOVIE, S, Shelf, actor, page

CYCLE = """
name: movie
fields:
  title: text
  cast:
    many: true
    key: [url]
    table: actor
    link_table: credit
    fields:
      name: text
      url: {type: url, follow: true}
      born: year
      role: {on_link: true}
      awards: {many: true, fields: {name: text}}
      films:
        many: true
        key: [url]
        table: movie
        link_table: credit
        fields:
          title: text
          url: {type: url, follow: true}
          minutes: integer
          role: {on_link: true}
"""


def film(slug, role=None, **more):
    return {"url": f"{S}/{slug}", "title": slug, "role": role, **more}


def state_of(shelf):
    """All that is current, with no ids."""
    tables = {
        name: sorted(
            repr({column: cell for column, cell in row._mapping.items() if not column.endswith(("_id", "_seen"))})
            for row in rows
            if row._mapping.get("_gone_at") is None
        )
        for name, rows in shelf.dump().items()
    }
    return tables, sorted(repr(record.as_dict()) for record in shelf.records())


def emptied(shelf):
    for table in (*shelf.tables.tables, "gleanery_sightings", "gleanery_sources"):
        shelf.sql(f"DELETE FROM {table}")
    return shelf


def test_a_followed_page_fills_the_row_whenever_it_comes(database):
    shelf = Shelf(database, MOVIE)
    pages = [
        page("/one", {"title": "One", "cast": [actor("ann", "Queen")]}),
        page("/ann?utm_source=x", {"name": "Ann | Profile", "born": "1970"}, path="cast.url"),
        page("/two", {"title": "Two", "cast": [actor("ann", "Spy")]}),
    ]
    for order in permutations(pages):
        emptied(shelf)
        for each in order:
            shelf.write(each)
        assert shelf.sql("SELECT name, born FROM actor") == [("Ann", "1970")]


def test_a_followed_page_keeps_a_date_that_was_counted_from_its_day(database):
    shelf = Shelf(database, "{name: job, fields: {link: {type: url, follow: true}, posted: date}}")
    shelf.write(page("/a", {"posted": counted("2024-03-01", 7)}, path="link"))
    with database.reading() as connection:
        [[record]] = shelf.tables.said_behind(connection, "link", [f"{S}/a", f"{S}/b"]).values()
    assert record.url == f"{S}/a" and record.data["posted"].allows("2024-03-03")


def test_a_page_that_lacks_a_field_leaves_what_another_supplied(database):
    shelf = Shelf(database, MOVIE)
    shelf.write(page("/one", {"cast": [actor("ann")]}), page("/ann", {"born": "1970"}, path="cast.url"))
    shelf.write(page("/one", {"cast": [actor("ann", name="Anne")]}))
    assert shelf.sql("SELECT name, born FROM actor") == [("Anne", "1970")]
    shelf.write(page("/ann", path="cast.url"))
    assert shelf.sql("SELECT name, born FROM actor") == [("Anne", None)]


def test_a_listed_record_is_completed_by_its_own_page(database):
    shelf = Shelf(
        database, "{name: book, per_page: many, fields: {title: text, url: {type: url, follow: true}, n: year}}"
    )
    shelf.write(page("/a", {"title": "A Very Long Title", "n": 1}, path="url"), page("/b", {"n": 2}, path="url"))
    shelf.write(page("/list", {"title": "A Very ...", "url": f"{S}/a"}))
    assert shelf.data() == [{"title": "A Very Long Title", "url": f"{S}/a", "n": 1}]


def test_a_row_that_links_elsewhere_loses_what_the_former_page_gave(database):
    shelf = Shelf(database, "{name: job, fields: {link: {type: url, follow: true}, firm: text, size: integer}}")
    shelf.write(page("/a", {"firm": "A", "size": 9}, path="link"), page("/b", {"firm": "B"}, path="link"))
    for slug in "ab":
        shelf.write(page("/job", {"link": f"{S}/{slug}"}))
    assert shelf.data() == [{"link": f"{S}/b", "firm": "B", "size": None}]
    with pytest.raises(GleaneryError, match='"firm" is not a followed field'):
        shelf.write(page("/a", {}, path="firm"))


def test_film_actor_film_is_three_tables_read_from_either_end(database):
    shelf = Shelf(database, CYCLE)
    shelf.write(
        page("/one", {"title": "One", "cast": [actor("ann")]}),
        page("/ann", {"films": [film("old", "Child"), film("one", "Queen")]}, path="cast.url"),
        page("/old", {"minutes": 80}, path="cast.films.url"),
    )
    assert shelf.sql("SELECT title, minutes FROM movie ORDER BY _id") == [("One", None), ("old", 80)]
    assert shelf.sql("SELECT count(*) FROM credit") == [(2,)]
    [one] = shelf.data()
    assert one["cast"][0]["role"] == "Queen"
    assert [credit["title"] for credit in one["cast"][0]["films"]] == ["old", "One"]


def random_page(chance):
    def some(make, names):
        return [make(name) for name in chance.sample(names, chance.randrange(len(names)))]

    def maybe(*values):
        return chance.choice([None, *values])

    films, actors = ["f1", "f2", "f3"], ["ann", "bob", "cy"]
    awards = some(lambda name: {"name": name}, ["gold", "tin"])
    cast = some(lambda slug: actor(slug, maybe("A", "B"), name=maybe("X…", "Xy", "Z"), awards=awards), actors)
    credits = some(lambda slug: film(slug, maybe("A", "C"), title=maybe("T", "U")), films)
    url, path, data = chance.choice(
        [
            (chance.choice(films), "", {"title": maybe("T", "V"), "cast": cast}),
            (chance.choice(actors), "cast.url", {"name": maybe("Xyz"), "born": maybe(1, 2), "films": credits}),
            (chance.choice(films), "cast.films.url", {"title": maybe("W"), "minutes": maybe(3, 4)}),
        ]
    )
    return page(f"/{url}", *([data] if chance.random() < 0.9 else []), path=path)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_as_if_the_last_version_of_each_page_had_come_at_once(database, seed):
    chance = random.Random(seed)
    shelf = Shelf(database, CYCLE)
    history = [random_page(chance) for _ in range(30)]
    for start in range(0, len(history), 2):
        shelf.write(*history[start : start + 2])
    reached = state_of(shelf)
    latest = list({(each.path, each.url): each for each in history}.values())
    emptied(shelf).write(*chance.sample(latest, len(latest)))
    assert state_of(shelf) == reached
    assert reached[1]
