"""The manual's examples run, and its links lead somewhere. The guides have tests of their own."""

import json
import re
import shlex
import shutil
from contextlib import chdir

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import gleanery
from gleanery.cli.app import build_app
from gleanery.demo import films, rentals, served
from gleanery.files.yaml import parse_yaml, to_yaml
from gleanery.learn.examples.example import shown_on
from gleanery.learn.examples.files import load_examples
from gleanery.page import Page
from gleanery.project.config import ProjectFile
from gleanery.recipe.file import recipe_from_text
from gleanery.schema import schema_from_data
from tests.docs import command_reference
from tests.docs.manual import PAGES, ROOT, assert_shows, blocks_in

REFERENCE = [page for page in PAGES if page.parent == ROOT / "docs"]
# These never end, or need a server or many sites; their own tests run them. Here they must only be well formed.
ONLY_PARSED = re.compile(r"gleanery (?:serve|watch|worker|train)\b|--cluster|--db|--model")


def pages_with(*languages):
    pages = [page for page in REFERENCE if any(block.language in languages for block in blocks_of(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks_of(page):
    return blocks_in(page.read_text("utf-8"))


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The folder that the manual assumes, and the address of the site that it calls homes.example."""
    folder = tmp_path_factory.mktemp("desk")
    with served(rentals) as homes, served(films) as archive, chdir(folder):
        (folder / "pages").mkdir()
        for number, url in enumerate(list(homes.records)[:8]):
            (folder / f"pages/{number}.html").write_text(homes.pages[url[len(homes.url) - 1 :]], "utf-8")
        (folder / "item.yaml").write_text("fields: {title: text, price: {type: money, labels: [賃料]}}", "utf-8")
        (folder / "flats").mkdir()
        site = {"url": homes.url, "schema": "realestate"}
        project = {"format": 1, "settings": {"delay": 0}, "sites": {"homes.example": site}}
        (folder / "flats/gleanery.yaml").write_text(to_yaml(project))
        gleanery.harvest(project="flats")
        recipe = folder / "flats/recipes/homes.example.yaml"
        for version in range(2, 5):
            recipe.write_text(f"{recipe.read_text('utf-8')}# Version {version}\n", "utf-8")
            gleanery.reextract("flats")
        gleanery.harvest(archive.url, "movie", project="films", settings=gleanery.Settings(delay=0))
        yield folder, homes.url


@pages_with("console", "python")
def test_commands_and_programs_run(page, desk, tmp_path, monkeypatch):
    folder, url = desk
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "desk"))
    for block in blocks_of(page):
        block = block._replace(text=re.sub(r"https://(?:homes|shop)\.example/?", url, block.text))
        if block.language == "python":
            exec(re.sub(r"delay=[\d.]+", "delay=0", block.text), {})
        for command, shown in block.commands() if block.language == "console" else ():
            if "gleanery " in command:
                _run(command, shown, tmp_path / "desk")


def _run(command, shown, folder):
    """In this process, which is several times quicker. Of a shell it knows `printf … |` and `> FILE`."""
    words = shlex.split(command, comments=True)
    before, arguments = words[: words.index("gleanery")], words[words.index("gleanery") + 1 :]
    output = folder / "output"
    if ">" in arguments:
        arguments, output = arguments[:-2], folder / arguments[-1]
    if ONLY_PARSED.search(command):
        get_command(build_app()).commands[arguments[0]].make_context(arguments[0], arguments[1:])
        return
    typed = before[1].replace("\\n", "\n") if before[:1] == ["printf"] else ""
    quickly = ["--delay", "0"] * (arguments[0] in ("harvest", "suggest"))
    done = CliRunner().invoke(build_app(), arguments + quickly, input=typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    assert_shows(done.output, shown)
    output.write_text(done.stdout, "utf-8")


@pages_with("yaml", "json")
def test_files_are_read(page, tmp_path):
    """A part of a file is read within the least that makes it whole."""
    for block in blocks_of(page):
        if block.language == "json":
            assert json.loads(block.text)
        if block.language != "yaml":
            continue
        keys = parse_yaml(block.text, page.name).plain()
        if "schemas" in keys or "services" in keys:
            continue  # the rules of `train` name saved sites; a Compose file is not ours to read
        if "schema" in keys:
            assert recipe_from_text(block.text).fields
        elif "fields" in keys or "extends" in keys:
            assert schema_from_data(keys).fields
        elif keys.keys() <= {"pages"} | gleanery.load_schema("movie").fields.keys():
            part = keys if "pages" in keys else {"fields": keys}
            assert recipe_from_text(to_yaml({"format": 1, "schema": "movie"} | part))
        else:
            part = keys if keys.keys() & {"settings", "sites", "database"} else {"settings": keys}
            (tmp_path / "gleanery.yaml").write_text(to_yaml({"format": 1} | part), "utf-8")
            ProjectFile(tmp_path / "gleanery.yaml")


def test_the_two_forms_of_an_example_say_the_same(tmp_path):
    said = []
    for block in blocks_of(ROOT / "docs/input-formats.md"):
        (file := tmp_path / f"examples.{block.language}").write_text(block.text, "utf-8")
        said.append(shown_on(Page(b"", source="1.html"), load_examples(file, gleanery.load_schema("movie"))))
    assert said[0] == said[1] != {}


def test_the_command_reference_is_current():
    written = command_reference.PAGE.read_text("utf-8")
    assert written == command_reference.reference(), "Run: python -m tests.docs.command_reference"


def test_the_architecture_names_every_package_and_only_modules_that_exist():
    text, source = (ROOT / "docs/architecture.md").read_text("utf-8"), ROOT / "src/gleanery"
    packages = {path.stem for path in source.glob("[a-z]*.py")} | {path.parent.name for path in source.glob("*/*.py")}
    assert [name for name in packages if not re.search(rf"(?m)(?:^|  ){name}(?:/|\.py)", text)] == []
    paths = [path.as_posix() for path in (*source.rglob("*"), *ROOT.glob("tests/*"))]
    named = re.findall(r"`(\w+/[\w/.]*\w)/?`", text)
    assert [name for name in named if not any(path.endswith((f"/{name}", f"/{name}.py")) for path in paths)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def exists(path, anchor):
        target = page.parent / path if path else page
        if not anchor or not target.exists():
            return target.exists()
        headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
        return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    assert [link for link in links if not exists(*link)] == []
