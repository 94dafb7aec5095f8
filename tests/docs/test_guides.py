"""Each guide is followed from its own text, in a shell, and its records are then compared with the pages."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import gleanery
from gleanery.demo import films, listings, rentals
from gleanery.demo.agency import agency
from gleanery.page import Page
from tests.docs.follow import follow, follow_readme, free_ports
from tests.docs.manual import ROOT
from tests.support.databases import postgres_programs

PG_MANUAL = Path("/usr/share/doc/postgresql-doc-15/html")

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the guides are written for a POSIX shell")


@pytest.fixture
def port():
    return free_ports()


def guide(name):
    return (ROOT / "docs/guides" / name).read_text("utf-8")


def assert_has_records_of(project, *sites):
    stated = {url: data for site in sites for url, data in site.records.items()}
    found = {record.url: record.data for record in gleanery.read_records(project)}
    assert {url: {name: data[name] for name in stated[url]} for url, data in found.items()} == stated


def test_readme(tmp_path):
    follow_readme(tmp_path)


@pytest.mark.large
def test_rentals(tmp_path, port):
    follow(guide("rentals.md"), tmp_path, port)
    origins = [f"http://127.0.0.1:{port + number}" for number in range(3)]
    sites = rentals(origins[0], later=True), agency(origins[1], later=True), listings(origins[2])
    assert_has_records_of(tmp_path / "flats", *sites)


def test_films(tmp_path, port, postgres_server, monkeypatch):
    server = urlsplit(postgres_server)
    for name, value in {"PGHOST": server.hostname, "PGPORT": server.port, "PGUSER": server.username}.items():
        monkeypatch.setenv(name, str(value))
    follow(guide("films.md"), tmp_path, port, postgres_programs() or "")
    site = films(origin := f"http://127.0.0.1:{port + 3}")
    for part in (part for film in site.records.values() for part in film["cast"]):
        born = re.search(r"(\d\d)\.(\d\d)\.(\d{4})", site.pages[part["url"].removeprefix(origin)])
        part["born"] = born.expand(r"\3-\2-\1")
    assert_has_records_of(tmp_path / "films", site)


@pytest.mark.large
@pytest.mark.skipif(not PG_MANUAL.is_dir(), reason="postgresql-doc-15 is not installed")
def test_own_schema(tmp_path, port):
    follow(guide("own-schema.md"), tmp_path, port)
    wrong = {}
    for record in gleanery.read_records(tmp_path / "sql"):
        name = record.url.rpartition("/")[2]
        parameters = [text for parameter in record.data["parameters"] for text in parameter.values()]
        found = record.data | {"parameters": parameters}
        for field, stated in _stated_on(Page((PG_MANUAL / name).read_bytes())).items():
            if _letters(found[field]) != _letters(stated):
                wrong[name, field] = found[field]
    assert wrong == {}


def _stated_on(page):
    def texts(selector, heading=None):
        headings = page.document.select("h2")
        sections = [h2.parent for h2 in headings if h2.text == heading] if heading else [page.document]
        return [node.text for section in sections for node in section.select(selector)]

    return {
        "name": page.title,
        "purpose": texts(".refnamediv p")[0].partition("—")[2],
        "synopsis": texts(".refsynopsisdiv pre")[0],
        "see_also": texts("h2 + *", "See Also"),
        "parameters": texts(":is(dt, dd):not(dd *)", "Parameters"),
    }


def _letters(texts):
    """Less NULL, which reads as no value where it stands alone."""
    return re.sub(r"\W|NULL", "", "".join(filter(None, texts or ())))
