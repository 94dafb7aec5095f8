"""What a list's page says of its length."""

import pytest

from gleanery.explore.list_size import notice_on_list, stated_sizes
from gleanery.page import Page


def page_with(content):
    return Page(f"<meta charset=utf-8><main><h1>Lamps</h1>{content}</main>".encode(), "https://shop.test/lamps")


@pytest.mark.parametrize(
    ("text", "total", "pages", "goes_on"),
    [
        ("<b>1,204</b> results", 1204, None, False),
        ("Showing 21–40 of 120 results", 120, None, True),
        ("Showing 101 to 120 of 120", 120, None, False),
        ("Seite 2 von 6", None, 6, True),
        ("Page 6 of 6", None, 6, False),
        ("該当物件 37件", 37, None, False),
        ("Tìm thấy 1.250 kết quả", 1250, None, False),
    ],
)
def test_a_stated_size(text, total, pages, goes_on):
    [size] = stated_sizes(page_with(f"<p>{text}</p>"))
    assert (size.total, size.pages, size.share_left > 0) == (total, pages, goes_on)


@pytest.mark.parametrize(
    "content",
    [
        "<p>10,000+ results</p>",
        "<p>Since our founding we have shipped 900 products to happy customers</p>",
        "<nav>Basket: 3 items</nav>",
        "<a href=/all>120 products</a>",
    ],
)
def test_other_numbers_are_no_size(content):
    assert list(stated_sizes(page_with(content))) == []


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("<p>No products were found.</p>", "no_results"),
        ("<p>0 Treffer</p>", "no_results"),
        ("<p>No results: an error occurred.</p>", "message"),
        ("<p>Jokin meni pieleen.</p>", "message"),
        ("<ul></ul>", "nothing"),
        ("<a href=/lamp/1>Desk lamp</a>", None),
        ("<h3><a href=/news/1>Our new workshop</a></h3><p>We have moved across the river.</p>", None),
        ("<p>Report an error</p>" + " ".join(f"<a href=/{year}>{year}</a>" for year in range(2015, 2021)), None),
    ],
)
def test_what_stands_in_place_of_items(content, notice):
    items = ["https://shop.test/lamp/1"] if "/lamp/1" in content else []
    assert notice_on_list(page_with(content), items) == notice


def test_the_sites_slogan_and_a_button_are_no_message():
    slogan = "Bright lamps for dark winters"
    page = page_with(f'<meta name=description content="{slogan}"><p>{slogan}</p><button>Show on the map</button>')
    assert notice_on_list(page) == "nothing"
