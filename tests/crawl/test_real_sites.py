"""What real sites' addresses and answers do to crawlers, through a whole harvest."""

import gzip
import json
from datetime import date, timedelta

import pytest

from gleanery.api.harvest import harvest
from gleanery.project.settings import Settings
from tests.support.server import Reply, public_network, redirect

TEXT = "<p>" + "A lamp of oak and linen, made by hand in a small workshop. " * 5


def page(*links):
    return f"<title>Lamps</title>{TEXT}" + "".join(f'<a href="{link}">Lamp</a>' for link in links)


@pytest.fixture
def crawl(tmp_path):
    def run(url, schema=None, **settings):
        [site] = harvest(url, schema, project=tmp_path / "project", settings=Settings(delay=0, **settings)).sites
        assert (site.error, site.state) == (None, "finished")
        return site

    return run


def test_the_first_real_base_element_counts_wherever_it_stands(serve, crawl):
    head = f'<!-- <base href="/old/"> --><script>{"var x = 1;" * 500}</script><base href="/new/">'
    site = serve({"/a/b": head + page("p"), "/new/p": page()})
    assert crawl(site.url("/a/b"), sitemaps=False).pages == 2
    assert site.paths == ["/a/b", "/new/p"]


def test_addresses_are_fetched_as_written(serve, crawl):
    links = ["/p/9", "/p/9/", "/p/no%235", "/p?z=%7e&a=1&utm_source=x"]
    site = serve({"/": page(*links), "/p/9/": page("/p?a=1&z=~")} | dict.fromkeys(links[2:], page()))
    summary = crawl(site.url(), sitemaps=False)
    assert (summary.pages, summary.failed) == (4, {"not_found": 1})
    assert sorted(site.paths) == sorted(["/", *links])


def test_the_root_may_move_to_www_but_no_link_leads_off_the_site(serve, crawl, monkeypatch):
    network = public_network("shop.test", "www.shop.test", "other.test")
    monkeypatch.setattr("gleanery.crawl.fetcher.Network", lambda: network)
    other = serve({"*": page()})

    def root(asked):
        is_www = asked.headers["Host"].startswith("www.")
        return page("/p/1", "/out") if is_www else redirect(site.url("/", "www.shop.test"), 301)

    site = serve({"/": root, "/p/1": page(), "/out": redirect(other.url("/", "other.test"))})
    summary = crawl(site.url("/", "shop.test"))
    assert (summary.pages, summary.skipped, other.requests) == (2, {"off_site": 1}, [])


def test_a_growing_query_and_an_endless_calendar_do_not_hold_the_crawl(serve, crawl):
    def calendar(asked):
        month = date.fromisoformat(f"{asked.path[-7:]}-01")
        return f"<h1>{month:%B %Y}</h1>{TEXT}<a href=/calendar?month={month + timedelta(31):%Y-%m}>Next month</a>"

    site = serve({
        "/": page("/list?s=", "/calendar?month=2024-01", "/p/1"),
        "/list": lambda asked: page(f"{asked.path}&s="),
        "/calendar": calendar,
        "/p/1": page(),
    })  # fmt: skip
    crawl(site.url())
    assert "/p/1" in site.paths
    assert len(site.paths) < 500


def test_a_page_is_found_behind_awkward_sitemaps(serve, crawl):
    site = serve({"/": page(), "/p/1": page(), "/robots.txt": "Sitemap: /map.xml?part=1", "/empty.xml": ""})
    parts = "".join(f"<sitemap><loc>{site.url(path)}</loc></sitemap>" for path in ("/empty.xml", "/pages.xml.gz"))
    pages = f"<urlset><url><loc>{site.url('/p/1')}</loc></url></urlset>"
    site.routes["/map.xml?part=1"] = Reply(f"<sitemapindex>{parts}</sitemapindex>", content_type="text/html")
    site.routes["/pages.xml.gz"] = Reply(gzip.compress(gzip.compress(pages.encode())), content_type="application/gzip")
    assert crawl(site.url()).pages == 2
    assert "/p/1" in site.paths


def test_a_wildcard_in_robots_txt_reaches_into_the_query(serve, crawl):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /*sort=", "*": page("/list?sort=up", "/sort/")})
    assert crawl(site.url(), sitemaps=False).skipped == {"robots": 1}
    assert site.paths == ["/", "/sort/"]


def test_nothing_goes_to_the_host_until_retry_after_has_passed(serve, crawl):
    # The other requests are on their way before the 429 is sent, and their pages' links are known just after it.
    busy = Reply(status=429, headers={"Retry-After": 2})
    site = serve({"/": page("/busy", "/slow"), "/busy": [busy, page()], "/slow": Reply(page("/next"), wait=0.5)})
    site.routes["/next"] = page()
    assert crawl(site.url(), sitemaps=False).pages == 4
    refused, fetched = site.times("/busy")
    assert min(fetched, *site.times("/next")) - refused >= 2


def test_a_list_that_repeats_its_last_page_gives_all_its_records_and_ends(serve, crawl, tmp_path, gleanery):
    woods = ["Oak", "Ash", "Elm", "Pine", "Teak", "Birch", "Cedar", "Maple", "Beech", "Larch", "Alder", "Walnut"]
    prices = {f"{wood} lamp": 20 + 7 * number for number, wood in enumerate(woods)}

    def listing(asked):
        number = int(asked.path.partition("page=")[2] or 1)
        shown = list(prices.items())[4 * (min(number, 3) - 1) :][:4]
        cards = "".join(f"<li><h2>{title}</h2><p>Price: ${price}</p></li>" for title, price in shown)
        return f'<title>Lamps</title><h1>Our lamps</h1><ul>{cards}</ul><a href="?page={number + 1}">›</a>'

    site, schema = serve({"/": listing}), tmp_path / "lamp.yaml"
    schema.write_text("name: lamp\nper_page: many\nfields: {title: text, price: money}\n")
    crawl(site.url(), schema)
    lines = gleanery("export", "--project", tmp_path / "project", "--format", "jsonl").stdout.splitlines()
    records = [json.loads(line)["data"] for line in lines]
    assert sorted((record["title"], record["price"]["amount"]) for record in records) == sorted(prices.items())
    assert len(site.paths) < 15
