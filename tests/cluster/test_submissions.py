"""What needs no worker."""

import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text

from gleanery import GleaneryError, InputError, Settings, harvest, status, watch
from gleanery.cluster import follow, jobs, progress, stop, submit, submit_schedules, workers
from gleanery.cluster.definitions import defined_site
from gleanery.cluster.hosts import Hosts
from gleanery.cluster.lease import Lease
from gleanery.errors import MissingExtraError
from gleanery.learn.rank import network
from gleanery.pipeline.process.inputs import learning_inputs
from gleanery.project.project import Project, ProjectBusy, open_project, writing_to
from gleanery.project.site import sites_of
from tests.support.shop import harvested, rows_of

CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"


def test_a_worker_gets_all_of_a_site_but_its_secrets(shop, schema, project, db, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGIN", "ann:hunter2")
    (examples := tmp_path / "shown.csv").write_text("url;price\n/lamp/1;$23.00\n")
    (model := tmp_path / "model").mkdir()
    shutil.copy(network.SHIPPED, model)
    (ca_file := tmp_path / "ca.pem").write_text(
        f"-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----\n{CERTIFICATE}"
    )
    (cookies := tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\thunter2\n")
    settings = Settings(
        examples=examples, model=model, ca_file=ca_file, cookies=cookies, basic_auth="${LOGIN}", browser="sh", delay=3
    )
    submit(shop.url(), schema, project=project, db=db, settings=settings)
    with open_project(project) as opened, opened.database.reading() as connection:
        [here] = sites_of(opened)
        inputs = learning_inputs(here, here.schema)
        for path in (schema, examples, ca_file, *model.iterdir()):
            path.unlink()
        (elsewhere := tmp_path / "elsewhere").mkdir()
        there = defined_site(connection, Project(elsewhere, opened.file, opened.database), here.id)
    assert (learning_inputs(there, there.schema), there.examples[0].url) == (inputs, shop.url("/lamp/1"))
    assert there.settings.ca_file.read_text() == CERTIFICATE
    assert (there.settings.cookies, there.settings.browser, there.settings.delay) == (cookies, None, 3)
    stored = rows_of(project, "SELECT * FROM gleanery_submissions") + rows_of(project, "SELECT * FROM gleanery_files")
    assert "${LOGIN}" in str(stored) and "hunter2" not in str(stored)
    assert not shop.requests


def test_a_site_has_one_job_and_only_its_present_files(shop, schema, project, db, tmp_path):
    for price in (23, 24):
        (examples := tmp_path / "shown.csv").write_text(f"url;price\n/lamp/1;${price}\n")
        submit(shop.url(), schema, project=project, db=db, settings=Settings(examples=examples))
    assert rows_of(project, "SELECT lock FROM procrastinate_jobs") == [(shop.url("").removeprefix("http://"),)]
    assert rows_of(project, "SELECT body FROM gleanery_files") == [(examples.read_bytes(),)]


def test_a_local_harvest_waits_until_the_sites_are_taken_back(shop, project, db):
    [name] = submit(shop.url(), project=project, db=db, settings=Settings(schedule="1d"))
    assert [site.state for site in status(project)] == ["queued"]
    for local in (harvest, watch):
        with pytest.raises(ProjectBusy, match="Add --cluster, or take them back"):
            local(project=project, **{"once": True} if local is watch else {})
    with pytest.raises(InputError, match='has no site "shoq"'):
        stop(project, sites=["shoq"])
    assert (stop(project), stop(project)) == ([name], [])
    assert rows_of(project, "SELECT * FROM procrastinate_jobs") == []
    assert harvested(project).state == "finished"


def test_schedules_follow_the_file_and_start_only_what_is_due(shop, project, db):
    def due_in():
        return [
            site.due_at and round((site.due_at - datetime.now(UTC)) / timedelta(hours=1)) for site in status(project)
        ]

    harvested(project, shop.url(), db=db, settings={"schedule": "6h"})
    harvested(project, shop.url("/about"), max_pages=1, settings={"schedule": "1d"})
    assert (len(submit_schedules(project)), due_in()) == (2, [6, 0])
    file = project / "gleanery.yaml"
    file.write_text(re.sub("schedule: .*1d.*", "", file.read_text().replace("6h", "9h")))
    assert (len(submit_schedules(project)), due_in()) == (1, [9, None])
    assert len(rows_of(project, "SELECT * FROM procrastinate_jobs")) == 1


def test_nothing_is_submitted_during_a_local_harvest_from_another_folder(shop, project, db, tmp_path):
    with writing_to(project, db, create=True), pytest.raises(ProjectBusy, match="Another Gleanery process"):
        submit(shop.url(), project=tmp_path / "other", db=db)


def test_a_follower_is_told_that_there_is_no_worker(shop, project, db, monkeypatch):
    def report(message):
        told.append(message)
        stop(project)

    monkeypatch.setattr(progress, "_SECONDS_WITHOUT_WORKERS", 0)
    told, _ = [], submit(shop.url(), project=project, db=db)
    assert [site.state for site in follow(project, report=report).sites] == ["unfinished"]
    assert told == [f"No worker is running. Start one with: gleanery worker --db {db}"]


def test_a_long_pause_sends_the_next_job_away(shop, project, db):
    submit(shop.url(), project=project, db=db)
    lease, waits = Lease(timedelta(seconds=1), print), []
    with open_project(project) as opened:
        first, second = (Hosts(opened.database, job_id, lease, waits.append) for job_id in (101, 102))
        first.pace_of("shop.test", Settings()).pause(3600)
        second.pace_of("other.test", Settings())
        assert not waits
        second.pace_of("shop.test", Settings())
    assert [round(wait / timedelta(hours=1)) for wait in waits] == [1]


def test_a_cluster_needs_postgresql(gleanery, shop, project):
    for command in (["harvest", "--cluster", shop.url(), "--project", project], ["worker", "--db", "sqlite:///x.db"]):
        done = gleanery(*command)
        assert (done.returncode, "A cluster needs PostgreSQL" in done.stderr) == (2, True)
    assert not project.exists()
    harvested(project, shop.url(), max_pages=1)
    assert workers(project) == []


def test_the_missing_extra_is_named(shop, project, db, monkeypatch):
    monkeypatch.setattr(jobs, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"'cluster' extra.*pip install"):
        submit(shop.url(), project=project, db=db)


def test_a_newer_procrastinate_has_its_migrations_applied_once(shop, project, db, tmp_path, monkeypatch):
    from procrastinate import schema

    submit(shop.url(), project=project, db=db)
    newer = shutil.copytree(schema.migrations_path, tmp_path / "migrations")
    (newer / "99.00.00_01_pre_later.sql").write_text("CREATE TABLE later AS SELECT '100%' AS share")
    monkeypatch.setattr(schema, "migrations_path", newer)
    with open_project(project) as opened:
        for _ in range(2):
            jobs.install(opened.database)
        with opened.database.reading() as connection:
            assert connection.scalar(text("SELECT share FROM later")) == "100%"


def test_another_programs_queue_is_used_only_if_it_is_up_to_date(shop, project, db):
    submit(shop.url(), project=project, db=db)
    with open_project(project) as opened:
        with opened.database.transaction() as connection:
            connection.execute(text("COMMENT ON TABLE procrastinate_jobs IS NULL"))
        jobs.install(opened.database)
        with opened.database.transaction() as connection:
            connection.execute(text("DROP FUNCTION procrastinate_register_worker_v1"))
        with pytest.raises(GleaneryError, match="Migrate them"):
            jobs.install(opened.database)
