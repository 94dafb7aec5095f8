"""The project's folder and its settings."""

import base64
import shutil

import pytest

from gleanery.api.harvest import harvest
from gleanery.cli.harvest_options import settings_from
from gleanery.errors import InputError
from gleanery.project.config import ProjectFile
from gleanery.project.project import ProjectBusy, open_project, writing_to
from gleanery.project.settings import Settings
from gleanery.project.status import status
from tests.support.databases import new_postgres_database
from tests.support.shop import SCHEMA, harvested


def file_with(tmp_path, text):
    (path := tmp_path / "gleanery.yaml").write_text(text)
    return ProjectFile(path)


def everything_in(project):
    return b"".join(path.read_bytes() for path in project.rglob("*") if path.is_file())


def test_an_option_beats_the_site_which_beats_the_project(tmp_path):
    file = file_with(
        tmp_path,
        "format: 1\nsettings: {delay: 5, retries: 1, concurrency: 9, limits: {links: 7}}\n"
        "sites:\n  shop:  # ours\n    url: shop.test\n    delay: 3\n    retries: 2\n    limits: {redirects: 4}\n",
    )
    file.enrol(["https://shop.test/"], "product", Settings(delay=0.5))
    file.save()
    (site,) = ProjectFile(tmp_path / "gleanery.yaml").sites()
    settings = site.settings
    assert (site.name, site.schema, settings.delay, settings.retries, settings.concurrency) == (
        "shop",
        "product",
        0.5,
        2,
        9,
    )
    assert (settings.limits.links, settings.limits.redirects) == (7, 4)
    assert "# ours" in (tmp_path / "gleanery.yaml").read_text()


def test_sites_on_one_host_get_names_of_their_own(tmp_path):
    urls = [
        "https://www.shop.test/",
        "https://shop.test/sale?max=5",
        "https://shop.test/sale/max/5",
        "http://[::1]:81/",
    ]
    names = [site.name for site in ProjectFile(tmp_path / "gleanery.yaml").enrol(urls, None, Settings())]
    assert names == ["shop.test", "shop.test-sale_max_5", "shop.test-sale_max_5-2", "1_81"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 2\nclusters: 3\n", ":1: the project has format 2"),
        ("sites: {}\n", 'has no line "format: 1"'),
        ("format: 1\nsettings:\n  dealy: 2\n", ':3: .*Did you mean "delay"'),
        ("format: 1\nsettings:\n  delay: soon\n", ":3: .*must be a number"),
        ("format: 1\nsettings:\n  limits:\n    link: 2\n", ':4: .*Did you mean "links"'),
        ("format: 1\nsites:\n  shop:\n    schema: job\n", 'needs the key "url"'),
        ("format: 1\nsites:\n  shop:\n    url: ftp://shop.test\n", ":4: .*not a web address"),
        ("format: 1\nsites:\n  ../shop:\n    url: shop.test\n", "a name that a file can have"),
    ],
)
def test_a_mistake_in_the_file_is_located(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        file_with(tmp_path, text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delay": -1}, "--delay: it must be greater than or equal to 0"),
        ({"limits": {"link": "3"}}, '--limit link: .*Did you mean "links"'),
        ({"basic_auth": "ann:hunter2"}, "--basic-auth: a password is a secret"),
    ],
)
def test_a_wrong_option_is_named_and_not_quoted(options, message):
    with pytest.raises(InputError, match=message) as raised:
        settings_from(**options)
    assert "hunter2" not in str(raised.value)


def test_a_wrong_call_makes_no_project(project):
    for call in ({}, {"urls": "shop.test", "schema": "prodcut"}, {"urls": "not a url"}):
        with pytest.raises(InputError):
            harvest(project=project, **call)
    assert not project.exists()


def test_a_project_can_be_moved_with_its_schema(shop, project, tmp_path):
    project.mkdir()
    (project / "lamp.yaml").write_text(SCHEMA)
    harvested(project, shop.url(), project / "lamp.yaml")
    assert harvested(shutil.move(project, tmp_path / "moved")).records == 24


def test_a_second_writer_is_told_and_a_reader_is_not(gleanery, shop, project):
    harvested(project, shop.url(), max_pages=2)
    with writing_to(project):
        with pytest.raises(ProjectBusy):
            harvested(project)
        done = gleanery("harvest", "--project", project)
        assert (done.returncode, "Another Gleanery process" in done.stderr) == (1, True)
        assert status(project)[0].pages == 2
    assert status(project)[0].state == "unfinished"


def test_the_database_is_remembered_without_its_password(shop, project, postgres_server):
    url = new_postgres_database(postgres_server)
    harvested(project, shop.url(), db=url.replace("@", ":hunter2@"), max_pages=2)
    assert b"hunter2" not in everything_in(project)
    assert not (project / "gleanery.db").exists()
    with open_project(project) as opened:
        assert opened.database.name == url


def test_credentials_are_sent_and_never_stored(shop, project, monkeypatch):
    settings = {"basic_auth": "ann:${SHOP_PASSWORD}"}
    with pytest.raises(InputError, match="SHOP_PASSWORD"):
        harvested(project, shop.url(), settings=settings)
    monkeypatch.setenv("SHOP_PASSWORD", "hunter2")
    with pytest.raises(InputError, match="several hosts"):
        harvested(project, [shop.url(), shop.url(host="localhost")], settings=settings)
    assert shop.requests == []
    harvested(project, shop.url(), settings=settings)
    login = base64.b64encode(b"ann:hunter2")
    assert shop.requests[-1].headers["Authorization"] == f"Basic {login.decode()}"
    assert b"hunter2" not in everything_in(project)
    assert login not in everything_in(project)


def test_a_model_folder_must_hold_a_model(shop, project, tmp_path):
    with pytest.raises(InputError, match="holds no model"):
        harvested(project, shop.url(), "product", settings={"model": tmp_path / "absent"})


def test_only_the_site_that_a_harvest_has_in_hand_is_running(shop, project):
    def interrupt(progress):
        raise KeyboardInterrupt

    def look(progress):
        states[progress.stage] = [site.state for site in status(project)]

    states = {}
    with pytest.raises(KeyboardInterrupt):
        harvested(project, shop.url(), progress=interrupt)
    harvested(project, shop.url("/about"), max_pages=2, progress=look)
    assert (states["seeding"], states["finished"]) == (["unfinished", "running"], ["unfinished", "unfinished"])


def test_many_sites_from_a_list_get_totals_and_a_line_each(gleanery, shop, project, tmp_path):
    (sites := tmp_path / "sites.csv").write_text("\n".join(["url", *(shop.url(f"/lamp/{n}") for n in range(3, 25))]))
    done = gleanery("harvest", "--sites", sites, "--project", project, "--delay", 0, "--max-pages", 1)
    summary = done.stderr[done.stderr.index("22 sites: 0 records from 21 pages.") :]
    assert (done.returncode, "Failed: 1 site" in summary, "/lamp/24: the site answered 404" in summary) == (
        1,
        True,
        True,
    )
    assert ("Paused before their end: 21 sites" in summary, len(summary.splitlines()) < 15) == (True, True)
    _, first, *others, total = gleanery("status", "--project", project).stdout.splitlines()
    assert (first.split()[1:4], len(others)) == (["unfinished", "0", "1"], 20)
    assert total.startswith("21 sites: 21 unfinished.")
    assert gleanery("status", "--project", project, "--site", first.split()[0]).stdout.count("Run 1: unfinished") == 1
