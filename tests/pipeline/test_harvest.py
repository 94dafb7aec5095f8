"""From a root URL to records."""

import asyncio
import json
import socket
import threading

import pytest

from gleanery.api.harvest import harvest
from gleanery.api.pages.suggest import sample_site
from gleanery.demo import films, served
from gleanery.errors import InputError
from gleanery.project.project import open_project
from gleanery.project.settings import Settings
from gleanery.project.site import sites_of
from gleanery.project.status import failed_urls, status
from gleanery.store.db.compression import decompressed
from tests.support.server import Reply, Server, redirect
from tests.support.shop import Shop, harvested, lamp, lamp_page, layout, prices_in, records_in, rows_of, true_prices

FILMS = """\
name: film
fields:
  title: text
  cast:
    many: true
    key: [url]
    table: actor
    fields:
      name: text
      url: {type: url, follow: true}
      born: {type: date, labels: [Geboren]}
"""


def test_a_root_and_a_schema_give_typed_records(shop, schema, project, database_url):
    stages = []
    site = harvested(project, shop.url(), schema, db=database_url, progress=lambda now: stages.append(now.stage))
    assert prices_in(project) == true_prices()
    assert (site.state, site.error, site.records, site.targets, site.pages) == ("finished", None, 24, 24, 29)
    assert [(field.name, field.fill_rate) for field in site.fields] == [("title", 1), ("price", 1), ("colour", 1)]
    assert site.skipped == {"off_site": 1}
    assert " ".join(dict.fromkeys(stages)) == "seeding surveying learning extracting crawling indexing finished"
    assert len(shop.paths) == len(set(shop.paths))


def test_main_text_is_indexed_for_each_target(shop, schema, project):
    harvested(project, shop.url(), schema)
    query = "SELECT text FROM gleanery_documents JOIN gleanery_pages USING (site_id, key) WHERE kind = 'target'"
    texts = [decompressed(text).decode() for (text,) in rows_of(project, query)]
    assert len(texts) == 24
    assert all("warm and even light" in text and "About us" not in text for text in texts)


def test_with_no_schema_the_pages_are_stored_as_they_came(shop, project):
    site = harvested(project, shop.url())
    assert (site.pages, site.records, site.recipe, site.error) == (29, 0, None, None)
    with open_project(project) as opened:
        stored = {page.facts.url: page.body.decode() for page in sites_of(opened)[0].stored_pages()}
    assert stored == {shop.url(path): page for path, page in shop.pages.items()}


def test_the_command_ends_with_a_summary(gleanery, shop, schema, project):
    schema.write_text(schema.read_text() + "  delivered: date\n")
    done = gleanery("harvest", shop.url(), "--schema", schema, "--project", project, "--delay", 0)
    assert (done.returncode, done.stdout) == (0, "")
    for expected in ("24 records from 24 of 29 pages", "100%", "lamp model", "Not found: delivered", "--examples"):
        assert expected in done.stderr
    shown = json.loads(gleanery("status", "--project", project, "--json").stdout)
    assert (shown["records"], shown["waiting"], shown["skipped"]) == (24, 0, {"off_site": 1})
    assert "Skipped: 1 off_site" in gleanery("status", "--project", project).stdout


def test_an_unreachable_host_is_named_and_not_remembered(gleanery, project):
    project.mkdir()
    (project / "gleanery.yaml").write_text("format: 1\nsettings: {retries: 0}\n")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        done = gleanery("harvest", url, "--schema", "product", "--project", project, "--delay", 0)
    assert done.returncode == 1
    assert "refused" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert url not in (project / "gleanery.yaml").read_text()


def test_a_root_that_robots_txt_forbids_is_not_asked_for(shop, schema, project):
    shop.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /", content_type="text/plain")
    assert "robots.txt" in harvested(project, shop.url(), schema).error
    assert shop.paths == []


def test_a_site_with_no_such_records_says_so(shop, project):
    site = harvested(project, shop.url(), "recipe")
    assert (site.state, site.records) == ("failed", 0)
    assert "no records" in site.error


def test_a_slow_site_and_a_failing_one_hold_up_no_other(schema, project):
    others_finished = threading.Event()

    def slowly(asked):
        return layout("Slow", "<p>Here at last.") if others_finished.wait(60) else Reply(status=404)

    with Server({"/": slowly}) as slow, Server() as dead, Shop() as shop:

        def watch(now):
            if now.stage == "finished" and now.site.endswith(str(shop.server_address[1])):
                others_finished.set()

        urls = [slow.url(), dead.url(), shop.url()]
        summary = harvest(urls, project=project, settings=Settings(delay=0), progress=watch)
    assert [(site.pages, site.state) for site in summary.sites] == [(1, "finished"), (0, "failed"), (29, "finished")]


def test_a_record_at_several_addresses_is_stored_once(shop, schema, project):
    shop.pages["/lamp/3000"] = shop.pages["/lamp/300"] = shop.pages["/lamp/3"]
    shop.routes["/lamp/4000"] = redirect("/lamp/4")
    shop.link("/lamp/3000", "/lamp/300", "/lamp/4000")
    harvested(project, shop.url(), schema)
    copies = {record.url: sorted(record.also_at) for record in records_in(project) if record.also_at}
    assert copies == {shop.url("/lamp/3"): [shop.url("/lamp/300"), shop.url("/lamp/3000")]}
    assert len(records_in(project)) == 24

    shop.pages["/lamp/3"] = lamp_page(lamp(50))
    harvested(project)
    copies = {record.url: record.also_at for record in records_in(project) if record.also_at}
    assert copies == {shop.url("/lamp/300"): [shop.url("/lamp/3000")]}
    assert prices_in(project) == true_prices() | {lamp(50)["title"]: lamp(50)["price"]}


def test_a_page_that_only_a_sitemap_lists_is_found(shop, schema, project, tmp_path):
    shop.pages["/lamp/24"] = lamp_page(lamp(24))
    shop.routes["/sitemap.xml"] = f"<urlset><url><loc>{shop.url('/lamp/24')}</loc></url></urlset>"
    assert harvested(project, shop.url(), schema).records == 25
    assert harvested(tmp_path / "other", shop.url(), schema, settings={"sitemaps": False}).records == 24


@pytest.mark.parametrize(
    ("settings", "pages", "reason"),
    [
        ({"exclude": ["/lamp/1"]}, 18, "excluded"),
        ({"include": ["/lamps/"]}, 4, "not_included"),
        ({"depth": 2}, 14, "too_deep"),
    ],
)
def test_the_options_bound_the_crawl(shop, project, settings, pages, reason):
    site = harvested(project, shop.url(), settings=settings)
    assert site.pages == len(set(shop.paths) - {"/sitemap.xml"}) == pages
    assert reason in site.skipped


def test_list_only_takes_one_list_and_nothing_else(shop, schema, project):
    shop.pages["/lamp/24"] = lamp_page(lamp(24))
    shop.pages["/lamp/0"] += "<a href=/lamp/24>A similar lamp</a>"
    site = harvested(project, shop.url("/lamps/page/1"), schema, settings={"list_only": True})
    assert site.list_only
    assert prices_in(project) == true_prices()
    assert not {"/about", "/lamp/24"} & set(shop.paths)


def test_another_host_is_crawled_only_if_allowed(shop, project):
    with Server({"/more": layout("More", "<p>A page on the other host.")}) as other:
        shop.link(other.url("/more"))
        harvested(project, shop.url())
        assert other.requests == []
        harvested(project, settings={"allow_hosts": [other.url("")]})
        assert "/more" in other.paths


def test_learn_only_stops_after_the_survey_and_the_next_harvest_goes_on(schema, project):
    with Shop(260) as shop:
        first = harvested(project, shop.url(), schema, learn_only=True)
        assert (first.state, first.recipe.is_file()) == ("unfinished", True)
        assert first.records < 260
        assert any("target" in line and "/lamp/" in line for line in first.page_groups)
        assert harvested(project).records == 260
        assert len(shop.paths) == len(set(shop.paths))


def test_max_pages_pauses_a_run_and_no_page_is_fetched_twice(shop, schema, project):
    site = harvested(project, shop.url(), schema, max_pages=12)
    assert (site.state, site.pages, len(shop.sent)) == ("unfinished", 12, 12)
    assert harvested(project).state == "finished"
    assert prices_in(project) == true_prices()
    assert len(shop.sent) == 29


def test_examples_settle_a_field_whose_name_says_nothing(shop, schema, project, tmp_path):
    schema.write_text(schema.read_text() + "  x1: integer\n")
    (examples := tmp_path / "examples.jsonl").write_text('{"url": "/lamp/2", "fields": {"x1": ["334"]}}\n')
    harvested(project, shop.url(), schema, settings={"examples": examples})
    assert sorted(record.data["x1"] for record in records_in(project)) == [lamp(n)["weight"] for n in range(24)]

    examples.write_text('{"page": "0001.html", "fields": {"x1": ["334"]}}\n')
    with pytest.raises(InputError, match=r'examples.jsonl:1: .* needs the "url"'):
        harvested(project)


def test_followed_pages_fill_the_shared_rows_and_cycles_end(schema, project, database_url):
    schema.write_text(FILMS)
    with served(films) as site:
        harvested(project, site.url, schema, db=database_url)
        actors = {actor["url"]: actor["born"] for film in records_in(project, "film") for actor in film.data["cast"]}
        assert len(records_in(project, "film")) == len(site.records)
        assert rows_of(project, "SELECT count(*) FROM actor") == [(len(actors),)]
        for url, born in actors.items():
            assert ".".join(reversed(born.split("-"))) in site.pages[url.removeprefix(site.url.rstrip("/"))]


def test_failed_urls_are_listed_and_can_be_retried(shop, schema, project):
    shop.routes["/lamp/5"] = Reply(status=500)
    site = harvested(project, shop.url(), schema)
    assert (site.records, site.failed) == (23, {"server_error": 1})
    assert [(url.url, url.reason) for url in failed_urls(project)] == [(shop.url("/lamp/5"), "server_error")]
    del shop.routes["/lamp/5"]
    shop.forget()
    harvested(project, retry_failed=True)
    assert shop.paths == ["/lamp/5"]
    assert [(site.records, site.failed) for site in status(project)] == [(24, {})]


def test_a_page_past_a_limit_is_refused_and_the_run_goes_on(shop, schema, project):
    shop.pages["/lamp/5"] += "<p>and more" * 1000
    site = harvested(project, shop.url(), schema, settings={"limits": {"body_bytes": 5000}})
    assert (site.records, site.failed) == (23, {"too_large": 1})


def test_a_list_that_a_script_builds_is_rendered_and_plain_pages_are_not(schema, project, chromium, tmp_path):
    with Shop(10) as shop:
        cards = json.dumps(shop.pages["/lamps/page/1"].partition("<main>")[2].partition("</main>")[0])
        shop.pages["/lamps/page/1"] = layout("All lamps", f"<div id=app></div><script>app.innerHTML = {cards}</script>")
        assert "no records" in harvested(tmp_path / "plain", shop.url(), schema, settings={"render": "never"}).error
        harvested(project, shop.url(), schema)
    assert prices_in(project) == true_prices(10)
    assert rows_of(project, "SELECT url FROM gleanery_pages WHERE rendered") == [(shop.url("/lamps/page/1"),)]


def test_it_works_where_an_event_loop_is_running(shop, project):
    async def notebook():
        return harvested(project, shop.url())

    assert asyncio.run(notebook()).pages == 29


def test_bytes_that_no_database_takes_stop_nothing(shop, schema, project, database_url):
    shop.pages["/lamp/5"] = shop.pages["/lamp/5"].replace("lamp model", "lamp\0&#0;&#xd800; model")
    shop.routes["/odd"] = Reply(raw=b"HTTP/1.1 404 Nicht \xfc\xff da\r\nContent-Length: 0\r\n\r\n")
    shop.routes["/odder"] = Reply(raw=b"\0\xff\xfe\r\n\r\n")
    shop.routes["/sitemap.xml"] = f"<urlset><url><loc>{shop.url('/lamp/1')}</loc><lastmod>20\0x&#xd800;</lastmod></url>"
    shop.link("/odd", "/odder", "/a\0b", "/" + "x" * 9000)
    site = harvested(project, shop.url(), schema, db=database_url)
    assert (site.records, sum(site.failed.values()), site.skipped["url_too_long"]) == (24, 3, 1)


def test_a_site_that_blocks_us_stops_and_is_taken_up_where_it_was(shop, schema, project):
    answer = shop.routes["*"]
    shop.routes["*"] = lambda asked: Reply(status=429) if len(shop.sent) >= 10 else answer(asked)
    assert "429" in harvested(project, shop.url(), schema).error
    shop.routes["*"] = answer
    site = harvested(project)
    assert (site.run, site.records, site.failed, len(shop.sent)) == (1, 24, {}, 29)


def test_a_part_that_always_refuses_does_not_keep_a_run_from_its_end(shop, project):
    shop.routes |= {f"/members/{number}": Reply(status=403) for number in range(450)}
    shop.link(*(path for path in shop.routes if path != "*"))
    site = harvested(project, shop.url())
    assert site.error
    for _ in range(4):
        site = harvested(project) if site.error else site
    assert (site.state, site.run, site.pages, site.failed) == ("finished", 1, 29, {"forbidden": 450})


def test_a_site_can_be_sampled_with_no_schema(shop):
    pages = sample_site(shop.url(), Settings(delay=0), max_pages=12)
    assert (len(pages), pages[0].url) == (12, shop.url())
    assert sum("/lamp/" in page.url for page in pages) >= 6
