"""Three workers and fifty sites. On the way the database crashes and a worker is killed."""

import json
import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack

import pytest

from gleanery import search_pages, status
from gleanery.api.changes import changes
from gleanery.cluster import follow, submit
from tests.cluster.fleet import ALONE, BY_WORKER, Fleet, TimedShop, until
from tests.support.databases import Postgres, new_postgres_database, skip_without_postgres
from tests.support.server import Reply
from tests.support.shop import SCHEMA, records_in, rows_of

DELAY, CRAWL_DELAY, RETRY_AFTER = 0.15, 0.4, 3
SCHEMAS = {
    "lamp": SCHEMA + "duplicates: {match: {title: same, price: same}}\n",
    "model": SCHEMA.replace("name: lamp", "name: model\nkey: [title]"),  # every site writes to the same rows
}


@pytest.fixture
def shops():
    with ExitStack() as stack:
        made = [stack.enter_context(TimedShop(8 + number % 7)) for number in range(50)]
        for shop in made[::10]:
            shop.routes["/robots.txt"] = f"User-agent: *\nCrawl-delay: {CRAWL_DELAY}"
        for shop in made[-5:]:
            shop.routes["/lamp/3"] = lambda asked, shop=shop: refuse_a_worker_once(shop, asked)
        yield made


def refuse_a_worker_once(shop, asked):
    if asked.headers["X-Worker"] and [path for *_, path in shop.arrivals].count(asked.path) == 1:
        return Reply(status=429, headers={"Retry-After": RETRY_AFTER})
    return shop.pages[asked.path]


def write_project(folder, shops, **settings):
    folder.mkdir()
    for name, text in SCHEMAS.items():
        (folder / f"{name}.yaml").write_text(text)
    kinds = ["schema: lamp.yaml", "schema: model.yaml", "schema: lamp.yaml", "sitemaps: true"]
    care = [""] * 45 + [", concurrency: 1"] * 5  # or a request may be on its way when the refusal comes
    sites = [f"  shop{n}: {{url: '{shop.url()}', {kinds[n % 4]}{care[n]}}}\n" for n, shop in enumerate(shops)]
    (folder / "gleanery.yaml").write_text(f"format: 1\nsettings: {json.dumps(settings)}\nsites:\n{''.join(sites)}")
    return folder


def outcome(project):
    groups = defaultdict(set)
    for record in records_in(project):
        groups[record.group].add(record.url)
    return {
        **{
            name: {each.url: (each.site, each.data, each.text, each.also_at) for each in records_in(project, name)}
            for name in SCHEMAS
        },
        "groups": sorted(map(sorted, groups.values())),
        "pages": sorted(rows_of(project, "SELECT url, kind, content_hash FROM gleanery_pages")),
        "hits": sorted(hit.url for hit in search_pages("warm light", project=project, limit=10_000)),
        "new lamps": sorted(each.url for each in changes(project) if int(each.site.removeprefix("shop")) % 2 == 0),
    }


@pytest.mark.large
def test_a_cluster_ends_as_one_process_does_and_asks_no_host_too_fast(shops, tmp_path):
    skip_without_postgres()
    alone = write_project(tmp_path / "alone", shops, delay=0, user_agent=ALONE)
    together = write_project(tmp_path / "together", shops, delay=DELAY, headers=BY_WORKER)
    with Postgres() as server, Fleet(new_postgres_database(server.url), tmp_path) as fleet:
        submit(project=together, db=fleet.db)
        hidden = together.rename(tmp_path / "out of the workers' reach")
        victim, *_ = [fleet.start_command("--jobs", 6, "--job-seconds", 1) for _ in range(3)]

        until(lambda: len({worker for shop in shops for worker in shop.served}) == 3)
        until(lambda: sum(len(shop.arrivals) for shop in shops) > 150)
        former = until(lambda: fleet.status_of(victim)).name
        server.stop()
        until(lambda: fleet.log.count("Waiting for it") == 3)
        server.start()

        until(lambda: (back := fleet.status_of(victim)) and back.name != former and len(back.sites) > 2)
        os.kill(victim.pid, signal.SIGKILL)
        command = [sys.executable, "-m", "gleanery", "harvest", "--project", alone]
        subprocess.run(command, check=True, capture_output=True, timeout=600)
        until(lambda: all(site.state not in ("queued", "running") for site in status(hidden)), seconds=600)
        summary = follow(hidden)

        assert [(site.state, site.run, site.failed) for site in summary.sites] == [("finished", 1, {})] * 50
        assert "has fallen silent" in fleet.log
        assert "Traceback" not in fleet.log and "deadlock" not in server.log
        expected = outcome(alone)
        assert len(expected["lamp"]) == sum(8 + number % 7 for number in range(0, 50, 2))
        assert len(expected["model"]) == 14
        assert outcome(hidden) == expected

    assert sum(len(shop.served) > 1 for shop in shops) >= 3
    assert min(shop.least_gap for shop in shops) > DELAY - 0.002
    assert min(shop.least_gap for shop in shops[::10]) > CRAWL_DELAY - 0.002
    assert min(shop.silence_after("/lamp/3") for shop in shops[-5:]) > RETRY_AFTER - 0.002
