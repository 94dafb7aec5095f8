"""What one site of a project teaches the next."""

import json

from tests.support.shop import Shop, harvested, records_in


def test_an_example_on_one_site_finds_the_field_on_the_next(project, tmp_path):
    (schema := tmp_path / "lamp.yaml").write_text("name: lamp\nfields:\n  title: text\n  price: money\n  zorb: text\n")
    with Shop(6) as first, Shop(6) as second:
        (examples := tmp_path / "examples.jsonl").write_text(
            json.dumps({"url": first.url("/lamp/1"), "fields": {"zorb": "Green"}})
        )
        harvested(project, first.url(), schema, settings={"examples": examples})
        harvested(project, second.url(), schema)
        taught = [record.data["zorb"] for record in records_in(project) if record.url.startswith(second.url())]
    assert sorted(taught) == ["Black", "Blue", "Green", "Red", "Red", "White"]
