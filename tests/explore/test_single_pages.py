"""Empty pages, one record at two addresses, and the `inspect` command."""

import json

import pytest

from gleanery.explore.inspect import Inspector
from gleanery.explore.pages.same_record import record_fingerprint, same_record
from gleanery.page import Page
from gleanery.recipe.record import Record
from gleanery.schema import load_schema
from tests.support.sites import Portal, posts, products, prose

NAVIGATION = '<nav><a href="/">Home</a> <a href="/login">Log in</a></nav>'
FACTS = "<p>Price: $9</p><p>Brand: Vomira</p><p>SKU: 12</p>"


@pytest.mark.parametrize(
    ("html", "empty"),
    [
        ("<h1>Before you continue</h1>", "consent"),
        ("<title>Page not found | Vomira</title><p>Try the search.</p>", "not_found"),
        ("<h1>Oops</h1><p>Sorry, we couldn’t find that.</p>", "not_found"),
        ("<h1>Dieses Angebot ist nicht mehr verfügbar</h1>", "withdrawn"),
        ("<h1>この物件は掲載を終了しました</h1>", "withdrawn"),
        ("<h1>Vui lòng đăng nhập</h1>", "login"),
        ("<form><label>Tunnus</label><input type=password></form>", "login"),
        ("<h1>Слишком много запросов</h1>", "rate_limit"),
        ('<meta http-equiv="refresh" content="60; url=/new"><p>One moment</p>', "moved"),
        ("<div id=app></div>", "blank"),
        (f"<h1>Slow Down</h1>{FACTS}", None),
        (f"<h1>Page not found</h1>{prose(1, 8)}", None),
        ('<div class="cookie-banner">We use cookies</div><h1>Oak lamp</h1>', None),
        ("<h1>Lamp 4040</h1>", None),
    ],
)
def test_pages_that_hold_nothing(html, empty):
    inspection = Inspector(load_schema("product")).inspect(Page((html + NAVIGATION).encode()))
    assert inspection.empty == empty
    assert not (empty and inspection.target)


def page(path, body, head=""):
    return Page(f"<head>{head}</head><body><h1>Flat</h1><p>90 m²</p>{body}".encode(), f"https://homes.test{path}")


def test_one_record_at_two_addresses():
    assert same_record(page("/north/1", '<a href="/north">North</a>'), page("/cheap/1", '<a href="/cheap">Cheap</a>'))
    assert same_record(
        page("/1", "<p>12 views</p>"), page("/print/1", "<p>13 views</p>", '<link rel=canonical href="/1">')
    )


def test_equal_values_are_not_enough():
    assert not same_record(page("/1", "<p>Room 201</p>"), page("/2", "<p>Room 301</p>"))
    front = '<link rel=canonical href="/">'
    assert not same_record(page("/1", "<p>Room 201</p>", front), page("/2", "<p>Room 301</p>", front))


def test_a_fingerprint_depends_on_the_values_alone():
    fingerprints = [
        record_fingerprint(Record(url, data))
        for url, data in [("a", {"x": 1, "y": 2}), ("b", {"y": 2, "x": 1}), ("a", {"x": 1})]
    ]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


def test_inspect(gleanery, tmp_path):
    site = Portal([products(), posts()])
    paths = {"list.html": "/catalog/", "post.html": posts().path(1)}
    for file, path in paths.items():
        (tmp_path / file).write_text(site(path), encoding="utf-8")
    (tmp_path / "urls.json").write_text(json.dumps({file: f"https://site.test{path}" for file, path in paths.items()}))
    (tmp_path / "s.yaml").write_text("name: offer\nper_page: many\nfields: {title: text, price: money}")
    listing, post = map(json.loads, gleanery("inspect", tmp_path, "--schema", tmp_path / "s.yaml").stdout.splitlines())
    assert (listing["target"], post["target"]) == (True, False)
    assert listing["probability"] > 0.5 > post["probability"]
    assert listing["next_page"] == "https://site.test/catalog/?page=2"
    assert posts().title(1) in post["main_text"]
    plain = json.loads(gleanery("inspect", tmp_path / "post.html").stdout)
    assert list(plain) == ["source", "url", "title", "main_text", "main_html", "next_page", "empty"]
