import pytest

from gleanery.errors import InputError
from gleanery.learn.examples.example import Example
from tests.learn.sites import THINGS, amount, data, learned, pages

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
