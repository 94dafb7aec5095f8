"""Retraining from labelling rules."""

import json

import pytest

from gleanery.errors import InputError
from gleanery.explore.inspect import Inspector
from gleanery.explore.training.train import train_from_rules
from gleanery.page import Page
from gleanery.schema import load_schema
from tests.support.sites import Kind, Portal, name, posts

pytest.importorskip("sklearn", reason="needs the train extra")


def site_of(number):
    """Nothing in the schema points at these pages: only training can."""
    return Portal([Kind(f"s{number}", 12, {"Wingspan": name, "Habitat": name}, per_page=4), posts(12)])


@pytest.fixture
def rules(tmp_path):
    sites = {}
    for number in range(4):
        site, folder = site_of(number), tmp_path / f"site{number}"
        folder.mkdir()
        paths = [*site.details, *(f"/s{number}/?page={page}" for page in (1, 2, 3))]
        for at, path in enumerate(paths):
            (folder / f"{at}.html").write_text(site(path), encoding="utf-8")
        (folder / "urls.json").write_text(
            json.dumps({f"{at}.html": f"https://a.test{p}" for at, p in enumerate(paths)})
        )
        kinds = {"bird": f"/s{number}/*", "list": ".facets", "other": ["/**"]}
        sites[folder.name] = {"pages": folder.name, "kinds": kinds, "content": ".wrap"}
    (tmp_path / "bird.yaml").write_text("name: bird\nfields: {title: text, call: text}")
    return {"schemas": ["bird.yaml"], "sites": sites}


def train(rules, tmp_path):
    (tmp_path / "rules.yaml").write_text(json.dumps(rules))
    return train_from_rules(tmp_path / "rules.yaml", tmp_path / "model", folds=2)


def test_a_retrained_model_knows_a_new_kind_on_a_new_site(rules, tmp_path):
    report = train(rules, tmp_path)
    assert (report.pages.sites, report.pages.f1) == (4, {"bird": 1.0})
    assert report.content.f1 > 0.9
    site, schema = site_of(9), load_schema(tmp_path / "bird.yaml")
    pages = [Page(site(path).encode()) for path in (site.kinds[0].path(1), site.kinds[1].path(1), "/s9/")]
    assert [found.target for found in map(Inspector(schema, tmp_path / "model").inspect, pages)] == [True, False, False]
    assert not any(found.target for found in map(Inspector(schema).inspect, pages))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"kinds": {"bird": "/birds/*"}}, 'site0: no page matches the rules for "bird"'),
        ({"kinds": {"bird": "div["}}, "neither a URL pattern nor a CSS selector"),
        ({"contents": "main"}, 'rules.yaml:.*site "site0".*"contents"'),
    ],
)
def test_a_mistake_in_the_rules_is_named(rules, tmp_path, mistake, message):
    rules["sites"]["site0"] |= mistake
    with pytest.raises(InputError, match=message):
        train(rules, tmp_path)


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "pages.npz").write_text("no arrays")
    with pytest.raises(InputError, match="not a model"):
        Inspector(load_schema("product"), tmp_path)
