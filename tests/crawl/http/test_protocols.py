"""Answers that browsers accept, and that a stricter or a looser client would get wrong."""

import base64
import gzip
import zlib

import brotli
import pytest
import zstandard

from gleanery.crawl import Reason
from gleanery.crawl.http.cookies import Cookies
from gleanery.crawl.http.host import seconds_to_wait
from gleanery.crawl.http.robots import Robots
from gleanery.page.archives.saved import read_pages
from tests.support.server import Reply, fetch, fetch_all

PAGE = b"<title>Lamp</title>" + b"<p>A brass lamp.</p>" * 20
CODED = [
    ("gzip", gzip.compress(PAGE) + b"\n<!-- served in 3 ms -->"),
    ("gzip", gzip.compress(PAGE[:50]) + gzip.compress(PAGE[50:]) + b"\0\0"),
    ("X-Gzip", gzip.compress(PAGE)),
    ("deflate", zlib.compress(PAGE) + b"\n"),
    ("deflate", zlib.compress(PAGE, wbits=-15)),
    ("br", brotli.compress(PAGE)),
    ("zstd", zstandard.compress(PAGE[:50]) + zstandard.compress(PAGE[50:])),
    ("deflate, br", brotli.compress(zlib.compress(PAGE))),
    ("none", PAGE),
]


def test_content_codings_are_undone(serve):
    site = serve({f"/{n}": Reply(body, headers={"Content-Encoding": name}) for n, (name, body) in enumerate(CODED)})
    pages = fetch_all(site.url(), [site.url(path) for path in site.routes])
    assert [page.body for page in pages] == [PAGE] * len(CODED)


@pytest.mark.parametrize(("coding", "body"), [*CODED, ("gzip", PAGE)], ids=range(len(CODED) + 1))
def test_content_codings_are_undone_in_a_warc_file(tmp_path, coding, body):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: {coding}\r\n\r\n".encode() + body
    head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://shop.test/\r\nContent-Length: {len(block)}"
    (tmp_path / "in.warc").write_bytes(f"{head}\r\n\r\n".encode() + block + b"\r\n\r\n")
    assert [page.body for page in read_pages([tmp_path / "in.warc"])] == [PAGE]


def test_the_status_counts_when_an_error_page_is_damaged(serve):
    missing = Reply("Not found", 404, {"Content-Encoding": "gzip"})
    assert fetch(serve({"/robots.txt": missing, "/": missing}).url()).reason is Reason.NOT_FOUND


def test_a_very_long_header_is_read(serve):
    assert fetch(serve({"/": Reply(PAGE, headers={"Link": "</a.css>; rel=preload, " * 10_000})}).url()).body == PAGE


@pytest.mark.parametrize("cookie", ['id="a b\\073c"', "id=a b,c==", 'user[id]={"a":1}', "name=Käthe", "id="])
@pytest.mark.parametrize("url", ["http://localhost:8000/", "https://shop.test/", "http://127.0.0.1/"])
def test_a_cookie_goes_back_as_it_came(url, cookie):
    cookies = Cookies()
    cookies.receive(url, [f"{cookie}; Path=/; Version=1"])
    assert cookies.header_for(f"{url}p/1") == cookie


def test_a_cookie_goes_only_where_it_belongs():
    cookies = Cookies()
    lines = ["own=1", "all=2; Domain=shop.test", "safe=3; Secure", "own=4; Path=/p", "other=5; Domain=other.test"]
    cookies.receive("https://shop.test/", [*lines, "old=6; Max-Age=0"])
    assert sorted(cookies.header_for("http://shop.test/p/1").split("; ")) == ["all=2", "own=1", "own=4"]
    assert cookies.header_for("https://img.shop.test/") == "all=2"
    assert cookies.header_for("https://other.test/") == cookies.header_for("https://myshop.test/") == ""


def test_large_cookies_are_all_sent_and_endless_ones_are_not():
    cookies = Cookies()
    for number in range(200):
        cookies.receive("https://shop.test/", [f"part{number}={'x' * 100}", "session=1"])
    names = {pair.partition("=")[0] for pair in cookies.header_for("https://shop.test/").split("; ")}
    assert names == {"session", *(f"part{number}" for number in range(21, 200))}


@pytest.mark.parametrize(("login", "secret"), [("ann:${SECRET}", "a/b#c%41@:?"), ("${SECRET}", "ann:a/b#c%41@:?")])
def test_a_proxy_password_may_hold_any_character(serve, monkeypatch, login, secret):
    monkeypatch.setenv("SECRET", secret)
    site, proxy = serve(), serve({"*": Reply(PAGE)})
    fetch(site.url(), proxy=proxy.url("").replace("//", f"//{login}@"))
    assert base64.b64decode(proxy.requests[-1].headers["Proxy-Authorization"][6:]) == b"ann:a/b#c%41@:?"


def test_an_allowed_index_page_does_not_allow_its_folder():
    robots = Robots(b"User-agent Gleanery\nDisallow: /d/\nAllow: /d/index.html\nDisallow: /d/index.html?", "Gleanery/1")
    paths = ["/d/", "/d/index.html", "/d/index.html?a", "/d/index.htm", "/e"]
    assert [path for path in paths if robots.allows(f"http://shop.test{path}")] == ["/d/index.html", "/e"]


@pytest.mark.parametrize("date", ["Tuesday, 05-Mar-24 10:00:30 GMT", "Tue Mar  5 10:00:30 2024"])
def test_retry_after_is_read_in_the_older_date_forms(date):
    assert seconds_to_wait(date, "Tue, 05 Mar 2024 10:00:00 GMT") == 30


@pytest.mark.parametrize("status", [301, 403, 500, 502])
def test_retry_after_is_obeyed_with_any_status(serve, status):
    site = serve({"/": [Reply("", status, {"Retry-After": "0.2", "Location": "/"}), Reply(PAGE)]})
    assert fetch(site.url()).body == PAGE
    first, second = site.times("/")
    assert second - first >= 0.19
