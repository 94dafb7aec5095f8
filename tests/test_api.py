"""The public API, the commands, and the docs that name them."""

import pkgutil
import re
from pathlib import Path

import pytest

import gleanery
from gleanery.cli import commands
from tests.learn.sites import THINGS, pages

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_public_names_are_those_in_the_manual():
    listed = re.findall(
        r"`(\w+)[`(]", "".join(re.findall(r"^\| [^|]+", (ROOT / "docs/api.md").read_text("utf-8"), re.M))
    )
    assert sorted(listed) == gleanery.__all__
    assert all(getattr(gleanery, name).__name__ == name for name in listed)


@pytest.mark.parametrize("command", [module.name for module in pkgutil.iter_modules(commands.__path__)])
def test_each_command_is_in_the_manual(command):
    assert any(f"gleanery {command}" in doc.read_text("utf-8") for doc in DOCS)


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_between_the_docs_lead_somewhere(doc):
    links = re.findall(r"\]\((?!http)([^)#]+)", doc.read_text("utf-8"))
    assert [link for link in links if not (doc.parent / link).exists()] == []


def test_learning_and_extracting_from_python(tmp_path):
    for page in pages(f"<p>Price: ${n + 1}</p>" for n in range(3)):
        (tmp_path / page.source).write_bytes(page.body)
    gleanery.learn_recipe(tmp_path, "product", output=tmp_path / "shop.yaml")
    records = gleanery.extract_records(str(tmp_path), tmp_path / "shop.yaml")
    assert [(record.data["title"], record.data["price"]["amount"]) for record in records] == list(
        zip(THINGS, (1, 2, 3), strict=False)
    )
