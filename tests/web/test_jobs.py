"""Harvests and upkeep by the API, against a shop on loopback."""

import subprocess
import sys

import pytest

from gleanery.api.changes import changes
from gleanery.errors import InputError
from gleanery.processes import Child
from gleanery.project.project import is_busy
from tests.cluster.fleet import until
from tests.pipeline.revisit.test_repairs import COLOURS, colours_in, show
from tests.support.redesigns import in_rows
from tests.support.shop import SCHEMA, Shop, harvested, lamp, lamp_page, prices_in, rows_of, true_prices
from tests.web.served import Gate, serving


def test_a_harvest_is_stopped_resumed_and_looked_into(shop, project, database_url):
    shop.link("/missing")
    gate = Gate(shop, "/lamp/20")
    with serving(project, database_url) as app:
        site = app.add_site(shop.url(), app.ok("POST", "/schemas", {"text": SCHEMA})["id"])
        job = app.ok("POST", "/harvests", {})
        assert gate.reached.wait(120)
        until(lambda: [each for each in app.get("/jobs")["jobs"][0]["progress"] if each["pages"] > 1])
        assert app.get(site)["state"] == "running" and app.get("/project")["busy"]
        assert app.call("DELETE", site).error[:2] == (409, "busy")
        app.ok("PATCH", site, {"settings": {"concurrency": 2}})
        following = app.ok("POST", "/harvests", {"sites": job["sites"]})
        assert following["state"] == "waiting"
        app.ok("POST", f"/jobs/{job['id']}/stop")
        assert app.ended(job)["state"] == "stopped"
        gate.open()
        assert app.ended(following)["state"] == "finished"

        assert prices_in(project) == true_prices()
        status = app.get(site)
        assert [status[key] for key in ("state", "run", "records", "table")] == ["finished", 1, 24, "lamp"]
        assert (status["settings"]["concurrency"], status["failed"]) == (2, {"not_found": 1})
        [failure] = app.get(f"{site}/failures", reason="not_found")["failures"]
        assert (failure["url"], failure["found_on"]) == (shop.url("/missing"), shop.url("/about"))
        assert app.get(f"{site}/failures", reason="timeout")["total"] == 0
        assert [field["fill_rate"] for field in app.get(f"{site}/fields")["fields"]] == [1, 1, 1]
        [hit] = app.get("/search", q="family river")["hits"]
        assert [hit["snippet"][start:end] for start, end in hit["snippet_marks"]] == ["family", "river"]

        shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999})
        del shop.pages["/lamp/8"]
        harvested(project)
        runs = app.get(f"{site}/runs")["runs"]
        assert [(run["number"], run["records"], run["fill_rates"]["price"]) for run in runs] == [(2, 23, 1), (1, 24, 1)]
        latest = app.get("/tables/lamp/changes", limit=2)
        assert (latest["total"], [change["kind"] for change in latest["changes"]]) == (26, ["gone", "changed"])
        [change] = app.get("/tables/lamp/changes", kind="changed", site=status["name"])["changes"]
        assert change["fields"][0]["after"] == {"amount": 999, "currency": "USD"}
        assert app.get("/tables/lamp/changes", record_id=change["record_id"])["total"] == 2


def test_changes_by_kind_and_by_field(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999, "colour": "Red"})
    harvested(project)
    assert [len(change.fields) for change in changes(project, kind="changed")] == [2]
    assert [change.fields for change in changes(project, field="colour")] == [[("colour", "Blue", "Red")]]
    for wrong, words in (({"kind": "chnged"}, '"changed"'), ({"field": "color"}, '"colour"')):
        with pytest.raises(InputError, match=f"Did you mean {words}"):
            list(changes(project, **wrong))


def test_it_works_beside_the_command_lines_harvest(shop, schema, project, app):
    gate = Gate(shop, "/lamp/20")
    command = ["harvest", shop.url(), "--schema", schema, "--project", project, "--delay", "0"]
    with subprocess.Popen([sys.executable, "-m", "gleanery", *command], stderr=subprocess.DEVNULL) as harvest:
        try:
            assert gate.reached.wait(120)
            [site] = app.get("/sites")["sites"]
            assert (site["state"], site["schema_id"]) == ("running", "lamp.yaml")
            assert app.get("/tables/lamp/records")["total"] < 24
            app.add_site(shop.url("/about"))
            job = app.ok("POST", "/harvests", {})
            app.ok("POST", f"/jobs/{job['id']}/stop")
            assert (app.ended(job)["state"], app.ended(job)["progress"]) == ("stopped", [])
        finally:
            gate.open()
    assert harvest.returncode == 0
    assert [(site["state"], site["records"]) for site in app.get("/sites")["sites"]] == [("finished", 24), ("new", 0)]


def test_a_job_that_dies_is_told_and_the_servers_end_stops_the_next(shop, project, monkeypatch):
    gate, children = Gate(shop, "/about"), []

    def noted(main):
        children.append(Child(main))
        return children[-1]

    monkeypatch.setattr("gleanery.api.background.process.Child", noted)
    with serving(project) as app:
        app.add_site(shop.url())
        job = app.ok("POST", "/harvests", {})
        assert gate.reached.wait(120)
        children[0].kill()
        assert "start it again" in app.ended(job)["error"]
        gate.reached.clear()
        app.ok("POST", "/harvests", {})
        assert gate.reached.wait(120)
    assert not is_busy(project)


def test_a_change_of_fields_that_loses_values_must_be_allowed(shop, schema, project, app):
    site = f"/sites/{harvested(project, shop.url(), schema).name}"
    shop.forget()
    saved = app.ok("PUT", "/schemas/lamp.yaml", {"text": SCHEMA.replace("colour: text", "weight: integer")})
    assert saved["losses"] == ['the field "colour" of "lamp" is dropped'] and app.get(f"{site}/fields")["outdated"]
    assert "loses stored data" in app.run("/reextractions")["error"]
    assert colours_in(project) == COLOURS
    assert app.run("/reextractions", allow_loss=True)["state"] == "finished"
    assert app.get("/tables/lamp/records", sort="weight")["records"][0]["data"]["weight"] == 300
    assert not app.get(f"{site}/fields")["outdated"] and not shop.requests
    assert "another schema" in app.run(f"{site}/recipes/1/restore")["error"]
    assert app.call("POST", f"{site}/recipes/9/restore").status == 404
    assert app.call("GET", f"{site}/recipes/{10**30}").status == app.call("POST", "/sites/x/accept").status == 404


def test_a_removed_site_leaves_nothing_and_takes_nothing_of_anothers(shop, schema, project, database_url):
    removed = harvested(project, shop.url(), schema, db=database_url)
    with Shop(12) as other:
        kept = harvested(project, other.url(), schema)
    del shop.pages["/lamp/3"]
    show(shop, in_rows, [4])
    harvested(project, shop.url())
    with serving(project) as app:
        app.ok("DELETE", f"/sites/{removed.name}")
        assert (
            [site["name"] for site in app.get("/sites")["sites"]]
            == app.get("/tables")["tables"][0]["sites"]
            == [kept.name]
        )
        assert {hit["site"] for hit in app.get("/search", q="lamp", limit=100)["hits"]} == {kept.name}
        assert app.get("/tables/lamp/changes")["total"] == 12
    assert rows_of(project, "SELECT count(*) FROM lamp") == [(12,)] and not removed.recipe.exists()
    assert rows_of(project, "SELECT count(*) FROM gleanery_contents") == [(kept.pages,)]
    assert harvested(project, shop.url(), schema).records == 23


def test_a_removed_site_leaves_the_records_of_pages_that_another_has_too(shop, schema, project, database_url):
    removed = harvested(project, shop.url(), schema, db=database_url)
    kept = harvested(project, shop.url("/about"), schema, settings={"exclude": ("/lamp/23",)})
    assert (removed.targets, kept.targets) == (24, 23)
    with serving(project) as app:
        app.ok("DELETE", f"/sites/{removed.name}")
        assert app.get("/tables")["tables"][0]["sites"] == [kept.name]
    assert prices_in(project) == true_prices(23)
    assert rows_of(project, "SELECT DISTINCT _site FROM lamp") == [(kept.name,)]
    assert harvested(project).records == 23
