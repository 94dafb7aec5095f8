"""Saves a small project as this version writes it, for all later versions to open: `python -m tests.release.saving`.

A version that has been released is never saved again.
"""

import gzip
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import gleanery
from gleanery.api.pages.train import train_on_sites
from gleanery.demo import DemoSite, films, listings, rentals, served
from gleanery.demo.agency import agency
from gleanery.values.json import dumps
from tests.support.databases import new_postgres_database, postgres_programs, running_postgres

SAVED = Path(__file__).with_name("saved")

_FLATS, _FILMS = "http://127.0.0.1:8102", "http://127.0.0.1:8104"
_FILES = {
    "film.yaml": "extends: movie\nfields:\n  cast:\n    fields:\n      url: {follow: true}\n"
    "      born: {type: date, labels: [Geboren]}\n",
    "examples.csv": "url,layout\n/bukken/k501.html,LAYOUT\n",
}
_PROJECT = f"""\
format: 1
settings:
  delay: 0  # the sites are our own
  proxy: ${{SITES_PROXY}}
  limits: {{response_seconds: 30}}
sites:
  flats:
    url: {_FLATS}/
    schema: realestate
    examples: ../examples.csv
    model: ../model
    schedule: 30 6 * * 1-5 Asia/Tokyo
  films:
    url: {_FILMS}/
    schema: ../film.yaml
    exclude: [/ueber-uns]
"""


@contextmanager
def reachable(pages):
    """Serves pages by their whole address, as a proxy. So the saved addresses need no port to be free."""
    site = DemoSite("", "", "", (), pages=pages)
    with served(lambda origin: replace(site, url=origin)) as proxy, patch.dict(os.environ, SITES_PROXY=proxy.url):
        yield


def answers_of(project, db):
    """What a user can ask of the project, as JSON."""
    on = {"project": project, "db": db}
    answers = {
        "records": [record.as_dict() for record in gleanery.read_records(**on)],
        "changes": [change.as_dict() for change in gleanery.changes(**on)],
        "sites": {site.name: [site.state, site.run, site.pages, site.records] for site in gleanery.status(**on)},
        "recipes": {
            site: [[one.version, one.origin] for one in gleanery.recipe_versions(site=site, **on)]
            for site in ("flats", "films")
        },
        "searches": {
            query: sorted(hit.url for hit in gleanery.search_pages(query, limit=100, **on))
            for query in ("mühlental", '"letzte Sommer" year>1980', "cast.name:Reineke", "駐輪場 price<10万円")
        },
    }
    return json.loads(dumps(answers))


def _pages(*, later):
    sites = {_FLATS: agency(_FLATS, later=later), _FILMS: films(_FILMS)}
    pages = {origin + path: page for origin, site in sites.items() for path, page in site.pages.items()}
    if later:
        del pages[f"{_FLATS}/bukken/k510.html"]
    return pages


def _train(model):
    with tempfile.TemporaryDirectory() as scratch:
        for build in (rentals, listings):
            site, folder = build(""), Path(scratch, build.__name__)
            folder.mkdir()
            for number, path in enumerate(list(site.records)[:8]):
                (folder / f"{number}.html").write_text(site.pages[path], "utf-8")
        train_on_sites(sorted(Path(scratch).iterdir()), model, schema="realestate", folds=2)


def _harvest(project, db, *, later):
    with reachable(_pages(later=later)):
        errors = gleanery.harvest(project=project, db=db).errors
    assert not errors, errors


def _harvest_twice(project, db):
    project.mkdir()
    (project / "gleanery.yaml").write_text(_PROJECT, "utf-8")
    _harvest(project, db, later=False)
    recipe = project / "recipes/films.yaml"
    edited = re.sub(r"  title:\n(?:    .*\n)+", "  title: //main/h1  # ours\n", recipe.read_text("utf-8"), count=1)
    recipe.write_text(edited, "utf-8")
    _harvest(project, db, later=True)
    _pack(project / "answers.json", json.dumps(answers_of(project, db), ensure_ascii=False).encode())
    for hidden in project.glob(".*"):
        shutil.rmtree(hidden) if hidden.is_dir() else hidden.unlink()


def _pack(path, content):
    path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(content, mtime=0))
    path.unlink(missing_ok=True)


def save(folder):
    layout = agency(_FLATS).records[f"{_FLATS}/bukken/k501.html"]["layout"]
    for name, text in _FILES.items():
        (folder / name).write_text(text.replace("LAYOUT", layout), "utf-8")
    _pack(folder / "pages.json", json.dumps(_pages(later=True), ensure_ascii=False).encode())
    _train(folder / "model")

    _harvest_twice(folder / "sqlite", None)
    with closing(sqlite3.connect(file := folder / "sqlite/gleanery.db")) as database:
        database.execute("VACUUM")
    _pack(file, file.read_bytes())

    with running_postgres() as server:
        _harvest_twice(folder / "postgresql", db := new_postgres_database(server))
        dump = subprocess.check_output([postgres_programs() / "pg_dump", "--no-owner", "--no-privileges", db])
    # Only the latest psql knows these two commands.
    _pack(folder / "postgresql/dump.sql", re.sub(rb"(?m)^\\(?:un)?restrict .*\n", b"", dump))
    file = folder / "postgresql/gleanery.yaml"
    file.write_text(file.read_text("utf-8").replace(db, "postgresql:///saved"), "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as draft:
        save(Path(draft))
        shutil.rmtree(SAVED / version("gleanery"), ignore_errors=True)
        shutil.copytree(draft, SAVED / version("gleanery")).chmod(0o755)
