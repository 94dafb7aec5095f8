"""What makes a large harvest fast changes none of its results."""

import ctypes
import faulthandler

import pytest

from gleanery import reextract
from gleanery.explore.guide.guide import Guide
from gleanery.explore.guide.page_check import PageCheck
from gleanery.pipeline.fetch.batch import Batch
from gleanery.pipeline.process import extract
from gleanery.pipeline.runtime import reader_pool
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading
from gleanery.project.project import open_project
from gleanery.project.site import sites_of
from tests.support.shop import Shop, harvested, layout, prices_in, records_in, rows_of, true_prices

pytestmark = pytest.mark.large

SIZE = 420


class FragileReader(PageReader):
    def parts_of(self, errand):
        if errand.url.endswith("/lamp/400"):
            faulthandler.disable()
            ctypes.string_at(0)
        return super().parts_of(errand)


@pytest.fixture
def large_shop():
    with Shop(SIZE) as shop:
        shop.link(*(f"/lamp/{number}" for number in range(SIZE)))
        yield shop


@pytest.fixture
def on_two_cores(monkeypatch):
    """However small the job is. Gives the addresses of the pages that another process has read."""
    monkeypatch.setenv("GLEANERY_CORES", "2")
    monkeypatch.setattr(reader_pool, "_MIN_RATE", -1)
    monkeypatch.setattr(reader_pool, "_MIN_PAGES", 0)
    monkeypatch.setattr(reader_pool, "_BATCHES_FOR_A_PROCESS", SIZE)
    monkeypatch.setattr(extract, "_WORTH_MORE_CORES", 1)
    read, take = [], PageReading.take
    monkeypatch.setattr(
        PageReading, "take", lambda self, parts: (parts and read.append(self.page.url), take(self, parts))
    )
    return read


def stored(project):
    queries = (
        "SELECT key, title FROM gleanery_contents ORDER BY key",
        "SELECT url, kind, fingerprint FROM gleanery_pages ORDER BY key",
        "SELECT url, language, title, link_text, text FROM gleanery_documents ORDER BY key",
    )
    records = sorted((record.url, record.data, record.text) for record in records_in(project))
    with open_project(project) as opened:
        bodies = [page.body for site in sites_of(opened) for page in site.stored_pages()]
    return [records, bodies, *(rows_of(project, query) for query in queries)]


def test_two_cores_store_what_one_does(large_shop, schema, project, tmp_path, on_two_cores, monkeypatch):
    harvested(project, large_shop.url(), schema)
    assert len(on_two_cores) > SIZE / 2
    harvest_on_two = stored(project)
    reextract(project)
    monkeypatch.setenv("GLEANERY_CORES", "1")
    harvested(tmp_path / "one", large_shop.url(), schema)
    assert stored(tmp_path / "one") == harvest_on_two == stored(project)
    assert prices_in(project) == true_prices(SIZE)


def test_a_page_that_crashes_another_process_fails_alone(large_shop, schema, project, on_two_cores, monkeypatch):
    monkeypatch.setattr("gleanery.pipeline.process.extract.PageReader", FragileReader)
    site = harvested(project, large_shop.url(), schema)
    assert (site.records, site.failed) == (SIZE - 1, {"parser_crash": 1})


def test_routine_pages_are_not_looked_at_but_odd_ones_are(large_shop, schema, project, monkeypatch):
    looked_at, check = [], PageCheck.check
    monkeypatch.setattr(PageCheck, "check", lambda *given: looked_at.append(given[1].url) or check(*given))
    harvested(project, large_shop.url(), schema, learn_only=True)
    unseen = [f"/lamp/{number}" for number in range(SIZE) if f"/lamp/{number}" not in large_shop.sent]
    large_shop.pages[unseen[-1]] = layout("Not found", "<h1>Page not found</h1>")
    large_shop.pages[unseen[-2]] = layout("One moment", "<h1>Before you continue</h1>")
    site = harvested(project)
    assert (site.records, sum(site.failed.values())) == (SIZE - 2, 2)
    assert len([url for url in looked_at if "/lamp/" in url]) < SIZE / 2


def test_a_paused_run_goes_on_without_ranking_its_queue_again(large_shop, project, monkeypatch):
    harvested(project, large_shop.url(), max_pages=10)
    placed, place = [], Guide.place
    monkeypatch.setattr(Guide, "place", lambda *given: placed.append(given[1]) or place(*given))
    harvested(project, max_pages=3)
    assert len(set(placed)) < SIZE / 4
    large_shop.forget()
    harvested(project, settings={"exclude": ("/lamp/",)}, max_pages=3)
    assert len(set(placed)) >= SIZE
    assert not [path for path in large_shop.sent if path.startswith("/lamp/")]


def test_a_list_is_followed_page_by_page_without_a_commit_for_each(serve, project, monkeypatch):
    pages = {f"/{n}": layout(f"Part {n}", f"<p>Story {n} of 60.</p><a href=/{n + 1}>On</a>") for n in range(60)}
    site = serve(pages | {"/": layout("Stories", "<a href=/0>Start</a>")})
    commits, commit = [], Batch.commit
    monkeypatch.setattr(Batch, "commit", lambda self: (commits.append(len(self.settled)), commit(self)))
    harvested(project, site.url())
    assert {site.url(path) for path in pages} <= {url for (url,) in rows_of(project, "SELECT url FROM gleanery_pages")}
    assert sum(map(bool, commits)) < len(pages) / 4
