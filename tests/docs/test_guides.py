"""Each guide is followed from its own text, in a shell, and its records are then compared with the pages."""

import os
import random
import re
import shlex
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import gleanery
from gleanery.demo import films, listings, rentals
from gleanery.demo.agency import agency
from gleanery.page import Page
from tests.docs.manual import ROOT, assert_shows, blocks_in
from tests.support.databases import postgres_programs

PG_MANUAL = Path("/usr/share/doc/postgresql-doc-15/html")
FIRST_PORT, PORTS = 8101, 6

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the guides are written for a POSIX shell")


@pytest.fixture
def port():
    """The first of as many free ports in a row as the guides use."""
    while True:
        first = random.randrange(20_000, 30_000)
        with suppress(OSError), ExitStack() as stack:
            for number in range(PORTS):
                stack.enter_context(socket.create_server(("127.0.0.1", first + number)))
            return first


def guide(name):
    return (ROOT / "docs/guides" / name).read_text("utf-8")


def follow(text, folder, port):
    text = text.replace("--serve", f"--serve --port {FIRST_PORT}")
    text = re.sub(r"(?<!\d)810[1-6]\b", lambda found: str(int(found[0]) - FIRST_PORT + port), text)
    path = os.pathsep.join(map(str, (Path(sys.executable).parent, postgres_programs() or "", os.environ["PATH"])))
    shell = {"cwd": folder, "env": os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}, "encoding": "utf-8"}
    with ExitStack() as second_terminal:
        for block in blocks_in(text):
            if block.language != "console":
                _write(block, folder)
            for command, shown in block.commands():
                if re.search(r"--serve|http\.server", command):
                    second_terminal.close()
                    second_terminal.enter_context(_serving(command, shown, shell))
                    continue
                script = ["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"]
                done = subprocess.run(script, stdout=subprocess.PIPE, timeout=300, **shell)
                assert done.returncode == 0, done.stdout
                assert_shows(done.stdout, shown)


def _write(block, folder):
    file = folder / re.findall(r"`([\w./]+\.\w+)`", block.lead_in)[-1]
    text = block.text
    if "replace the rule" in block.lead_in:
        rule = re.escape(text.partition("\n")[0]) + r"\n(?:    .*\n)+"
        text = re.sub(rule, lambda _: block.text, file.read_text("utf-8"), count=1)
    file.write_text(text, "utf-8")


@contextmanager
def _serving(command, shown, shell):
    log = shell["cwd"] / "second-terminal.log"
    with log.open("w") as file, subprocess.Popen(shlex.split(command), stdout=file, stderr=file, **shell) as server:
        try:
            while not re.search("Ctrl-C|Serving HTTP", said := log.read_text("utf-8")):
                assert server.poll() is None, said
                time.sleep(0.05)
            assert_shows(said, shown)
            yield
        finally:
            server.terminate()


def assert_has_records_of(project, *sites):
    stated = {url: data for site in sites for url, data in site.records.items()}
    found = {record.url: record.data for record in gleanery.read_records(project)}
    assert {url: {name: data[name] for name in stated[url]} for url, data in found.items()} == stated


def test_quick_start(tmp_path, port):
    readme = (ROOT / "README.md").read_text("utf-8")
    follow(readme.partition("\n## Quick start\n")[2].partition("\n## ")[0], tmp_path, port)
    assert len((tmp_path / "flats.csv").read_text("utf-8").splitlines()) == 1 + 48


def test_rentals(tmp_path, port):
    follow(guide("rentals.md"), tmp_path, port)
    origins = [f"http://127.0.0.1:{port + number}" for number in range(3)]
    sites = rentals(origins[0], later=True), agency(origins[1], later=True), listings(origins[2])
    assert_has_records_of(tmp_path / "flats", *sites)


def test_films(tmp_path, port, postgres_server, monkeypatch):
    server = urlsplit(postgres_server)
    for name, value in {"PGHOST": server.hostname, "PGPORT": server.port, "PGUSER": server.username}.items():
        monkeypatch.setenv(name, str(value))
    follow(guide("films.md"), tmp_path, port)
    site = films(origin := f"http://127.0.0.1:{port + 3}")
    for part in (part for film in site.records.values() for part in film["cast"]):
        born = re.search(r"(\d\d)\.(\d\d)\.(\d{4})", site.pages[part["url"].removeprefix(origin)])
        part["born"] = born.expand(r"\3-\2-\1")
    assert_has_records_of(tmp_path / "films", site)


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
