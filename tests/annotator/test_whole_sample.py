"""A click is judged on the whole sample, and where that leaves it open, the user is asked."""

import pytest

from gleanery.annotator.marks.matches import found_on
from gleanery.recipe.file import recipe_from_text, recipe_to_text
from tests.annotator.flats import FLATS
from tests.annotator.hand import Hand, page_of


def _sayings(*texts):
    tags = "<ul><li class=tag><a href=/t>one</a><li class=tag><a href=/u>two</a></ul>"
    cards = "".join(f"<div class=card><p>{text}</p><p>by {text.upper()}</p>{tags}</div>" for text in texts)
    top = "<div class=band><h1>Sayings</h1><a href=/in>Log in</a></div>"
    return f"{top}<div class=band><div class=wide>{cards}</div><div class=side><h2>Popular</h2></div></div>"


SAYINGS = [_sayings(*texts) for texts in ("a", "b", "cde", "f")]


def test_a_list_with_one_record_on_the_clicked_page():
    hand = Hand(SAYINGS, many=True).click("item", ".card p")
    assert hand.question is None
    assert [record["text"] for record in hand.mark("text", ".card p").records()] == list("abcdef")
    hand.click("item", ".card:nth-child(2) li", on=2)
    assert [record["text"] for record in hand.records()] == list("abcef")


def test_a_pages_own_list_is_not_held_by_its_title():
    cards = "<div class=results><div class=card><b>A</b> (1)</div><div class=card><b>B</b> (2)</div></div>"
    hand = Hand([f"<main><h1>All films</h1>{cards}</main>"] * 4, many=True).click("item", "b").mark("name", "b")
    assert len(hand.records(f"<main><h1>Comedies</h1>{cards}</main>")) == 2


def test_a_click_in_a_list_within_a_list_asks_which_is_meant():
    hand = Hand(SAYINGS, many=True).click("item", ".card a")
    assert [choice.examples for choice in hand.question.choices] == [["6 on the sample"], ["12 on the sample"]]
    assert len(hand.answer("“one”").mark("tag", ".card a", type="text").records()) == 12


def test_a_click_on_a_missed_record_replaces_the_wrapper_that_was_taken():
    rules = "records: (//div[@class='band'])[2]\nfields: {text: .//p}"
    recipe = recipe_from_text(f"format: 1\n{rules}\nschema: {{name: item, per_page: many, fields: {{text: text}}}}")
    hand = Hand(SAYINGS, recipe).click("item", ".card:nth-child(2) p", on=2)
    assert [record["text"] for record in hand.records()] == list("abcdef")


FACTS = [
    {"Regie": "Ann", "Genre": "Komödie, Drama", "Länge": "85 Minuten"},
    {"Genre": "Krimi", "Länge": "99 Minuten"},
    {"Regie": "Bo", "Genre": "Drama, Märchen, Krimi", "Länge": "70 Minuten"},
    {"Regie": "Cy", "Genre": "Märchen", "Länge": "75 Minuten"},
]
GENRES = [facts["Genre"].split(", ") for facts in FACTS]


def _films(around="<dl>{}</dl>", row="<dt>{}<dd>{}"):
    rows = ("".join(row.format(*pair) for pair in facts.items()) for facts in FACTS)
    return [f"<h1>Film {name}</h1>{around.format(text)}" for name, text in zip("ABCD", rows, strict=True)]


@pytest.mark.parametrize(
    ("around", "row", "selector"),
    [
        ("<dl>{}</dl>", "<dt>{}<dd>{}", "dd:nth-of-type(2)"),
        ("<table>{}</table>", "<tr><th>{}<td class=value>{}", "tr:nth-child(2) td"),
        ("<ul>{}</ul>", "<li>{}: {}", "li:nth-child(2)"),
        ("<div>{}</div>", "<b>{}</b><span>{}</span>", "span:nth-of-type(2)"),
    ],
)
def test_rows_with_labels_of_their_own_are_no_list(around, row, selector):
    assert Hand(_films(around, row)).mark("genre", selector, many=True).values("genre") == GENRES


def test_rows_with_labels_can_still_be_marked_as_records():
    hand = Hand(_films("<table>{}</table>", "<tr><th>{}<td>{}")).mark("fact", "td", kind="node", many=True)
    assert hand.mark("label", "th").values("fact")[1] == [{"label": "Genre"}, {"label": "Länge"}]


def test_one_term_with_several_descriptions():
    bodies = [body.replace(", ", "<dd>") for body in _films()]
    assert Hand(bodies).mark("genre", "dd", on=1, many=True).values("genre") == GENRES


def test_after_a_save_excluding_an_item_leaves_the_rest_of_its_list():
    saved = recipe_from_text("format: 1\nfields: {facts: //dl/dd}\nschema: {name: item, fields: {facts: {many: true}}}")
    assert Hand(_films(), saved).click("facts", "dd").values("facts")[0] == ["Komödie, Drama", "85 Minuten"]


def test_a_list_that_stands_elsewhere_is_excluded_whole():
    saved = recipe_from_text("format: 1\nfields: {tags: //li}\nschema: {name: item, fields: {tags: {many: true}}}")
    bodies = [f"<h1>A</h1><{tag}><ul><li>a<li>b</ul></{tag}>" for tag in ("main", "main", "aside")]
    assert Hand(bodies, saved).click("tags", "li", on=2).values("tags") == [["a", "b"], ["a", "b"], None]


def test_a_click_on_a_divided_text_asks_which_item_is_left_out():
    hand = Hand(_films()).mark("genre", "dd:nth-of-type(2)", many=True)
    for left_out, page in (("Drama", 0), ("Krimi", 2)):
        hand = Hand(_films(), hand.recipe)
        before = hand.values("genre")
        assert hand.click("genre", "dd:nth-of-type(2)", on=page).values("genre") == before
        hand.answer(left_out)
    assert hand.values("genre") == [["Komödie"], None, ["Märchen"], ["Märchen"]]


def test_a_shared_cell_asks_which_half_and_months_become_money():
    hand = Hand(FLATS).mark("rent", ".rent")
    assert hand.question is None
    hand.mark("key_money", ".costs")
    assert [choice.label for choice in hand.question.choices] == ["Part 1: 敷金", "Part 2: 礼金", "All of it"]
    hand.answer("敷金").change("key_money", type="money").answer("rent")
    assert [value["amount"] for value in hand.values("key_money")] == [80000, 200000, 60000, 0]

    saved = Hand(FLATS, hand.recipe).click("key_money", ".costs")
    assert saved.question.choices[-1].label == "Exclude this text"
    assert [value["amount"] for value in saved.answer("礼金").values("key_money")] == [80000, 100000, 0, 140000]


def test_a_typed_part_that_stands_twice_asks_and_one_that_is_not_there_says_so():
    hand = Hand([f"<h1>A</h1><p>from {a} to {b} guests</p>" for a, b in ((4, 4), (2, 6), (1, 3))])
    assert hand.mark("most", "p", type="integer").change("most", part="4").answer("Part 2").values("most") == [4, 6, 3]
    assert "can't be cut out" in hand.change("most", part="five", cut=None).question.text


def test_months_with_no_amount_to_multiply_say_what_is_lacking():
    question = Hand(FLATS).mark("deposit", ".costs").answer("敷金").change("deposit", type="money").question
    assert (question.choices, "Mark the monthly amount" in question.text) == ([], True)


@pytest.mark.parametrize("text", ["{}/05/2024", "${}/month", "Lamp {} | The Shop"])
def test_a_date_a_unit_or_a_sites_name_makes_no_shared_cell(text):
    assert Hand([f"<h1>A</h1><p>{text.format(n)}</p>" for n in (13, 14, 15)]).mark("value", "p").question is None


def test_two_rules_that_are_as_likely_and_disagree_ask():
    rows = ["<b class=who>Ann</b>", "<b>Bo</b> and <b class=who>Cy</b>", *["<b class=who>Di</b>"] * 10]
    hand = Hand([f"<h1>A</h1><p id=by>{row}</p>" for row in rows]).mark("name", "b")
    others = {choice.examples[0]: choice.marks for choice in hand.question.choices}
    assert others.keys() == {"Cy", "Bo and Cy"}
    for name, marks in others.items():
        hand.draft = hand.draft.redrawn(marks)
        assert hand.values("name")[:3] == ["Ann", name, "Di"]


def _lamp(price, around="{}"):
    return f"<main><h1>Lamp</h1>{around.format(f'<b class=price>${price}</b>')}</main>"


def test_a_clicked_rule_refuses_a_stray_value_as_a_learned_one_does():
    hand = Hand([_lamp(n) for n in (5, 6, 7)]).mark("title", "h1").mark("price", "b")
    teaser = _lamp(1, "<section class=related><h3><a href=/9>Other lamp</a></h3>{}</section>")
    assert [hand.records(body)[0]["price"] for body in (teaser, _lamp(9, "<del>{}</del>"))] == [None, None]
    assert found_on(hand.draft, hand.draft.kind(None), page_of(teaser))[hand["price"].id] == []
    assert hand.records(_lamp(8, "<div>{}</div>"))[0]["price"]["amount"] == 8
    edited = recipe_from_text(recipe_to_text(hand.recipe).replace(hand.recipe.fields["price"].xpath, "//del"))
    assert (edited.fields["price"].expect, edited.fields["price"].pinned) == (None, True)


def test_what_was_clicked_is_read_though_the_rest_of_the_sample_would_refuse_it():
    hand = Hand([_lamp(9, "<del>{}</del>"), *(_lamp(n) for n in (5, 6, 7))]).mark("price", "b")
    assert [price["amount"] for price in hand.values("price")] == [9, 5, 6, 7]
