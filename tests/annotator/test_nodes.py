"""Nested records and links."""

import pytest

from gleanery.errors import InputError
from gleanery.recipe.extractor import Extractor
from gleanery.schema.layout import layout_of
from tests.annotator.films import ACTORS, CASTS
from tests.annotator.hand import ORIGIN, Hand, page_of


def test_fields_go_to_the_node_around_them_and_a_link_becomes_its_key(films):
    assert [[(one["name"], one["role"]) for one in cast] for cast in films.values("actor")] == CASTS
    actor = films.recipe.schema.fields["actor"]
    assert (actor.key, actor.fields["url"].follow) == (("url",), True)
    tables = layout_of(films.recipe.schema).tables
    assert {name: list(table.fields) for name, table in tables.items()} == {
        "item": ["title"],
        "actor": ["name", "url"],
        "item_actor": ["role"],
    }


def test_the_linked_page_fills_the_same_record(films):
    assert [page.url for page in films.draft.kind(films["actor.url"].id).pages] == [ORIGIN + path for path in ACTORS]
    recipe = films.mark("born", "p", on="/Ann", link="actor.url").recipe
    [record] = Extractor.for_link(recipe, "actor.url").records(page_of(ACTORS["/Di"]))
    assert record.data == {"name": None, "born": 1953}
    on_film = recipe.fields["actor"].fields["born"]
    assert (on_film.is_blank, on_film.pinned) == (True, True)


def test_a_node_that_is_a_link_gets_a_name_and_an_address():
    hand = Hand([f"<h1>A</h1><p>By <a href=/{name}>{name}</a></p>" for name in ("Ann", "Bo")])
    assert hand.mark("director", "a", kind="node").values("director")[1] == {"url": f"{ORIGIN}/Bo", "name": "Bo"}


def test_a_link_that_several_records_share_is_not_their_key():
    quotes = "".join(f"<div class=q><p>{text}</p><a href=/{by}>{by}</a></div>" for text, by in ("xA", "yB", "zA"))
    hand = Hand([quotes], many=True).click("item", ".q").mark("author", "a").mark("text", "p")
    assert hand.records() == [{"author": by, "text": text} for text, by in ("xA", "yB", "zA")]
    assert hand.recipe.schema.key == ()


def test_a_node_marked_later_takes_in_the_fields_within_it():
    hand = Hand(["<h1>A</h1><div class=offer><b>Ann</b></div><div class=offer><b>Bo</b></div>"])
    hand.mark("title", "h1").mark("seller", "b").mark("offers", ".offer", kind="node", many=True)
    assert hand.records() == [{"title": "A", "offers": [{"seller": "Ann"}, {"seller": "Bo"}]}]


def test_nodes_nest_to_any_depth():
    season = "<section><h2>{}</h2><ol><li><b>{}</b></li><li><b>{}</b></li></ol></section>"
    hand = Hand([season.format(*"Iab") + season.format(*"Vcd")])
    hand.mark("season", "section", kind="node", many=True).mark("name", "h2", type="text")
    hand.mark("episode", "li", kind="node", many=True).mark("title", "b")
    assert hand.values("season")[0][1] == {"name": "V", "episode": [{"title": "c"}, {"title": "d"}]}


def test_a_table_with_a_header_and_a_cell_that_spans_rows():
    table = "<tr><th>Wood<th>Size<tr><td rowspan=2>Oak<td>S<tr><td>L<tr><td>Elm<td>M"
    hand = Hand([f"<table>{table}</table>"], many=True).click("item", "tr:nth-child(2)")
    hand.mark("wood", "td").mark("size", "tr:nth-child(3) td")
    assert [tuple(record.values()) for record in hand.records()] == [("Oak", "S"), ("Oak", "L"), ("Elm", "M")]


def test_records_with_no_element_of_their_own():
    hand = Hand(["<main><h3>Lamp</h3><p>$9</p><h3>Desk</h3><h3>Bed</h3><p>$80</p></main>"], many=True)
    hand.click("item", "h3").mark("name", "h3").mark("price", "p", type="text")
    assert [tuple(record.values()) for record in hand.records()] == [("Lamp", "$9"), ("Desk", None), ("Bed", "$80")]


def test_rows_that_take_turns():
    hand = Hand(["<table><tr><td>Lamp<tr><td>$9<tr><td>Desk<tr><td>$80</table>"], many=True)
    hand.click("item", "tr").click("item", "tr:nth-child(2)").mark("name", "td")
    hand.mark("price", "tr:nth-child(2) td", type="text")
    assert [tuple(record.values()) for record in hand.records()] == [("Lamp", "$9"), ("Desk", "$80")]


def test_a_field_is_not_corrected_outside_its_record(films):
    with pytest.raises(InputError, match='"name" belongs to "actor"'):
        films.click("actor.name", "h1")


def test_saved_fields_stay_on_their_nodes_when_their_record_is_marked_anew():
    body = "<ul><li><p><b>Ann</b></p><i>Pilot</i></li><li><p><b>Bo</b></p><i>Cook</i></li></ul>"
    first = Hand([body]).mark("cast", "p", kind="node", many=True).mark("name", "b")
    hand = Hand([body], first.recipe).change("cast", saved_rule="drop").click("cast", "li").mark("role", "i")
    assert hand.values("cast") == [[{"name": "Ann", "role": "Pilot"}, {"name": "Bo", "role": "Cook"}]]
