from datetime import UTC, datetime

import pytest

from gleanery.page import Page
from gleanery.recipe.reading import read
from gleanery.schema import Field
from gleanery.values import Format


def page_at(path):
    return Page(b"", f"https://site.test{path}", fetched_at=datetime(2024, 12, 20, tzinfo=UTC))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("Tom Baker -", "Tom Baker"), ("Tom Baker –", "Tom Baker"), ("A-", "A-"), ("Live - 2024 -", "Live - 2024 -")],
)
def test_a_text_loses_a_dash_that_only_leads_on(text, wanted):
    assert read(Field(name="name"), text, Format(), page_at("/")) == wanted


@pytest.mark.parametrize(
    ("name", "path", "wanted"),
    [
        ("date", "/events/17", "2025-03-07"),
        ("date", "/2021/talks/17", "2021-03-07"),
        ("date", "/events/2022-12-01-plans", "2023-03-07"),
        ("date", "/items/2077/", "2025-03-07"),
        ("posted", "/2019/03/news", "2019-03-07"),
        ("posted", "/cars/2019/coupe", "2024-03-07"),
    ],
)
def test_a_day_with_no_year_is_near_the_date_in_its_url(name, path, wanted):
    assert read(Field(name=name, type="date"), "March 7", Format(), page_at(path)) == wanted
