from sqlalchemy import func, select

from gleanery.search.storage.packing import unpacked
from gleanery.search.storage.tables import documents, links, menus, ranks
from tests.search.shelf import page

MENU = {f"p{number}": f"section {number}" for number in range(6)} | {"never-fetched": "basket"}
PAGES = {f"p{number}": page("oak", links=MENU | {f"p{6 + number % 3}": f"see {number}"}) for number in range(20)}
PAGES["p19"] = page("oak", links={"p0": "home"})


def graph_of(shelf, host):
    """Each page's link text and PageRank."""
    with shelf.database.snapshot() as connection:
        rank_of = dict(
            pair for data in connection.scalars(select(ranks.c.ranks)) for pair in zip(*unpacked(data), strict=True)
        )
        rows = connection.execute(select(documents).where(documents.c.url.contains(host)))
        return {row.url.rpartition("/")[2]: (row.link_text, rank_of[row.id]) for row in rows}


def count(shelf, table):
    with shelf.database.snapshot() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_a_menu_is_stored_once_and_counts_as_often_as_it_is_shown(shelf):
    shelf.put(PAGES, "together.test")
    assert (count(shelf, menus), count(shelf, links) < 60) == (len(MENU), True)
    for name, its in PAGES.items():
        shelf.put({name: its}, "singly.test")
    assert count(shelf, menus) == len(MENU)
    assert graph_of(shelf, "together.test") == graph_of(shelf, "singly.test")


def test_a_menu_that_no_page_shows_any_more_is_forgotten(shelf):
    shelf.put(PAGES)
    assert shelf.found("section") == "p0 p1 p2 p3 p4 p5"
    shelf.put(dict.fromkeys(PAGES, "oak"))
    assert (count(shelf, menus), shelf.found("section")) == (0, "")
