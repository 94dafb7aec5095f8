"""The public test sets. Each must differ in exactly the cases that are listed here with their reasons."""

import json
from base64 import b64decode

import pytest

from gleanery.crawl.http.robots import Robots
from gleanery.crawl.sitemaps import parse_sitemap
from gleanery.page.decoding import encoding_of
from gleanery.page.urls import web_url
from tests.support.server import Reply, public_network, with_fetcher

ROBOTS_DIFFERENCES = {
    "RFC 9309 compares paths with their percent-encoding made uniform.": [
        f"correctness/non-ascii-paths/{case}" for case in ("1/1", "2/1", "3/0")
    ],
    "RFC 9309 always allows /robots.txt itself.": [
        f"stress/{case}" for case in ("327748/0/5", "369883/0/5", "369883/0/9", "860237/0/9")
    ],
    "A group for AB42bot binds a crawler of that name, although a name should have no digits.": [
        "stress/369883/0/6",
        "stress/369883/0/7",
    ],
}
ENCODING_DIFFERENCES = {
    "A meta tag inside a script or a style is text, not a tag.": ["tests1/54", "tests1/55", "tests1/56"],
    "The page says EUC-JP and is valid UTF-8, as pages that a tool has saved are.": ["test-yahoo-jp/0"],
}
URL_DIFFERENCES = {
    "The parser leaves it to the name look-up to refuse a host with bad Punycode.": [*range(276, 282), 779],
    "It has half a surrogate pair, which no decoded page can hold.": [369],
}


@pytest.fixture
def cases(shared):
    def read(name):
        lines = (shared / "data" / "conformance" / f"{name}.jsonl").read_bytes().splitlines()
        assert lines
        return [json.loads(line) for line in lines]

    return read


def explained(differences):
    return {case for cases in differences.values() for case in cases}


def test_robots(cases):
    differing = {
        case["id"]
        for case in cases("robots")
        if not case["google_specific"]
        and Robots(b64decode(case["robots_b64"]), case["user_agent"]).allows(case["url"]) != case["allowed"]
    }
    assert differing == explained(ROBOTS_DIFFERENCES)


def test_encodings(cases):
    differing = {
        case["id"]
        for case in cases("encoding")
        if encoding_of(b64decode(case["html_b64"])).lower() != case["encoding"].lower()
    }
    assert differing == explained(ENCODING_DIFFERENCES)


def requested_for(href):
    """A crawler requests only HTTP(S), and sends neither the fragment nor a password from a link."""
    if href is None or not href.startswith(("http://", "https://")):
        return None
    scheme, _, authority, rest = href.partition("#")[0].split("/", 3)
    return f"{scheme}//{authority.rpartition('@')[2]}/{rest}"


def test_urls(cases):
    differing = {c["id"] for c in cases("urls") if web_url(c["input"], c["base"]) != requested_for(c["href"])}
    assert differing == explained(URL_DIFFERENCES)


def test_sitemaps(cases):
    """Of an entry we keep the address and the date. Its translations are found by their links or their own entries."""
    for case in cases("sitemaps"):
        sitemap = parse_sitemap(case["body"].encode(), "http://www.example.com/sitemap.xml")
        entries = [(entry["loc"], entry.get("lastmod") or None) for entry in case["entries"]]
        assert sitemap == ((entries, []) if case["kind"] == "urlset" else ([], entries)), case["id"]


def test_sitemaps_as_they_are_served(cases, serve):
    async def walk(fetcher):
        return [entry.url async for entry in fetcher.sitemap_entries()], [f.url for f in fetcher.sitemap_failures]

    for case in cases("sitemaps_own"):
        path = case["url"].removeprefix("https://shop.test")
        served = Reply(b64decode(case["body_b64"]), content_type=case["content_type"])
        # The server is the proxy, so that the site can have its name with no port. It has no HTTPS.
        proxy = serve({"http://shop.test/robots.txt": f"Sitemap: {path}", f"http://shop.test{path}": served})
        found = with_fetcher("http://shop.test/", walk, public_network(), proxy=proxy.url())
        assert found == (case["pages"], case["sitemaps"]), case["id"]
