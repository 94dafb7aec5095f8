"""What real sites' bytes and markup do to crawlers."""

import codecs

import pytest

from gleanery.learn.examples.example import Example
from gleanery.learn.learner import learn_recipe
from gleanery.page.text import text_of
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.schema import schema_from_data
from tests.support.server import Reply, fetch


@pytest.fixture
def page_of(serve):
    return lambda body, content_type="text/html": fetch(serve({"/": Reply(body, content_type=content_type)}).url()).page


def schema_with(**fields):
    return schema_from_data({"name": "thing", "fields": fields}, "the test")


def test_a_byte_order_mark_outranks_the_header(page_of):
    page = page_of(codecs.BOM_UTF8 + "<h1>Café</h1>".encode(), "text/html; charset=windows-1251")
    assert text_of(page.document) == "Café"


def test_utf_8_outranks_a_stale_declaration(page_of):
    assert text_of(page_of("<meta charset=shift_jis><h1>東京</h1>".encode()).document) == "東京"


def test_a_misspelled_declaration_counts(page_of):
    page = page_of(b'<meta httpequiv="ContentType" content="text/html; charset=gbk"><title>\xd6\xd0\xce\xc4</title>')
    assert page.title == "中文"


def test_the_path_of_a_cell_clicked_in_a_browser_finds_it_in_the_fetched_html(serve, chromium):
    from playwright.sync_api import sync_playwright

    site = serve({"/": "<table><tr><td>7</td></tr></table>"})
    with sync_playwright() as playwright:
        only_the_site = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        tab = playwright.chromium.launch(executable_path=chromium, args=[only_the_site]).new_page()
        tab.goto(site.url())
        tab.evaluate("void (onclick = click => path = click.composedPath().flatMap(node => node.localName ?? []))")
        tab.click("text=7")
        path = "/" + "/".join(reversed(tab.evaluate("path")))
    assert "tbody" in path
    recipe = Recipe(schema_with(size="integer"), {"size": Rule(xpath=path)})
    assert [record.data for record in Extractor(recipe).records(fetch(site.url()).page)] == [{"size": 7}]


def test_an_unclosed_element_does_not_swallow_the_next_item(page_of):
    page = page_of("<ul><li>A<div></li><li>B</li></ul>")
    assert [text_of(item) for item in page.document.select("ul > li")] == ["A", "B"]


@pytest.mark.parametrize("before", ["<font>" * 300, "<html><body></body></html>"], ids=["deep", "early end"])
def test_the_end_of_a_sloppy_page_is_not_lost(page_of, before):
    assert text_of(page_of(f"{before}<h1>End</h1>").document.select_one("h1")) == "End"


def test_text_has_spaces_where_a_reader_sees_them_and_an_example_matches_it(page_of):
    page = page_of("<div>Red<p>Large</p>12&nbsp;kg</div>")
    assert text_of(page.document) == "Red Large 12 kg"
    recipe = learn_recipe([page], schema_with(weight="text"), examples=[Example({"weight": ["12 kg"]}, url=page.url)])
    assert [record.data for record in Extractor(recipe).records(page)] == [{"weight": "12 kg"}]
