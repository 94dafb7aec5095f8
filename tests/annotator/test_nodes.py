"""Nested records, links, and annotated HTML."""

import pytest

from gleanery.annotator.marks.html_export import annotated_html
from gleanery.annotator.marks.html_import import imported
from gleanery.errors import InputError
from gleanery.learn.examples.annotated_html import annotated_records
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.schema import schema_from_data
from gleanery.schema.layout import layout_of
from tests.annotator.hand import ORIGIN, Hand, page_of
from tests.learn.sites import schema_of

CASTS = [[("Ann", "Pilot"), ("Bo", None), ("Cy", "Cook")], [("Bo", "King"), ("Di", "Queen")]]
ACTORS = {f"/{name}": f"<h1>{name}</h1><p>Born: {1950 + n}</p>" for n, name in enumerate(["Ann", "Bo", "Cy", "Di"])}


def _film(number, cast):
    items = [f"<li><a href=/{name}>{name}</a>{f' as <i>{role}</i>' if role else ''}</li>" for name, role in cast]
    items.insert(1, "<li class=ad>Tickets</li>")
    menu = "<nav><ul><li><a href=/>Home</a></li><li><a href=/all>All</a></li></ul></nav>"
    return f"{menu}<main><h1>Film {number}</h1><p>Genre: Drama, Noir</p><ul>{''.join(items)}</ul></main>"


@pytest.fixture
def films():
    hand = Hand([_film(*pair) for pair in enumerate(CASTS)], others=ACTORS).mark("title", "h1")
    hand.mark("actor", "main li", kind="node", many=True).mark("name", "main li a").mark("role", "main li i")
    return hand.change("actor.role", on_link=True)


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


def _exported(hand):
    return page_of(annotated_html(hand.draft, hand.draft.kind(None), hand.pages[0]))


def test_an_exported_page_imports_as_the_same_schema_and_records(films):
    films.mark("genre", "main p", many=True).click("actor", "main li:nth-child(3)")
    fresh = Hand([page.body.decode() for page in films.pages], others=ACTORS)
    fresh.draft = fresh.draft.redrawn(imported(fresh.draft, _exported(films), fresh.pages[0], None, pytest.fail))
    assert (fresh.recipe.schema, fresh.records()) == (films.recipe.schema, films.records())
    assert [actor["name"] for actor in fresh.values("actor")[0]] == ["Ann", "Cy"]


def test_an_exported_page_carries_rules_that_its_own_marks_cannot_show():
    bodies = ["<p><b>Ann</b></p>", "<p><b>Guest</b><b>Bo</b></p>", "<p><b>Guest</b><b>Host</b><b>Cy</b></p>"]
    first = Hand(bodies, Recipe(schema_of({"name": "text"}), {"name": Rule(xpath="//p/b[last()]")}))
    fresh = Hand(bodies)
    fresh.draft = fresh.draft.redrawn(imported(fresh.draft, _exported(first), fresh.pages[0], None, pytest.fail))
    assert fresh.values("name") == ["Ann", "Bo", "Cy"]
    moved = _exported(first).body.decode().replace(' webdb="name"', "").replace("</p>", "</p><i webdb=name>Di</i>")
    other = Hand([f"{body}<i>Di</i>" for body in bodies])
    other.draft = other.draft.redrawn(imported(other.draft, page_of(moved), other.pages[0], None, pytest.fail))
    assert other.values("name") == ["Di"] * 3


def test_an_exported_page_is_an_example_with_its_nested_records(films):
    [record] = annotated_records(_exported(films.mark("genre", "main p", many=True)), films.recipe.schema)
    assert (record["title"], record["genre"]) == (["Film 0"], ["Drama", "Noir"])
    assert record["actor"][:2] == [
        {"name": ["Ann"], "url": [f"{ORIGIN}/Ann"], "role": ["Pilot"]},
        {"name": ["Bo"], "url": [f"{ORIGIN}/Bo"]},
    ]


def test_attributes_written_by_hand_on_a_browsers_copy_of_the_page():
    copy = """<div id=banner>Cookies?</div><div><h1 webdb=title>Film 0</h1><b webdb=note>Added by a script</b><ul>
    <li webdb=actor><a webdb=name>Ann</a> as <i webdb=role>Pilot</i></li>
    <li webdb=actor><a webdb=name>Bo</a></li></ul>"""
    hand, notices = Hand([_film(*pair) for pair in enumerate(CASTS)]), []
    hand.draft = hand.draft.redrawn(imported(hand.draft, page_of(copy), hand.pages[0], None, notices.append))
    assert [[(one["name"], one["role"]) for one in cast] for cast in hand.values("actor")] == CASTS
    assert notices == ['"note" marks "Added by a script", which is not on the stored page.']


@pytest.mark.parametrize(
    ("html", "complaint"),
    [
        ("<h1>A</h1>", 'no element has a "webdb" attribute'),
        ("<h1 webdb=titel>A</h1>", 'no field "titel" there. Did you mean "title"'),
        ("<p webdb=cast>Ann</p>", "Mark its fields within it: name"),
        ("<h1 webdb=title webdb-values='[1'>A</h1>", "must be JSON"),
    ],
)
def test_a_mistake_in_annotated_html_is_named(html, complaint):
    schema = schema_from_data({"name": "film", "fields": {"title": "text", "cast": {"fields": {"name": "text"}}}})
    with pytest.raises(InputError, match=complaint):
        annotated_records(page_of(html), schema)
