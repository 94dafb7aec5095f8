"""Fields whose names say more than their types: `price` and `date` as text, `area` as a number."""

from decimal import Decimal

import pytest

from gleanery.learn.examples.example import Example
from gleanery.learn.meaning.types import implied_type
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.file import load_recipe, save_recipe
from gleanery.schema import Field
from tests.learn.sites import PEOPLE, THINGS, data, learned, page, pages, read_unseen, rows, schema_of

TEXT = "<p>It is made by hand in a small workshop, from wood that has dried for two years.</p>"


def cards(line):
    items = (f'<li><h3><a href="/p/{n}">{thing}</a></h3><p>{line(n)}</p></li>' for n, thing in enumerate(THINGS))
    return page(f"<h1>Latest</h1><ul>{''.join(items)}</ul>")


def picture(n):
    return f'<img src="/img/{n}.jpg" alt="{THINGS[n]}" width=600 height=400>'


def byline(n):
    return f"<p>{PEOPLE[n]} wrote this on March {n + 3}, 2024 with {n + 2} photos</p>{TEXT}"


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (Field(name="price"), "money"),
        (Field(name="sale_price", type="number"), "money"),
        (Field(name="家賃"), "money"),
        (Field(name="start_date"), "date"),
        (Field(name="date_added"), "date"),
        (Field(name="built", type="integer"), "year"),
        (Field(name="floor_area", type="number"), "area"),
        (Field(name="cost_per_night"), "money"),
        (Field(name="plot_area", type="number"), "area"),
        (Field(name="job_link"), "url"),
        (Field(name="website"), "url"),
        (Field(name="image_url"), "image"),
        (Field(name="photos", many=True), "image"),
        (Field(name="email_address"), "email"),
        (Field(name="address"), "address"),
        (Field(name="bedrooms"), "number"),
        (Field(name="review_count"), "number"),
        (Field(name="available_from"), "date"),
        (Field(name="salary_max", type="integer"), "money"),
        (Field(name="co_authors"), "list"),
        (Field(name="Zutaten"), "list"),
        (Field(name="tags", many=True), None),
        (Field(name="series"), None),
        (Field(name="status"), None),
        (Field(name="age_rating"), None),
        (Field(name="area", examples=("Soho",)), None),
        (Field(name="area", examples=("85 m²",)), "area"),
        (Field(name="ip_address"), None),
        (Field(name="days"), None),
        (Field(name="artwork"), None),
        (Field(name="subject_area"), None),
        (Field(name="place_of_death"), None),
        (Field(name="start"), None),
        (Field(name="price_range"), None),
        (Field(name="date", type="integer"), None),
        (Field(name="price", type="money"), None),
        (Field(name="price", pattern=r"\d+"), None),
    ],
)
def test_what_a_name_implies(field, expected):
    assert implied_type(field) == expected


def test_a_date_as_text_is_cut_from_its_line():
    assert read_unseen(byline, {"date": "text"})["date"] == "March 8, 2024"


def test_numbers_in_one_line_are_told_apart_by_their_units():
    listing = cards(lambda n: f"{n + 1} rooms with {40 + 7 * n} m² for {700 + 50 * n} € from May")
    recipe = learned([listing], {"title": "text", "price": "number", "area": "number"}, per_page="many")
    assert rows(recipe, listing)[2] == {"title": "Wool Rug", "price": Decimal(800), "area": Decimal(54)}


def test_a_bare_link_and_image_are_whole_addresses():
    listing = cards(lambda n: f'<img src="/img/{n}.jpg" alt="" width=300 height=200> ${20 + n}.00')
    recipe = learned([listing], {"title": "text", "link": "text", "image": "text"}, per_page="many")
    whole = {"title": "Pine Desk", "link": "https://shop.test/p/1", "image": "https://shop.test/img/1.jpg"}
    assert rows(recipe, listing)[1] == whole


def test_a_price_as_text_is_the_one_to_pay():
    listing = cards(lambda n: f"Was ${90 + n}.00, now ${60 + n}.50 with {n + 2} left")
    recipe = learned([listing], {"title": "text", "price": "text"}, per_page="many")
    assert [row["price"] for row in rows(recipe, listing)][:2] == ["$60.50", "$61.50"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("price", ["€€", "€", "€€€", "€€", "€", "€€€"]),
        ("salary", ["£30,000 plus a car", "£41,000", "£28,500", "£52,000", "£33,000", "Union scale"]),
        ("cover", ["Hardcover", "Paperback", "Hardcover", "Spiral", "Paperback", "Leather"]),
        ("when", ["Monday", "Friday", "Sunday", "Tuesday", "Saturday", "Thursday"]),
    ],
)
def test_what_stands_under_the_fields_label_is_kept_whole(name, shown):
    def body(n):
        facts = f"<dl><dt>{name.title()}</dt><dd>{shown[n]}</dd><dt>Chef</dt><dd>{PEOPLE[n]}</dd></dl>"
        return facts + byline(n) + picture(n)

    assert read_unseen(body, {name: "text"})[name] == shown[5]


def test_an_example_says_how_much_of_the_line_is_meant():
    *sample, unseen = pages([byline(n) for n in range(6)])
    whole = Example({"date": ["Ann Lee wrote this on March 3, 2024 with 2 photos"]}, page="0.html")
    part = Example({"date": ["March 3, 2024"]}, page="0.html")
    assert data(learned(sample, {"date": "text"}, examples=[whole]), unseen)["date"].startswith("Finn Moore wrote")
    assert data(learned(sample, {"date": "text"}, examples=[part]), unseen)["date"] == "March 8, 2024"


def test_the_rule_is_saved_and_read_again(tmp_path):
    *sample, unseen = pages([byline(n) for n in range(6)])
    save_recipe(learned(sample, {"title": "text", "date": "text"}), tmp_path / "recipe.yaml")
    recipe = load_recipe(tmp_path / "recipe.yaml")
    assert (recipe.fields["date"].holds, recipe.fields["date"].pinned) == ("date", False)
    assert data(recipe, unseen)["date"] == "March 8, 2024"


@pytest.mark.parametrize(
    ("type", "holds", "text", "expected"),
    [
        ("integer", "year", "3階建 平成10年築", 1998),
        ("number", "area", "3 beds, 1,200 sq ft", 1200),
        ("text", "email", "Write to ann@example.com today", "ann@example.com"),
        ("text", "date", "Coming soon", None),
        ("year", "money", "Built in 1998, sold for $2000", 1998),
    ],
)
def test_a_written_rule_that_holds_a_type(type, holds, text, expected):
    rules = {"title": Rule(xpath="//h1"), "value": Rule(xpath="//main/p", holds=holds)}
    recipe = Recipe(schema_of({"title": "text", "value": type}), rules, language="ja" if holds == "year" else "en")
    assert data(recipe, page(f"<h1>Flat</h1><p>{text}</p>"))["value"] == expected


def test_a_plural_text_has_all_its_items_though_the_data_names_only_the_first():
    def body(n):
        first = (
            f'<script type="application/ld+json">{{"@type": "Article", "author": {{"name": "{PEOPLE[n]}"}}}}</script>'
        )
        names = ", ".join(f"<span>{PEOPLE[(n + step) % 6]}</span>" for step in range(2 + n % 2))
        return f"{first}<div class=authors>{names}</div>{TEXT}"

    assert read_unseen(body, {"authors": "text"})["authors"] == f"{PEOPLE[5]}, {PEOPLE[0]}, {PEOPLE[1]}"


def test_the_items_of_a_plural_text_are_joined_so_that_they_can_be_told_apart():
    def body(n):
        items = "".join(f"<li>{item}</li>" for item in (f"{n + 1} onions, sliced", f"{n}00 g flour", "1 tsp salt"))
        return f"{TEXT}<h2>Ingredients</h2><h3>For the dough</h3><ul>{items}</ul><h2>Notes</h2>{TEXT}"

    assert read_unseen(body, {"ingredients": "text"})["ingredients"] == "6 onions, sliced; 500 g flour; 1 tsp salt"


def test_a_relative_link_may_have_spaces():
    listing = cards(lambda n: f'<a href="files/Data sheet {n}.pdf">Download</a>')
    recipe = learned([listing], {"title": "text", "download": "url"}, per_page="many")
    assert rows(recipe, listing)[2]["download"] == "https://shop.test/p/files/Data%20sheet%202.pdf"


@pytest.mark.parametrize("type", ["text", "url"])
def test_a_url_that_a_records_page_does_not_show_is_its_own(type):
    recipe = learned(pages([TEXT] * 5), {"title": "text", "url": type})
    unseen = page(f"<h1>Lamp</h1>{TEXT}", number="a%20b%2Fc?d=%26")
    assert data(recipe, unseen)["url"] == "https://shop.test/p/a%20b%2Fc?d=%26"


def test_a_date_that_the_whole_site_has_does_not_replace_a_records_own_period():
    head = (
        '<meta name="dcterms.date" content="2024-02-01"><meta property="article:published_time" content="2024-02-01">'
    )
    bodies = [
        f"<table><tr><td>Medium<td>Clay<tr><td>Year<td>{400 - 20 * n}-{300 - 20 * n} BCE</table>" for n in range(6)
    ]
    *sample, unseen = pages(bodies, head=head)
    assert data(learned(sample, {"title": "text", "date": "text"}), unseen)["date"] == "300-200 BCE"
