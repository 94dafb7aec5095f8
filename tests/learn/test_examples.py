import pytest

from gleanery.errors import InputError
from gleanery.learn.examples.example import Example
from tests.learn.sites import NAMES, PEOPLE, THINGS, amount, data, learned, pages

ROWS = [
    ("Norda", "Ice Blue", "Press; 2nd edition (1998)", 12),
    ("Velk", "Red", "North House; reissue (2004)", 7),
    ("Ostrum", "Pale Green", "Quill (2011)", 30),
    ("Halden", "Black", "Old Mill Books; 1st edition (1987)", 9),
]


@pytest.fixture(scope="module")
def site():
    return pages(
        f'<p>{a}</p><p>{b}</p><p>{c}</p><b class="price">${d + 5}</b><i>${d}</i><u>Size {d} of 40</u>'
        for a, b, c, d in ROWS
    )


def learn(site, fields, shown, told=None, page="0.html"):
    example = Example(shown, page=page, where="examples.jsonl:1")
    return learned(site[:3], fields, examples=[example], report=(told if told is not None else []).append)


def test_one_page_settles_fields_that_nothing_names(site):
    told = []
    recipe = learn(site, {"x": "text", "y": "text"}, {"x": ["ice  blue"], "y": ["Nord", "Norda"]}, told)
    assert (data(recipe, site[3]), told) == ({"x": "Black", "y": "Halden"}, [])


def test_an_example_overrules_the_likeliest_column(site):
    assert amount(data(learn(site, {"price": "money"}, {"price": ["$12"]}), site[3])["price"]) == 9


def test_an_example_that_is_part_of_a_text_is_cut_out(site):
    recipe = learn(site, {"x": "text", "y": "text"}, {"x": ["Press"], "y": ["1998"]})
    assert data(recipe, site[3]) == {"x": "Old Mill Books", "y": "1987"}


def test_an_example_may_name_a_url(site):
    recipe = learned(site[:3], {"x": "text"}, examples=[Example({"x": ["Red"]}, url="https://shop.test/p/1#top")])
    assert data(recipe, site[3]) == {"x": "Black"}


def test_an_example_that_is_not_on_its_page_is_reported_with_the_nearest_text(site):
    told = []
    learn(site, {"title": "text", "x": "text"}, {"x": ["Ice Glue"]}, told)
    assert told == [
        'examples.jsonl:1: "Ice Glue" for the field "x" is not on its page. The nearest text there is "Ice Blue".'
    ]


def test_an_example_of_the_wrong_type_is_reported(site):
    told = []
    learn(site, {"title": "text", "x": "date"}, {"x": ["Norda"]}, told)
    assert told == ['examples.jsonl:1: "Norda" for the field "x" cannot be read as date.']


def test_an_example_of_another_page_is_reported(site):
    told = []
    learn(site, {"title": "text"}, {"title": ["Lamp"]}, told, page="9.html")
    assert "9.html is not among the pages" in told[0]


def test_a_misspelt_field_gets_the_likely_fix(site):
    with pytest.raises(
        InputError, match=r'examples\.jsonl:1: the schema has no field "prise"\. Did you mean "price"\?'
    ):
        learn(site, {"price": "money"}, {"prise": ["$12"]})


def test_an_example_holds_on_to_its_label_where_rows_come_and_go():
    def body(n):
        director = f"<dt>Director</dt><dd>Ada {THINGS[n]}</dd>" * (n != 3)
        return f"<dl>{director}<dt>Released</dt><dd>{1970 + n}</dd></dl>"

    site = pages(map(body, range(6)))
    recipe = learned(site, {"title": "text", "c": "text"}, examples=[Example({"c": [f"Ada {THINGS[0]}"]}, "0.html")])
    assert [data(recipe, site[n])["c"] for n in (3, 4)] == [None, f"Ada {THINGS[4]}"]


@pytest.mark.parametrize(
    "markup",
    [
        "<p class='tone {}'>Colour</p>",
        "<p class='tone tone-{}'>Colour</p>",
        "<p data-t='{}'>Colour</p>",
        "<img src=/x.png title='Shade: {} (matt)'>",
        "<input type=hidden name=v3 value='{}'>",
        "<script>window.state = {{q7: '{}'}}</script>",
    ],
)
def test_an_example_may_stand_in_a_class_an_attribute_or_a_script(markup):
    site = pages(markup.format(word) for word in ("Mauve", "Teal", "Ochre", "Sepia"))
    told = []
    recipe = learn(site, {"title": "text", "x": "text"}, {"x": ["Mauve"]}, told)
    assert (data(recipe, site[3])["x"], told) == ("Sepia", [])


def test_a_column_that_only_an_example_brings_up_is_not_given_to_another_field():
    site = pages(
        f"<p>Made in {town}; {town} Works</p><p data-q='${n}.50'>In stock</p>" for n, town in enumerate("ABCD")
    )
    fields = {"title": "text", "price": "money", "x": "text"}
    without = data(learned(site[:3], fields), site[3])
    assert data(learn(site, fields, {"x": ["$0.50"]}), site[3]) == without | {"x": "$3.50"}


def test_an_example_under_a_label_is_not_sought_by_counting_rows():
    facts = ["<li>Z: 40</li><li>Code: 771</li>", "<li>Code: 772</li>", "<li>Z: 52</li><li>Code: 773</li>"]
    site = pages(f"<ul>{each}</ul>" for each in [*facts, "<li>Code: 774</li>"])
    recipe = learn(site, {"title": "text", "x": "integer"}, {"x": ["40"]})
    assert [data(recipe, each)["x"] for each in site] == [40, None, 52, None]


def test_examples_that_no_one_rule_can_follow_are_reported():
    site = pages(f"<p>{a}</p><p>{b}</p>" for a, b, _, _ in ROWS)
    given = [("0.html", "Norda"), ("1.html", "Velk"), ("2.html", "Pale Green")]
    told = []
    examples = [Example({"x": [text]}, page=name, where=name) for name, text in given]
    learned(site, {"x": "text"}, examples=examples, report=told.append)
    assert [message.partition(". Give")[0] for message in told] == [
        '2.html: "Pale Green" for the field "x" is on its page, but the best rule reads "Ostrum"'
    ]


def test_an_example_with_one_item_still_gives_a_list():
    names = (", ".join(f"<a href=/by/{name[0]}>{name}</a>" for name in PEOPLE[n : 2 * n + 1]) for n in range(4))
    site = pages(f"<center>{line}<br>March 2020</center>" for line in names)
    recipe = learn(site, {"x": NAMES}, {"x": [PEOPLE[0]]})
    assert data(recipe, site[3])["x"] == PEOPLE[3:7]


def test_a_quantity_is_cut_out_whatever_word_stands_before_it():
    site = pages(f"<p>{ground} {n + 2}200m | dry</p>" for n, ground in enumerate(("Turf", "Dirt", "Sand", "Grass")))
    assert data(learn(site, {"x": "text"}, {"x": ["2200m"]}), site[3]) == {"x": "5200m"}
