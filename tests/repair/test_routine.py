"""Which changes of a record pass with no check for drift."""

import pytest

from gleanery.page import Page
from gleanery.page.markup.layout import adds_to_layout
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import page_values
from gleanery.repair.routine import all_text_of, is_routine_change
from tests.repair.visits import recipe_of

FIELDS = {"price": "money", "stock": "integer", "wood": "text", "day": "date"}
RULES = {"price": "//li[1]/b", "stock": "//li[2]/b", "wood": "//h1", "day": {"xpath": "//time", "date_order": "mdy"}}
FAR = f"<p>{'Made by hand in our own workshop. ' * 5}</p>"


def body(first="Price <b>$40.00</b>", second="Left <b>12</b>", wood="Oak", day="3/4/2024", rest="Order 7781"):
    return f"<h1>{wood}</h1><ul><li>{first}<li>{second}</ul><time>{day}</time>{FAR}<footer>{rest}</footer>"


def is_routine(after, before=None):
    pages = [Page(markup.encode()) for markup in (after, before or body())]
    extractor = Extractor(recipe_of(FIELDS, RULES))
    return is_routine_change(*(part for p in pages for part in (page_values(extractor.records(p)), all_text_of(p))))


@pytest.mark.parametrize(
    "after",
    [
        body("Price <b>$38.50</b>"),
        body("Price <b>$104.00</b>", "Left <b>9</b>"),
        body(second="Left <b>11</b>", rest="Session a81f"),
    ],
)
def test_a_number_edited_where_it_stands_is_routine(after):
    assert is_routine(after)


@pytest.mark.parametrize(
    "after",
    [
        body("Price <b>$4000.00</b>"),
        body("Price <b>€38.50</b>"),
        body("Price <b>$38,50</b>"),
        body("Deposit <b>$38.50</b>"),
        body("Price <b>$38.50</b> a month"),
        body("Price <b>$38.50</b>", rest="Was $40.00"),
        body("Price <b>$40.00</b> now $30.00", "Left <b>11</b>"),
        body("Price <b>on request</b>"),
        body(wood="Ash"),
        body(day="4/3/2024"),
    ],
)
def test_any_other_change_is_checked(after):
    assert not is_routine(after)


def test_two_numbers_that_changed_places_are_checked():
    assert not is_routine(body("<b>$12</b>", "<b>$40</b>"), body("<b>$40</b>", "<b>$12</b>"))


@pytest.mark.parametrize(
    ("after", "is_new"),
    [
        (b'<p class="a b">2</p><i class=c>', False),
        (b'<p class="c">1</p><i>', False),
        (b'<p class="a b"><s>1</s></p><i class=c>', True),
        (b'<p class="a b old">1</p><i class=c>', True),
    ],
)
def test_a_tag_or_class_is_new_only_if_the_page_had_it_nowhere(after, is_new):
    assert adds_to_layout(after, b'<p class="a b">1</p><i class=c>') is is_new
