"""A project that any released version wrote opens whole, and can be harvested on from."""

import json
from importlib.metadata import version

import gleanery
from tests.release.saving import SAVED, answers_of, reachable

FLAT = "http://127.0.0.1:8102/bukken/k503.html"


def without_additions(now, then):
    """A later version may add keys."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def test_this_version_has_saved_a_project():
    assert (SAVED / version("gleanery")).is_dir(), "Run: python -m tests.release.saving"


def test_it_opens_whole_and_is_harvested_on_from(on, saved):
    then = json.loads((on["project"] / "answers.json").read_text("utf-8"))
    assert all(then["searches"].values())
    assert {change["kind"] for change in then["changes"]} == {"new", "changed", "gone"}
    assert without_additions(answers_of(**on), then) == then
    rules = gleanery.load_recipe(on["project"] / "recipes/films.yaml").fields
    assert [name for name, rule in rules.items() if rule.pinned] == ["title"]

    pages = json.loads((saved / "pages.json").read_text("utf-8"))
    pages[FLAT] = pages[FLAT].replace("120,000円", "118,000円").replace("</h1>", "</h1><p>値下げしました</p>")
    # Pages that are the same byte for byte would not be read again, and could show no difference in the reading.
    pages = {url: page.replace("</main>", "</main><div><!-- a later day --></div>") for url, page in pages.items()}
    rows = [(record.id, record.first_seen) for record in gleanery.read_records(**on)]
    with reachable(pages):
        summary = gleanery.harvest(**on)
    assert not summary.errors and not summary.needs_attention
    assert all(site.counts["changed"] >= site.targets > 0 for site in summary.sites)
    now = answers_of(**on)
    differing = [
        new["url"]
        for new, old in zip(now["records"], then["records"], strict=True)
        if without_additions(new, old) != old
    ]
    assert differing == [FLAT]
    [change] = now["changes"][len(then["changes"]) :]
    assert (change["url"], change["data"]["price"]["amount"]) == (FLAT, 118_000)
    assert now["recipes"] == then["recipes"]
    assert [hit.url for hit in gleanery.search_pages("値下げ", **on)] == [FLAT]
    assert "# the sites are our own" in (on["project"] / "gleanery.yaml").read_text("utf-8")

    gleanery.reextract(**on)
    assert answers_of(**on) == now
    assert [(record.id, record.first_seen) for record in gleanery.read_records(**on)] == rows


def test_its_model_still_learns(saved):
    pages = json.loads((saved / "pages.json").read_text("utf-8"))
    (page := saved / "flat.html").write_text(pages[FLAT], "utf-8")
    [record] = gleanery.extract_records(page, gleanery.learn_recipe(page, "realestate", model=saved / "model"))
    assert record.data["price"]["amount"] == 120_000
