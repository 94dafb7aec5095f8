"""Nothing is lost, however a harvest ends."""

import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from random import Random

import pytest
from sqlalchemy import Engine, event

from gleanery.page import page as page_module
from gleanery.pipeline.fetch import batch
from gleanery.project.status import status
from gleanery.store.db.errors import StoreError
from tests.support.databases import new_postgres_database
from tests.support.forks import in_child
from tests.support.shop import Shop, harvested, prices_in, records_in, rows_of, true_prices

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix signals and limits")

STAGES = ("seeding", "surveying", "learning", "extracting", "crawling", "indexing", "finished")
KILLS = (3, 6, 2, 1, 7, 1)


class Clock:
    """Time in SQL statements since the stage began, so that a seed gives the same moments on any machine."""

    def __init__(self, alarm=None):
        self.stage, self.statements, self.alarm = 0, Counter(), alarm

    def hear(self, progress):
        self.stage = max(self.stage, STAGES.index(progress.stage))

    def tick(self, *_):
        self.statements[self.stage] += 1
        if self.alarm and (self.stage, self.statements[self.stage]) >= self.alarm:
            os.kill(os.getpid(), signal.SIGKILL)


def timed_harvest(project, url, schema, alarm=None):
    clock = Clock(alarm)
    event.listen(Engine, "after_cursor_execute", tick := clock.tick)
    harvested(project, url, schema, progress=clock.hear)
    event.remove(Engine, "after_cursor_execute", tick)
    return clock.statements


def harvest_with_fragile_parser(project, url, schema):
    parse = page_module.parse_html

    def fragile(markup):
        if "poison" in markup:
            os.kill(os.getpid(), signal.SIGSEGV)
        return parse(markup)

    page_module.parse_html = fragile
    harvested(project, url, schema)


def harvest_on_small_disk(project, url, schema):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    room = 2_000_000  # a database with no rows has about 1 MB
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    with pytest.raises(StoreError, match="full"):
        harvested(project, url, schema)


def content_of(project):
    """All but times, and the order in which things came."""
    queries = (
        "SELECT url, kind, content_hash, etag, extracted_with, fingerprint, same_as FROM gleanery_pages ORDER BY key",
        "SELECT key, title, body FROM gleanery_contents ORDER BY key",
        "SELECT url, run, state, reason, page_key FROM gleanery_urls ORDER BY key",
        "SELECT version, text FROM gleanery_recipes ORDER BY version",
        "SELECT name, count FROM gleanery_counters WHERE name <> 'requests' ORDER BY name",
    )
    records = sorted((record.url, sorted(record.also_at), record.data, record.text) for record in records_in(project))
    return [records, *(rows_of(project, query) for query in queries)]


@pytest.mark.large
def test_twenty_kills_end_in_the_same_database_as_none(schema, project, tmp_path):
    with Shop(500) as shop:
        shop.pages["/lamp/3000"] = shop.pages["/lamp/3"]
        shop.link("/lamp/3000", "/dead")
        lengths = timed_harvest(tmp_path / "unbroken", shop.url(), schema)
        # A stage goes on from its last commit, so its kills share its length between them.
        random = Random(6)
        moments = [(stage, random.randint(1, lengths[stage] // n)) for stage, n in enumerate(KILLS) for _ in range(n)]
        for moment in sorted(moments):
            assert in_child(timed_harvest, project, shop.url(), schema, moment) == -signal.SIGKILL
        assert (len(moments), status(project)[0].run, status(project)[0].state) == (20, 1, "unfinished")
        harvested(project)
    assert prices_in(project) == true_prices(500)
    assert content_of(project) == content_of(tmp_path / "unbroken")


def test_ctrl_c_stops_cleanly_and_only_pages_in_flight_are_fetched_twice(schema, project):
    reached, interrupted = threading.Event(), threading.Event()
    with Shop(100) as shop:
        answer = shop.routes["*"]

        def stalling(asked):
            if len(shop.sent) >= 40:
                reached.set()
                interrupted.wait(60)
            return answer(asked)

        shop.routes["*"] = stalling
        command = [sys.executable, "-m", "gleanery", "harvest", shop.url(), "--schema", schema, "--project", project]
        with subprocess.Popen([*command, "--delay", "0"], stderr=subprocess.PIPE, text=True) as process:
            assert reached.wait(60)
            assert status(project)[0].state == "running"
            process.send_signal(signal.SIGINT)
            said = process.communicate()[1]
        interrupted.set()
        assert (process.returncode, said.splitlines()[-1][:8]) == (130, "Stopped.")
        assert "Traceback" not in said
        assert harvested(project).records == 100
    assert sum(times - 1 for times in Counter(shop.paths).values()) <= 4


def test_a_page_that_crashes_the_parser_does_not_stop_the_run_for_good(shop, schema, project):
    shop.pages["/lamp/5"] += "poison"
    endings = []
    while 0 not in endings and len(endings) < 3:
        endings.append(in_child(harvest_with_fragile_parser, project, shop.url(), schema))
    assert (endings[0], endings[-1]) == (-signal.SIGSEGV, 0)
    assert [(site.records, site.failed) for site in status(project)] == [(23, {"parser_crash": 1})]
    assert harvested(project, retry_failed=True).records == 24


def test_after_a_lost_connection_no_page_is_without_its_record(schema, project, postgres_server, monkeypatch):
    save_run = batch.save_run

    def cut_off(connection, run):
        if connection.exec_driver_sql("SELECT count(*) FROM lamp").scalar() > 200:
            monkeypatch.undo()
            connection.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
        save_run(connection, run)

    monkeypatch.setattr(batch, "save_run", cut_off)
    with Shop(260) as shop:
        with pytest.raises(StoreError, match="connection to the database was lost"):
            harvested(project, shop.url(), schema, db=new_postgres_database(postgres_server))
        assert status(project)[0].records == status(project)[0].targets < 260
        harvested(project)
    assert prices_in(project) == true_prices(260)


def test_a_page_that_cannot_be_read_fails_alone(shop, schema, project, monkeypatch):
    parse = page_module.parse_html
    monkeypatch.setattr(page_module, "parse_html", lambda markup: int("odd") if "poison" in markup else parse(markup))
    shop.pages["/lamp/5"] += "poison"
    site = harvested(project, shop.url(), schema)
    assert (site.records, site.failed) == (23, {"unreadable": 1})


def test_after_a_full_disk_the_next_run_goes_on(schema, project):
    with Shop(100) as shop:
        assert in_child(harvest_on_small_disk, project, shop.url(), schema) == 0
        assert 0 < status(project)[0].pages < 100
        harvested(project)
    assert prices_in(project) == true_prices(100)
