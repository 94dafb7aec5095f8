import gzip

import pytest

from gleanery.crawl import Reason
from gleanery.crawl.sitemaps import parse_sitemap
from tests.support.server import Reply, with_fetcher


def urlset(*urls):
    return "<urlset>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + "</urlset>"


def index(*urls):
    return "<sitemapindex>" + "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls) + "</sitemapindex>"


def walk(site, **settings):
    """The paths that the sitemaps list, and the reasons for the sitemaps that failed."""

    async def work(fetcher):
        paths = [entry.url.removeprefix(site.url("")) async for entry in fetcher.sitemap_entries()]
        return paths, [failure.reason for failure in fetcher.sitemap_failures]

    return with_fetcher(site.url(), work, **settings)


def test_sitemap_xml_is_tried_when_robots_txt_names_none(serve):
    assert walk(serve({"/sitemap.xml": urlset("/p/1", "https://other.test/p/2", "/a.pdf")})) == (["/p/1"], [])
    assert walk(serve()) == ([], [])


def test_a_bad_sitemap_is_reported_and_the_others_are_read(serve):
    site = serve({
        "/robots.txt": "Sitemap: /index.xml",
        "/index.xml": index("/index.xml", "/gone.xml", "/huge.gz", "/good.xml"),
        "/huge.gz": Reply(gzip.compress(b" " * 10**6)),
        "/good.xml": urlset("/p/1"),
    })  # fmt: skip
    assert walk(site, limits={"sitemap_bytes": 10**5}) == (["/p/1"], [Reason.NOT_FOUND, Reason.TOO_LARGE])


def test_an_endless_chain_of_indexes_ends(serve):
    site = serve({"*": lambda asked: index(f"{asked.path}x")})
    assert walk(site, limits={"sitemaps": 5}) == ([], [Reason.TOO_MANY_LINKS])
    assert len(site.paths) == 5


@pytest.mark.parametrize(
    ("body", "path", "modified"),
    [
        (urlset("/p?a=1&copy=2&amp;b=3").encode(), "/p?a=1&copy=2&b=3", None),
        (urlset("/café").encode("utf-16"), "/caf%C3%A9", None),
        (b"<s:urlset><s:url><s:loc>/p</s:loc><s:lastmod> 2024-03-07 </s:lastmod></s:url>", "/p", "2024-03-07"),
        (b"<feed><entry><link rel='edit' href='/e'/><link href='/p'/><updated>2024</updated></entry>", "/p", "2024"),
        (b"<urlset><!-- <url><loc>/old</loc></url> --><url><loc>/p</loc></url>", "/p", None),
        (b"<!DOCTYPE x [<!ENTITY e SYSTEM 'secret.txt'>]>" + urlset("/&e;").encode(), "/&e;", None),
    ],
)
def test_sitemaps_as_sites_write_them(body, path, modified):
    assert parse_sitemap(body, "https://shop.test/map").pages == [(f"https://shop.test{path}", modified)]
