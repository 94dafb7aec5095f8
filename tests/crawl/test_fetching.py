import gzip
import zlib

import brotli
import pytest
import zstandard

from gleanery.crawl import Fetched, Reason, SiteStopped, Unchanged, start_url
from gleanery.errors import InputError
from tests.support import server
from tests.support.server import Reply, Server, fetch, fetch_all, public_network, redirect, with_fetcher

LAMP = b"<h1>Lamp</h1>"
COMPRESSORS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstandard.compress}


@pytest.mark.parametrize("name", COMPRESSORS)
def test_compression_is_offered_and_undone(serve, name):
    site = serve({"/": Reply(COMPRESSORS[name](LAMP), headers={"Content-Encoding": name})})
    assert fetch(site.url()).body == LAMP
    assert name in site.requests[-1].headers["Accept-Encoding"]


def test_gzip_that_no_header_mentions_is_undone(serve):
    assert fetch(serve({"/": Reply(gzip.compress(LAMP))}).url()).body == LAMP


@pytest.mark.parametrize("name", [*COMPRESSORS, None])
def test_the_size_limit_counts_bytes_after_decompression(serve, name):
    bomb = COMPRESSORS[name or "gzip"](b" " * 3_000_000)
    site = serve({"/bomb": Reply(bomb, headers={"Content-Encoding": name}), "/": LAMP})
    refused, following = fetch_all(site.url(), [site.url("/bomb"), site.url()], limits={"body_bytes": 100_000})
    assert (refused.reason, following.body) == (Reason.TOO_LARGE, LAMP)
    assert "100,000 bytes" in refused.message


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=404), Reason.NOT_FOUND),
        (Reply(status=410), Reason.GONE),
        (Reply(status=400), Reason.CLIENT_ERROR),
        (Reply(status=401), Reason.UNAUTHORIZED),
        (Reply(status=403), Reason.FORBIDDEN),
        (Reply(status=429), Reason.RATE_LIMITED),
        (Reply(status=500), Reason.SERVER_ERROR),
        (Reply(status=999), Reason.SERVER_ERROR),
        (Reply(status=302), Reason.BAD_RESPONSE),
        (Reply(status=304), Reason.BAD_RESPONSE),
        (Reply("not gzip", headers={"Content-Encoding": "gzip"}), Reason.BAD_RESPONSE),
        (server.CUT_SHORT, Reason.BAD_RESPONSE),
        (server.BROKEN_CHUNK, Reason.BAD_RESPONSE),
        (server.NOT_HTTP, Reason.BAD_RESPONSE),
        (server.DROPPED, Reason.CONNECTION),
        (server.ENDLESS, Reason.TOO_LARGE),
        (Reply("x" * 600_000), Reason.TOO_LARGE),
        (Reply("<td>1</td>" * 30_001), Reason.TOO_LARGE),
        (Reply("<span>" * 20_000 + "</p>" * 20_000), Reason.TOO_DEEP),
        (Reply("".join(f"<a href=/{n}>{n}</a>" for n in range(101))), Reason.TOO_MANY_LINKS),
        (Reply("{", content_type="application/json"), Reason.NOT_HTML),
        (Reply(b"%PDF-1.7"), Reason.NOT_HTML),
        (redirect("/odd"), Reason.TOO_MANY_REDIRECTS),
        (redirect("file:///etc/hostname"), Reason.OFF_SITE),
        (redirect("/" + "x" * 5000), Reason.URL_TOO_LONG),
    ],
)
def test_each_misbehaviour_has_a_reason_and_the_next_page_is_fetched(serve, reply, reason):
    site = serve({"/odd": reply, "/": LAMP})
    limits = {"body_bytes": 500_000, "links": 100, "elements": 30_000}
    failure, following = fetch_all(site.url(), [site.url("/odd"), site.url()], limits=limits)
    assert (failure.url, failure.reason, following.body) == (site.url("/odd"), reason, LAMP)


@pytest.mark.parametrize("reply", [server.TRICKLE, Reply(wait=60)])
def test_an_answer_that_never_ends_times_out(serve, reply):
    assert fetch(serve({"/": reply}).url(), retries=0, limits={"response_seconds": 0.5}).reason == Reason.TIMEOUT


def test_a_long_table_with_sloppy_tags_is_not_deep(serve):
    site = serve({"/": "<table>" + "<tr><td><font>x<br>" * 12_000})
    assert isinstance(fetch(site.url()), Fetched)


@pytest.mark.parametrize("content_type", [None, "text/plain", "application/xhtml+xml", "TEXT/HTML;charset=x"])
def test_html_is_known_under_other_types(serve, content_type):
    assert fetch(serve({"/": Reply(LAMP, content_type=content_type)}).url()).body == LAMP


def test_long_and_foreign_headers_do_no_harm(serve):
    headers = {"Content-Security-Policy": "x" * 30_000, "ETag": '"caf\xe9"'}
    fetched = fetch(serve({"/": Reply(LAMP, headers=headers)}).url())
    assert (fetched.body, fetched.etag) == (LAMP, None)


@pytest.mark.parametrize("trouble", [Reply(status=500), Reply(status=503), server.DROPPED, server.CUT_SHORT])
def test_passing_trouble_is_retried(serve, trouble):
    assert fetch(serve({"/": [trouble, trouble, LAMP]}).url()).body == LAMP


@pytest.mark.parametrize(("status", "requests"), [(500, 3), (404, 1), (403, 1)])
def test_retries_are_limited_to_where_they_can_help(serve, status, requests):
    site = serve({"/": Reply(status=status)})
    assert fetch(site.url(), retries=2).status == status
    assert len(site.paths) == requests


@pytest.mark.parametrize(
    ("header", "condition", "value"),
    [("ETag", "If-None-Match", 'W/"7"'), ("Last-Modified", "If-Modified-Since", "Tue, 05 Mar 2024 10:00:00 GMT")],
)
def test_an_unchanged_page_is_not_sent_again(serve, header, condition, value):
    def page(asked):
        return Reply(status=304) if asked.headers[condition] == value else Reply(LAMP, headers={header: value})

    async def twice(fetcher):
        first = await fetcher.fetch(site.url())
        return first.body, await fetcher.fetch(first.url, first.etag, first.last_modified)

    site = serve({"/": page})
    assert with_fetcher(site.url(), twice) == (LAMP, Unchanged(site.url()))


def test_one_pages_etag_is_not_shown_to_the_page_that_it_redirects_to(serve):
    site = serve({"/": redirect("/new"), "/new": LAMP})
    with_fetcher(site.url(), lambda fetcher: fetcher.fetch(site.url(), etag='"7"'))
    assert [asked.headers["If-None-Match"] for asked in site.requests[1:]] == ['"7"', None]


@pytest.mark.parametrize(
    "moved",
    [
        *(redirect("../new#top", status) for status in (301, 302, 303, 307, 308)),
        Reply("<meta http-equiv=Refresh content=\"0; URL='/new'\">"),
        Reply('<META HTTP-EQUIV="REFRESH" CONTENT="3,/new">'),
        Reply("<p>Moved", headers={"Refresh": "0;url=/new"}),
    ],
)
def test_redirects_are_followed(serve, moved):
    site = serve({"/old/page": moved, "/new": LAMP})
    fetched = fetch(site.url("/old/page"))
    assert (fetched.url, fetched.body) == (site.url("/new"), LAMP)


@pytest.mark.parametrize(
    "head",
    [
        "<meta http-equiv=refresh content=5>",
        "<meta http-equiv=refresh content='5; url=/'>",
        "<meta http-equiv=refresh content='900; url=/timed-out'>",
        "<noscript><meta http-equiv=refresh content='0; url=/no-script'></noscript>",
    ],
)
def test_a_refresh_that_is_no_redirect_is_ignored(serve, head):
    site = serve({"/": f"{head}<h1>Lamp</h1>"})
    assert (fetch(site.url()).url, site.paths) == (site.url(), ["/"])


@pytest.mark.parametrize(("encoding", "path"), [("utf-8", "/caf%C3%A9"), ("latin-1", "/caf%E9")])
def test_a_redirect_keeps_the_bytes_of_its_address(serve, encoding, path):
    site = serve({"/": redirect("/café".encode(encoding).decode("latin-1")), path: LAMP})
    assert fetch(site.url()).url == site.url(path)


def test_a_redirect_to_itself_that_sets_a_cookie_is_no_loop(serve):
    site = serve({"/": lambda asked: LAMP if asked.headers["Cookie"] else redirect("/", **{"Set-Cookie": "seen=1"})})
    assert fetch(site.url()).body == LAMP


def test_only_a_start_address_may_bring_in_a_subdomain(serve):
    site = serve({"/home": LAMP})
    site.routes["/"] = redirect(site.url("/home", "en.shop.test"))
    site.routes["/out"] = redirect(site.url("/home", "mail.shop.test"))
    urls = [site.url("/", "shop.test"), site.url("/home", "en.shop.test"), site.url("/out", "shop.test")]
    root, page, out = fetch_all(urls[0], urls, public_network("shop.test", "en.shop.test", "mail.shop.test"))
    assert (root.body, page.body, out.reason) == (LAMP, LAMP, Reason.OFF_SITE)


def test_a_start_address_that_leads_to_another_site_says_where(serve):
    other = serve({"/": LAMP})
    failure = fetch(serve({"/": redirect(other.url())}).url())
    assert other.url() in failure.message
    assert other.requests == []


def test_allow_hosts_widens_the_scope(serve):
    other = serve({"/": LAMP})
    assert fetch(serve({"/": redirect(other.url())}).url(), allow_hosts=[other.url()]).body == LAMP


def test_links_are_sorted_into_followed_and_refused(serve):
    refused = {
        "/ad": Reason.NOFOLLOW,
        "/plan.PDF": Reason.NOT_HTML,
        "/" + "x" * 5000: Reason.URL_TOO_LONG,
        "//other.test/": Reason.OFF_SITE,
    }
    followed = ["/p/1", "/wiki/File:Map.png", "/view?file=map.png", "/tags/css"]
    site = serve(
        {"/": "".join(f"<a href='{to}' rel={'nofollow' * (to == '/ad')}></a>" for to in [*refused, *followed])}
    )

    async def work(fetcher):
        return fetcher.links(await fetcher.fetch(site.url()))

    links, others = with_fetcher(site.url(), work)
    assert [link.url for link in links] == [site.url(path) for path in followed]
    assert [reason for _, reason in others] == list(refused.values())


def test_an_unreachable_host_stops_the_site_with_the_cause():
    with Server() as closed:
        url = closed.url()
    with pytest.raises(SiteStopped, match="connection refused"):
        fetch(url)
    with pytest.raises(SiteStopped, match=r"the name shop\.test is not known"):
        fetch("http://shop.test/", public_network())


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Shop.test/sale#top ", "https://shop.test/sale"),
        ("localhost:8000", "http://localhost:8000/"),
        ("http://bücher.test", "http://xn--bcher-kva.test/"),
        ("https://shop.test/@lamps:new", "https://shop.test/@lamps:new"),
    ],
)
def test_a_typed_address_is_completed(typed, url):
    assert start_url(typed) == url


@pytest.mark.parametrize("typed", ["", "pages/", "ftp://shop.test/", "http://", "https://ann:hunter2@shop.test/"])
def test_a_wrong_address_is_an_input_error(typed):
    with pytest.raises(InputError) as raised:
        start_url(typed)
    assert "hunter2" not in str(raised.value)
