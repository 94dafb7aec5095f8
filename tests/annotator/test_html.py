"""Annotated HTML, out and in."""

from pathlib import Path

import pytest

from gleanery.errors import InputError
from gleanery.learn.examples.annotated_html import annotated_records
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.file import recipe_from_text
from gleanery.schema import schema_from_data
from tests.annotator.films import ACTORS, CASTS, FILMS
from tests.annotator.flats import AGENTS, FLATS
from tests.annotator.hand import ORIGIN, Hand, page_of
from tests.learn.sites import THINGS, learned, schema_of


def test_an_exported_page_imports_as_the_same_schema_and_records(films):
    films.mark("genre", "main p", many=True).click("actor", "main li:nth-child(3)")
    fresh = Hand(FILMS, others=ACTORS).imports(films.exported())
    assert (fresh.recipe.schema, fresh.records()) == (films.recipe.schema, films.records())
    assert [actor["name"] for actor in fresh.values("actor")[0]] == ["Ann", "Cy"]


@pytest.fixture(scope="module")
def flats():
    hand = Hand(FLATS, others=AGENTS).mark("rent", ".rent").mark("deposit", ".costs").answer("敷金")
    hand.mark("key_money", ".costs").answer("礼金").change("key_money", type="money").answer("rent")
    hand.mark("agent", ".agent a", kind="node").mark("since", "p", on="/Bo", link="agent.url")
    return hand.click("agent.name", "h1", on="/Bo", link="agent.url")


@pytest.mark.parametrize(("link", "page"), [(None, "/0"), ("agent.url", "/Ann")])
def test_a_round_trip_gives_the_same_recipe_whichever_kind_of_page_is_exported(flats, link, page):
    assert not flats.recipe.linked["agent.url"]["since"].is_blank
    for start in (None, flats.recipe):
        assert Hand(FLATS, start, AGENTS).imports(flats.exported(link), on=page).recipe == flats.recipe
    assert Hand(FLATS).imports(flats.exported(link)).recipe == flats.recipe  # with no linked page stored


LISTED = """
format: 1
records:
  xpath: //li
  alternatives: [{xpath: //tr, fields: {name: 'td[2]', state: 'td[1]'}}]
fields: {name: a, state: i, note: em, _page: a/@href}
linked: {_page: {name: //h1, note: //p}}
schema:
  name: name
  fields:
    name: text
    state: {choices: {sold: [gone]}, labels: [status]}
    note: text
"""


def test_a_round_trip_keeps_hints_other_layouts_and_the_rules_that_the_page_does_not_show():
    bodies = ["<li><a href=/a>Oak</a><i>gone</i><li><a href=/b>Elm</a>", "<table><tr><td>gone<td>Ash</table>"]
    first = Hand(bodies, recipe_from_text(LISTED)).change("name", many=True)
    fresh = Hand(bodies).imports(first.exported())
    assert (fresh.recipe.fields, fresh.recipe.linked) == (first.recipe.fields, first.recipe.linked)
    assert (fresh.records(), fresh.records()[2]["state"]) == (first.records(), "sold")
    for hand in (first, fresh):
        assert hand.change("note", name="remark").recipe.linked["_page"]["remark"].xpath == "//p"


def test_a_file_without_rules_keeps_two_equal_halves_apart(flats):
    """The file is as release 38bdf9b exported it."""
    html, notices = Path(__file__).with_name("exported_without_rules.html").read_text("utf-8"), []
    fresh = Hand(FLATS, others=AGENTS).imports(html, report=notices.append)
    assert fresh.values("deposit") == ["1ヶ月", "2ヶ月", "1ヶ月", "なし"]
    assert fresh.values("key_money") == ["1ヶ月", "1ヶ月", "なし", "2ヶ月"]
    assert (fresh.values("agent")[1]["name"], len(notices)) == ("Bo", 1)
    saved = Hand(FLATS, flats.recipe, AGENTS).imports(html).recipe.fields
    assert (saved["deposit"].position, saved["key_money"].position) == (1, 2)


def test_an_edit_to_an_exported_page_outranks_its_rule():
    bodies = [f"<p>{guests}<b>{name}</b></p><i>Di</i>" for guests, name in (("", "Ann"), ("<b>Guest</b>", "Bo"))]
    html = Hand(bodies, Recipe(schema_of({"name": "text"}), {"name": Rule(xpath="//p/b[last()]")})).exported()
    assert Hand(bodies).imports(html).values("name") == ["Ann", "Bo"]
    moved = html.replace(' webdb="name"', "").replace("<i>", "<i webdb=name>")
    assert Hand(bodies).imports(moved).values("name") == ["Di"] * 2
    with pytest.raises(InputError, match="not as Export writes it"):
        Hand(bodies).imports(html.replace("&quot;kind&quot;", "kind"))


def test_an_exported_page_is_an_example_with_its_nested_records(films):
    [record] = annotated_records(page_of(films.mark("genre", "main p", many=True).exported()), films.recipe.schema)
    assert (record["title"], record["genre"]) == (["Film 0"], ["Drama", "Noir"])
    assert record["actor"][:2] == [
        {"name": ["Ann"], "url": [f"{ORIGIN}/Ann"], "role": ["Pilot"]},
        {"name": ["Bo"], "url": [f"{ORIGIN}/Bo"]},
    ]


def test_attributes_written_by_hand_on_a_browsers_copy_of_the_page():
    copy = """<div id=banner>Cookies?</div><div><h1 webdb=title>Film 0</h1><b webdb=note>Added by a script</b><ul>
    <li webdb=actor><a webdb=name>Ann</a> as <i webdb=role>Pilot</i></li>
    <li webdb=actor><a webdb=name>Bo</a></li></ul>"""
    notices = []
    hand = Hand(FILMS).imports(copy, report=notices.append)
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


@pytest.mark.parametrize(
    "body",
    [
        f"<p>{''.join(f'{thing} - ${n + 10}<br>' for n, thing in enumerate(THINGS))}</p>",
        f"<table><tr><th>Title<td>{'<td>'.join(THINGS)}<tr><th>Price{''.join(f'<td>${n + 10}' for n in range(8))}",
    ],
    ids=["lines", "columns"],
)
def test_records_without_elements_of_their_own_survive_the_annotator(body):
    recipe = learned([page_of(body)], {"title": "text", "price": "money"}, per_page="many")
    hand = Hand([body], recipe, many=True)
    assert recipe.records.each
    assert [record["title"] for record in hand.records()] == THINGS
    with pytest.raises(InputError, match="no element that could be marked"):
        hand.exported()
