"""One click on a value, and what it finds on other pages."""

from decimal import Decimal

import pytest

from gleanery.annotator.marks.matches import by_doubt, found_on, rules_of
from gleanery.errors import InputError
from gleanery.learn.learner import learn_recipe
from gleanery.recipe import Rule
from gleanery.recipe.file import recipe_from_text
from tests.annotator.hand import Hand

FLATS = [
    {"Beds": "3", "Baths": "2", "Area": "90"},
    {"Beds": "1", "Area": "40"},
    {"Floor": "7", "Beds": "4", "Baths": "1", "Area": "120"},
    {"Beds": "2", "Baths": "3", "Area": "65"},
]


@pytest.mark.parametrize(
    ("around", "row", "selector"),
    [
        ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>", "tr:nth-child(2) td"),
        ("<dl>{}</dl>", "<dt>{}</dt><dd><b>{}</b></dd>", "dd:nth-of-type(2) b"),
        ("<div>{}</div>", "<p>{}: {}</p>", "p:nth-child(2)"),
        ("<div>{}</div>", "<p><b>{}</b> {}</p>", "p:nth-child(2)::text"),
        ("<ul>{}</ul>", "<li><span>{1}</span><small>{0}</small></li>", "li:nth-child(2) span"),
        ("<ul>{}</ul>", "<li>{1} {0}</li>", "li:nth-child(2)"),
    ],
)
def test_a_value_is_held_by_its_label_where_rows_come_and_go(around, row, selector):
    bodies = ["<h1>Flat</h1>" + around.format("".join(row.format(*pair) for pair in flat.items())) for flat in FLATS]
    hand = Hand(bodies).mark("wet_rooms", selector, type="integer")
    assert hand.values("wet_rooms") == [2, None, 1, 3]


def test_a_rule_outlasts_generated_and_changing_class_names():
    hand = Hand([f'<p>Now</p><b class="item-{n} Price_x7Kq2">${n}</b><b>$99</b>' for n in (5, 6, 7)])
    [record] = hand.mark("price", "b").records('<b>$1</b><div><b class="Price_9bTz0 sale item-42">$4</b></div>')
    assert record == {"price": {"amount": 4, "currency": "USD"}}


def test_type_and_format_come_from_the_whole_sample():
    hand = Hand([f"<html lang=en><h1>A</h1><time>{day}</time>" for day in ("04/05/2024", "23/05/2024", "01/02/2023")])
    assert hand.mark("posted", "time").values("posted") == ["2024-05-04", "2024-05-23", "2023-02-01"]


def test_a_click_on_another_layout_adds_an_alternative():
    bodies = ["<h1 class=a>Oak</h1>", "<h1 class=a>Elm</h1>", "<div><span id=name>Ash</span></div>"]
    hand = Hand(bodies).mark("name", "h1")
    assert hand.values("name") == ["Oak", "Elm", None]
    assert hand.click("name", "span", on=2).values("name") == ["Oak", "Elm", "Ash"]


def test_two_layouts_that_each_have_the_others_place():
    bodies = ["<div id=sale><i>Oak</i></div><p><b>7 seen</b>", "<div id=rent><i>New</i></div><p><b>Elm</b>"]
    hand = Hand([f"<h1>Flat</h1>{body}" for body in bodies]).mark("name", "i").click("name", "b", on=1)
    assert hand.values("name") == ["Oak", "Elm"]


def test_a_second_click_on_a_page_moves_a_single_value_and_a_third_takes_it_back():
    hand = Hand([f"<h1>{n}</h1><h2>by {n}</h2>" for n in "ab"]).mark("name", "h2").click("name", "h1")
    assert hand.values("name") == ["a", "b"]
    assert hand.click("name", "h1").values("name") == [None, None]


def test_excluding_a_value_keeps_the_rule_out_of_similar_listings():
    own, similar = "<main><h1>A</h1><b class=price>${}</b></main>", "<aside><b class=price>$1</b></aside>"
    recipe = recipe_from_text("format: 1\nfields: {price: //b}\nschema: {name: item, fields: {price: money}}")
    hand = Hand([own.format(5) + similar, "<main><h1>B</h1></main>" + similar, own.format(7)], recipe)
    prices = hand.click("price", "aside b", on=1).values("price")
    assert [price and price["amount"] for price in prices] == [5, None, 7]


def test_a_part_of_a_shared_cell():
    bodies = [f"<table><tr><th>敷金/礼金</th><td>{a}万円/{b}万円</td></tr></table>" for a, b in ((8, 4), (10, 5.5))]
    hand = Hand(bodies).mark("key_money", "td", type="money").change("key_money", part="4万円")
    assert [value["amount"] for value in hand.values("key_money")] == [Decimal(40000), Decimal(55000)]
    assert hand.recipe.fields["key_money"].position == 2


def test_a_picture_is_read_from_its_real_address():
    hand = Hand([f'<h1>A</h1><a href=/big><img src="data:," data-src="/{n}.jpg"></a>' for n in "ab"])
    assert hand.mark("photo", "img").values("photo") == ["https://site.test/a.jpg", "https://site.test/b.jpg"]


def test_an_element_with_nothing_to_read_is_refused():
    with pytest.raises(InputError, match="has no text"):
        Hand(["<h1>A</h1><hr>"]).mark("name", "hr")
    with pytest.raises(InputError, match="has no picture"):
        Hand(["<h1>A</h1><hr>"]).mark("photo", "h1", type="image")


def _lists(*lists):
    return "".join(f"<h2>{name}</h2><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>" for name, items in lists)


def test_one_item_gives_its_list_and_no_other():
    pages = [[("Tags", "ab"), ("Tools", "xy")], [("Notes", "n"), ("Tags", "cde"), ("Tools", "z")], [("Tools", "q")]]
    hand = Hand([f"<h1>{at}</h1>{_lists(*page)}" for at, page in enumerate(pages)]).mark("title", "h1", type="text")
    assert hand.mark("words", "li", many=True).values("words") == [["a", "b"], ["c", "d", "e"], []]
    hand.click("words", "ul:nth-of-type(2) li")
    assert hand.values("words")[0] == ["a", "b", "x", "y"]


def test_excluding_an_item_excludes_its_like_on_every_page():
    hand = Hand([f"<ul><li>{a}</li><li><a href=/ad>Buy {a}</a> now</li><li>{b}</li></ul>" for a, b in ("ab", "cd")])
    hand.mark("tags", "li", many=True).click("tags", "li:nth-child(2)")
    assert hand.values("tags") == [["a", "b"], ["c", "d"]]
    assert len(hand.click("tags", "li:nth-child(2)").values("tags")[1]) == 3


def test_a_list_in_one_text_is_divided():
    hand = Hand([f"<p>Genre: {genres}</p>" for genres in ("Drama", "Crime, Comedy", "Noir, Drama, War")])
    assert hand.mark("genre", "p", many=True).values("genre") == [
        ["Drama"],
        ["Crime", "Comedy"],
        ["Noir", "Drama", "War"],
    ]


LEARNED = """
format: 1
fields:
  title: {data: json-ld/Product/name, confidence: 0.9, pinned: false}
  price: {xpath: '//span[1]', confidence: 0.4, pinned: false}
  fee: {xpath: //i, confidence: 0.7, pinned: false}
schema:
  name: lamp
  fields:
    sku: text
    title: text
    price: {type: money, labels: [cost]}
    fee: {type: money, months_of: price}
  duplicates: {match: {title: similar}, if_stated: {price: 2%}}
"""


@pytest.fixture
def lamps():
    data = '<script type="application/ld+json">{{"@type": "Product", "name": "Lamp {0}"}}</script>'
    body = data + "<h1>Lamp {0}</h1><span class=was>${0}9</span><span class=now>${0}</span><i>$1</i>"
    return Hand([body.format(n) for n in (3, 4, 5)], recipe_from_text(LEARNED))


def test_a_learned_recipe_comes_back_unchanged_least_certain_first(lamps):
    draft, kind = lamps.draft, lamps.draft.kind(None)
    assert (draft.schema, draft.recipe.fields) == (draft.saved.schema, draft.saved.recipe.fields | {"sku": Rule()})
    assert [draft.marks[id].name for id in by_doubt(rules_of(draft, kind))] == ["lamp", "price", "fee", "title", "sku"]
    [title] = found_on(draft, kind, lamps.pages[0])[lamps["title"].id]
    assert (title.paths, title.is_echo) == (("/html[1]/body[1]/h1[1]",), True)


def test_a_correction_is_pinned_and_outlasts_relearning(lamps):
    recipe = lamps.click("price", ".now").recipe
    assert [price["amount"] for price in lamps.values("price")] == [3, 4, 5]
    assert [name for name, rule in recipe.fields.items() if rule.pinned] == ["price"]
    assert learn_recipe(lamps.pages, recipe.schema, previous=recipe).fields["price"] == recipe.fields["price"]


def test_filling_an_empty_cell_changes_no_other(lamps):
    bodies = [*(page.body.decode() for page in lamps.pages), "<h1>Lamp 6</h1><b>$2</b>"]
    hand = Hand([f"{body}<b>$7</b>" for body in bodies], lamps.recipe).click("fee", "b", on=3)
    assert [fee["amount"] for fee in hand.values("fee")] == [1, 1, 1, 2]


def test_a_rename_keeps_the_rule_the_hints_and_what_refers_to_the_field(lamps):
    recipe = lamps.change("price", name="rent").recipe
    assert (recipe.fields["rent"].xpath, recipe.fields["rent"].pinned) == ("//span[1]", True)
    assert recipe.schema.fields["rent"].labels == ("cost", "price")
    assert (recipe.schema.fields["fee"].months_of, recipe.schema.duplicates.if_stated) == ("rent", {"rent": "2%"})


def test_deleting_a_field_leaves_a_valid_schema(lamps):
    lamps.delete("price")
    assert (lamps.recipe.schema.fields["fee"].months_of, lamps.recipe.schema.duplicates.if_stated) == (None, {})
    lamps.delete("title")
    assert lamps.recipe.schema.duplicates is None


@pytest.mark.parametrize(("name", "complaint"), [("fee", "already has a mark"), ("_id", 'starts with "_"')])
def test_a_name_that_no_schema_can_have_is_refused(lamps, name, complaint):
    with pytest.raises(InputError, match=complaint):
        lamps.change("price", name=name)
