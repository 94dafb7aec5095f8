"""127.0.0.1 plays the internet and 127.0.0.2 the private network. Both are servers that the test starts."""

import pytest

from gleanery.crawl import Reason
from gleanery.crawl.http.guard import Guard, is_private
from gleanery.crawl.loop import run
from gleanery.crawl.results import FetchError
from tests.support.server import PRIVATE, fetch, fetch_all, public_network, redirect, with_fetcher

PAGE = "<h1>Lamp</h1>"


@pytest.fixture
def inside(serve):
    try:
        return serve({"*": PAGE}, address=PRIVATE)
    except OSError:
        pytest.skip("this system has only one loopback address")


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fec0::1", "fd00::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_private_ranges_are_known_in_every_spelling(address):
    assert is_private(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])
def test_public_ranges_are_not(address):
    assert not is_private(address)


def test_a_www_twin_or_a_subdomain_cannot_be_private(serve, inside):
    site = serve({"/": redirect(inside.url(host="admin.shop.test"))})
    network = public_network("shop.test", private_names=["admin.shop.test", "www.shop.test"])
    urls = [site.url(host="shop.test"), site.url(host="www.shop.test")]
    assert [failure.reason for failure in fetch_all(urls[0], urls, network)] == [Reason.PRIVATE_ADDRESS] * 2
    assert inside.requests == []


@pytest.mark.parametrize("host", ["intranet.test", "127.0.0.2", "2130706434", "0x7f.0.0.2", "127.2"])
def test_no_redirect_or_sitemap_leads_inside(serve, inside, host):
    target = inside.url("/secret", host)
    site = serve({
        "/robots.txt": redirect(target),
        "/sitemap.xml": f"<sitemapindex><sitemap><loc>{target}</loc></sitemap></sitemapindex>",
        "/redirect": redirect(target),
        "/refresh": f"<meta http-equiv=refresh content='0;url={target}'>",
    })  # fmt: skip

    async def work(fetcher):
        failures = [await fetcher.fetch(site.url(path, "shop.test")) for path in ("/redirect", "/refresh")]
        assert [entry async for entry in fetcher.sitemap_entries()] == []
        return [failure.reason for failure in failures + fetcher.sitemap_failures]

    network = public_network("shop.test", private_names=["intranet.test"])
    assert with_fetcher(site.url(host="shop.test"), work, network) == [Reason.OFF_SITE] * 3
    assert inside.requests == []


def test_a_public_name_cannot_turn_private():
    network = public_network("shop.test")

    async def resolve_twice():
        guard = Guard(["shop.test"], [], network)
        await guard.resolve("shop.test")
        network.resolver.addresses["shop.test"] = PRIVATE
        await guard.resolve("shop.test")

    with pytest.raises(FetchError, match="private address"):
        run(resolve_twice())


def test_a_private_site_that_the_user_names_is_crawled(inside):
    network = public_network(private_names=["intranet.test"])
    assert fetch(inside.url(host="intranet.test"), network).status == 200


def test_a_proxy_may_be_private_but_is_not_asked_for_a_private_host(inside):
    inside.routes["http://shop.test/robots.txt"] = redirect("http://intranet.test/")
    network = public_network("shop.test", private_names=["proxy.test", "intranet.test"])
    assert fetch("http://shop.test/", network, proxy=inside.url("", "proxy.test")).status == 200
    assert inside.paths == ["http://shop.test/robots.txt", "http://shop.test/"]
