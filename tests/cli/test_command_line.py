"""What holds for every command."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from gleanery import Settings, harvest, learn_recipe
from gleanery.demo import films, served


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A project, with some of its pages and a recipe for them."""
    folder = tmp_path_factory.mktemp("films")
    with served(films) as site:
        harvest(site.url, "movie", project=folder, settings=Settings(delay=0))
    (folder / "pages").mkdir()
    for number, url in enumerate(list(site.records)[:3]):
        (folder / f"pages/{number}.html").write_text(site.pages[url[len(site.url) - 1 :]], "utf-8")
    learn_recipe(folder / "pages", "movie", output=folder / "recipe.yaml")
    return folder


def test_the_version(gleanery):
    assert gleanery("--version").stdout == f"gleanery {version('gleanery')}\n"


@pytest.mark.parametrize(
    "command",
    [
        "changes", "explain pages --schema movie", "export", "export --format csv", "export --format xlsx",
        "export --format warc", "extract pages --recipe recipe.yaml", "inspect pages", "parse number", "recipes",
        "search Fabelwald", "status", "suggest pages",
    ],
)  # fmt: skip
def test_output_that_nobody_reads_ends_quietly(folder, command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        call = [sys.executable, "-m", "gleanery", *command.split()]
        done = subprocess.run(call, input=b"1\n", stdout=pipe, stderr=subprocess.PIPE, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert not any(word in done.stderr for word in (b"Traceback", b"Exception", b"Error", b"pipe"))
