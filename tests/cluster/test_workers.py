"""Real workers, with shorter waits than the command's."""

import json
import os
import signal

import pytest

from gleanery import Settings, status
from gleanery.api.edits.recipes import accept
from gleanery.cluster import follow, stop, submit
from tests.cluster.fleet import BY_WORKER, TimedShop, until
from tests.support.server import Reply, Server
from tests.support.shop import SCHEMA, harvested, lamp, lamp_page, prices_in, records_in, rows_of, true_prices

FRAGILE_PARSER = """
import ctypes, sys, time
if "gleanery.processes" in sys.orig_argv[-1]:
    from gleanery.page import page
    parse = page.parse_html
    page.parse_html = lambda markup: {fault} if "poison" in markup else parse(markup)
"""


def events(hook):
    return [json.loads(asked.body)["event"] for asked in hook.requests]


def paced(delay, **others):
    return Settings(delay=delay, headers=BY_WORKER, **others)


def test_a_project_lives_on_a_cluster(gleanery, fleet, shop, schema, project, tmp_path):
    worker = fleet.start()
    (sites := tmp_path / "sites.txt").write_text(f"{shop.url()}\nnot an address\n")
    options = ("--schema", schema, "--db", fleet.db, "--delay", 0, "--project", project)
    done = gleanery("harvest", "--cluster", "--sites", sites, *options)
    assert (done.returncode, "24 records from 24" in done.stderr, "not an address" in done.stderr) == (0, True, True)
    assert prices_in(project) == true_prices()
    assert "Cluster: 1 worker" in gleanery("status", "--project", project).stdout
    assert f":{worker.pid}:" in json.loads(gleanery("status", "--workers", "--json", "--db", fleet.db).stdout)["name"]

    [recipe] = (project / "recipes").glob("*.yaml")
    recipe.write_text(f"# Checked.\n{recipe.read_text()}")
    schema.write_text(f"{SCHEMA}  weight: integer\n")
    submit(project=project)
    assert follow(project).sites[0].run == 2
    assert ("# Checked." in recipe.read_text(), "weight" in recipe.read_text()) == (True, True)
    assert {record.data["weight"] for record in records_in(project)} == {lamp(n)["weight"] for n in range(24)}

    with Server({"/hook": [Reply(status=500), "thanks"]}) as hook, (project / "gleanery.yaml").open("a") as file:
        print(f"settings: {{schedule: 2s, retries: 0, webhook: '{hook.url('/hook')}'}}", file=file, flush=True)
        shop.pages["/lamp/3"] = lamp_page(lamp(3) | {"price": 5})
        assert "now watches 1 site" in gleanery("watch", "--cluster", "--project", project).stderr
        until(lambda: len(hook.requests) == 2 and status(project)[0].run > 3)
        assert (events(hook), hook.requests[0].body) == (["changes"] * 2, hook.requests[1].body)
    assert "Stopped 1 site" in gleanery("stop", "--project", project).stderr
    assert (status(project)[0].due_at, "Traceback" in fleet.log) == (None, False)


def test_a_site_that_keeps_failing_is_set_aside_and_can_be_taken_up(gleanery, fleet, shop, project):
    fleet.start()
    shop.routes["/"] = Reply(status=503)
    with Server({"/hook": "thanks"}) as hook:
        submit(shop.url(), project=project, db=fleet.db, settings=paced(0, retries=0, webhook=hook.url("/hook")))
        assert follow(project).sites[0].state != "finished"
        until(lambda: events(hook) == ["failure", "set_aside"])
        assert ([(site.state, site.failures) for site in status(project)], len(shop.times("/"))) == (
            [("set_aside", 5)],
            5,
        )
        shown = gleanery("status", "--project", project).stdout
        assert ("answered 503" in shown, f"again: gleanery harvest --cluster {shop.url()}" in shown) == (True, True)
        del shop.routes["/"]
        submit(shop.url(), project=project)
        assert [(site.state, site.failures, site.pages) for site in follow(project).sites] == [("finished", 0, 29)]


def test_a_worker_that_lacks_a_secret_says_so_and_spoils_no_run(fleet, shop, project):
    harvested(project, shop.url(), db=fleet.db, max_pages=3)
    fleet.start()
    submit(project=project, settings=Settings(basic_auth="${ABSENT_LOGIN}"))
    [site] = until(lambda: [site for site in status(project) if site.state == "set_aside"])
    assert ("variable ABSENT_LOGIN" in site.error, site.run, site.waiting > 0) == (True, 1, True)


@pytest.mark.large
def test_a_suspended_worker_is_taken_over_and_fetches_no_more(fleet, project):
    with TimedShop(200) as shop:
        sleeper = fleet.start()
        submit(shop.url(), project=project, db=fleet.db, settings=paced(0.2))
        until(lambda: len(shop.arrivals) > 5)
        os.killpg(sleeper.pid, signal.SIGSTOP)
        its_sessions = f"SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'gleanery %:{sleeper.pid}:%'"
        try:
            assert len(rows_of(project, its_sessions)) >= 4
            fleet.start()
            until(lambda: shop.served == {"0", "1"})
            assert not rows_of(project, its_sessions)
        finally:
            os.killpg(sleeper.pid, signal.SIGCONT)
        until(lambda: fleet.status_of(sleeper))  # in a new shift
        served = [worker for _, worker, _ in shop.arrivals]
        assert "0" not in served[served.index("1") :]
        assert (shop.least_gap > 0.198, "no heartbeat from this worker" in fleet.log) == (True, True)


@pytest.mark.large
def test_a_pause_and_a_delay_hold_from_job_to_job_and_from_site_to_site(fleet, project):
    with TimedShop(3) as shop, TimedShop(3) as neighbour:
        shop.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
        shop.routes["/about"] = [Reply(status=429, headers={"Retry-After": 4}, wait=0.5), shop.pages["/about"]]
        neighbour.link(*(shop.url(f"/lamp/{number}") for number in range(3)))
        workers = [fleet.start(job_seconds=0) for _ in range(2)]
        settings = paced(0.05, concurrency=1, allow_hosts=[shop.url()])
        for url in (shop.url(), neighbour.url()):
            submit(url, project=project, db=fleet.db, settings=settings)
        until(lambda: shop.times("/about"))
        for worker in workers:
            worker.terminate()
        assert [worker.wait(60) for worker in workers] == [0, 0]
        fleet.start(job_seconds=0)
        assert [(site.state, site.failures, site.failed) for site in follow(project).sites] == [("finished", 0, {})] * 2
        assert len(shop.times("/lamp/2")) >= 2 and len(shop.times("/robots.txt")) > 3
        assert (shop.least_gap > 0.298, shop.silence_after("/about") > 4) == (True, True)


def test_workers_step_aside_for_a_command_and_stop_when_told(fleet, project):
    with TimedShop(500) as shop:
        fleet.start()
        submit(shop.url(), project=project, db=fleet.db, settings=paced(0.1))
        until(lambda: len(shop.arrivals) > 5)
        accept(project)
        until(lambda: len(shop.times("/robots.txt")) == 2 and status(project)[0].worker)
        stop(project)
        until(lambda: not rows_of(project, "SELECT * FROM procrastinate_jobs"))
        [site] = status(project)
        assert (site.state, site.failures, site.pages) == ("unfinished", 0, len(shop.pages.keys() & shop.paths))


def test_a_page_that_crashes_a_worker_is_singled_out(fleet, shop, project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FRAGILE_PARSER.format(fault="ctypes.string_at(0)"))
    shop.pages["/lamp/5"] += "poison"
    with TimedShop() as other:
        submit([shop.url(), other.url()], project=project, db=fleet.db, settings=Settings(delay=0.02))
        fleet.start(PYTHONPATH=str(tmp_path))
        sites = follow(project).sites
    assert [(site.pages, site.failed) for site in sites] == [(28, {"parser_crash": 1}), (29, {})]
    assert f"ended by signal {signal.SIGSEGV:d}" in fleet.log


@pytest.mark.large
def test_a_page_that_hangs_a_worker_is_singled_out(fleet, shop, project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FRAGILE_PARSER.format(fault="time.sleep(3600)"))
    shop.pages["/lamp/5"] += "poison"
    submit(shop.url(), project=project, db=fleet.db, settings=Settings(delay=0, concurrency=1))
    fleet.start(stuck_seconds=10, PYTHONPATH=str(tmp_path))
    assert [(site.pages, site.failed) for site in follow(project).sites] == [(28, {"parser_crash": 1})]
    assert "has been stuck for 10 s" in fleet.log
