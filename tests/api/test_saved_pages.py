"""A large job gives the same on several cores as on one."""

import faulthandler
import os
import signal
from io import BytesIO

import pytest
from warcio import WARCWriter

from gleanery.api.pages.saved_pages import extract_records, inspect_pages
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.schema import load_schema

pytestmark = pytest.mark.large

RECIPE = Recipe(load_schema("product"), {"title": Rule(xpath="//h1"), "price": Rule(xpath="//b")})


def html(number):
    return f"<title>Lamp {number}</title><h1>Lamp {number}</h1><p>It costs <b>${number}.50</b>.</p>".encode()


@pytest.fixture
def pages(tmp_path):
    for number in range(400):
        (tmp_path / f"{number:03}.html").write_bytes(html(number))
    (tmp_path / "007.html").write_bytes(b"")
    (tmp_path / "008.html").write_bytes(b"<p>Nothing here")
    with (tmp_path / "more.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for number in range(400, 600):
            url, body = f"https://shop.test/{number}", BytesIO(html(number))
            writer.write_record(writer.create_warc_record(url, "resource", body, warc_content_type="text/html"))
    return tmp_path


def on_cores(cores, monkeypatch, job, *arguments):
    monkeypatch.setenv("GLEANERY_CORES", str(cores))
    messages = []
    return list(job(*arguments, report=messages.append)), messages


@pytest.mark.parametrize(("job", "given", "count"), [(extract_records, RECIPE, 598), (inspect_pages, "product", 599)])
def test_results_and_messages_are_the_same(pages, monkeypatch, job, given, count):
    results, messages = on_cores(2, monkeypatch, job, pages, given)
    assert (results, messages) == on_cores(1, monkeypatch, job, pages, given)
    assert len(results) == count
    assert "007.html: it is empty" in messages[0]


class Crashing(Extractor):
    def records(self, page):
        if page.title in ("Lamp 100", "Lamp 500"):
            faulthandler.disable()
            os.kill(os.getpid(), signal.SIGSEGV)
        return super().records(page)


def test_a_page_that_crashes_the_parser_is_named_and_the_rest_are_done(pages, monkeypatch):
    monkeypatch.setattr("gleanery.api.pages.saved_pages.Extractor", Crashing)
    records, messages = on_cores(2, monkeypatch, extract_records, pages, RECIPE)
    assert len(records) == 596
    assert messages[2:] == [
        f"Skipped {pages / '100.html'}: it crashes the parser.",
        "Skipped https://shop.test/500: it crashes the parser.",
    ]
