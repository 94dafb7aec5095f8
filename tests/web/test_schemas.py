"""Sites and schemas as the project's files hold them. Nothing here makes a request to a site."""

import pytest

from gleanery.schema import builtin_names, load_schema, schema_from_data
from tests.support.shop import SCHEMA


def test_a_site_is_added_and_changed_in_the_projects_file(app, project):
    file = project / "gleanery.yaml"
    file.write_text(file.read_text() + "settings:\n  delay: 3  # they are slow\n")
    site = app.ok("POST", "/sites", {"url": "www.a.test/賃貸", "schema_id": "job", "settings": {"exclude": ["/blog/"]}})
    assert (site["name"], site["state"], site["settings"]["delay"]) == ("a.test", "new", 3)
    changed = app.ok("PATCH", "/sites/a.test", {"settings": {"depth": 2}})
    assert (changed["schema_id"], changed["settings"]) == ("job", site["settings"] | {"depth": 2})
    assert app.ok("PATCH", "/sites/a.test", {"schema_id": "nft", "settings": {"depth": None}})["schema_id"] == "nft"
    assert "# they are slow" in file.read_text() and "depth" not in file.read_text()
    app.add_site("https://b.test/")
    assert [each["name"] for each in app.get("/sites", offset=1)["sites"]] == ["b.test"]
    assert app.get("/sites", q="A.TE")["total"] == 1
    for part in ("fields", "runs", "failures", "recipes", "recipes/1"):
        assert "not been harvested" in app.call("GET", f"/sites/a.test/{part}").error[2]
    assert "PostgreSQL" in app.get("/cluster")["unavailable"] and app.call("POST", "/cluster/submit", {}).status == 400
    app.ok("DELETE", "/sites/a.test")
    assert [app.call(method, "/sites/a.test", {}).status for method in ("GET", "PATCH", "DELETE")] == [404] * 3


def test_a_wrong_site_changes_nothing(app, project):
    app.add_site("https://a.test/")
    before = (project / "gleanery.yaml").read_text()
    for wrong, words in [
        ({"url": "https://a.test"}, "already, as the site a.test"),
        ({"url": "no address"}, "not a web address"),
        ({"url": "https://ann:secret@b.test/"}, "can't hold a password"),
        ({"schema_id": "movi"}, 'Did you mean "movie"'),
        ({"schema_id": str(project / "gleanery.yaml")}, "no schema"),
        ({"settings": {"delay": -1}}, "settings.delay"),
        ({"settings": {"browser": "program"}}, "settings.browser"),
        ({"settings": {"headers": {"A": "${HOME}"}}}, "settings.headers"),
    ]:
        status, _, message = app.call("POST", "/sites", {"url": "https://b.test/"} | wrong).error
        assert status == 400 and words in message
    assert (project / "gleanery.yaml").read_text() == before


def test_a_mistake_in_the_projects_file_is_told_with_its_line(app, project):
    (project / "gleanery.yaml").write_text("format: 1\nsights: {}\n")
    assert "gleanery.yaml:2" in app.call("GET", "/sites").error[2]


def test_each_built_in_schema_comes_as_text_and_as_data(app):
    schemas = app.get("/schemas")["schemas"]
    assert [schema["id"] for schema in schemas] == list(builtin_names())
    for schema in schemas:
        checked = app.ok("POST", "/schemas/check", {"definition": schema["definition"]})
        assert (checked["text"], schema_from_data(checked["definition"])) == (schema["text"], load_schema(schema["id"]))


def test_an_edit_keeps_the_comments_of_the_fields_that_stay(app, project):
    text = "# Mine\nname: ../賃貸 a\nfields:\n  title: text  # A flat\n  fee: money  # 3000円\n"
    added = app.ok("POST", "/schemas", {"text": text})
    assert (added["id"], added["remarks"]) == ("賃貸_a.yaml", {"title": "A flat", "fee": "3000円"})
    assert "already" in app.call("POST", "/schemas", {"text": text}).error[2]
    edit = {"text": text, "definition": {"name": "flat", "fields": {"fee": {"type": "money", "many": False}}}}
    app.ok("PUT", "/schemas/%E8%B3%83%E8%B2%B8_a.yaml", edit)
    assert (project / "schemas" / added["id"]).read_text() == "# Mine\nname: flat\nfields:\n  fee: money  # 3000円\n"


def test_editing_a_built_in_schema_moves_its_sites_to_a_copy(app):
    sites = [app.add_site(f"https://{name}.test/", "job") for name in "ab"]
    own = {"text": "name: job\nextends: job\nfields: {perks: text}\n"}
    assert "would share a table" in app.call("POST", "/schemas", own).error[2]
    assert app.ok("PUT", "/schemas/job", own)["sites"] == ["a.test", "b.test"]
    assert {app.get(site)["schema_id"] for site in sites} == {"job.yaml"}
    assert "Use job.yaml" in app.call("POST", "/sites", {"url": "c.test", "schema_id": "job"}).error[2]
    assert "perks" not in app.get("/schemas/job")["text"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({}, "give text or definition"),
        ({"text": ""}, "The schema"),
        ({"text": "name: a\nfields:\n  rent: mony\n"}, 'The schema:3: field "rent"'),
        ({"text": "name: a\nextends: ../gleanery.yaml\n"}, "only extend a built-in"),
        ({"definition": {"name": "a", "extends": "../gleanery.yaml"}}, "only extend a built-in"),
        ({"definition": {"name": "gleanery_sites", "fields": {"a": "text"}}}, "reserved"),
        (
            {
                "definition": {"name": "a", "fields": {"a": "text"}},
                "text": "[",
            },
            "The schema:",
        ),
    ],
)
def test_a_wrong_schema_leaves_the_file_as_it_was(app, project, source, words):
    app.ok("POST", "/schemas", {"text": SCHEMA})
    status, _, message = app.call("PUT", "/schemas/lamp.yaml", source).error
    assert status == 400 and words in message
    assert (project / "schemas/lamp.yaml").read_text() == SCHEMA


def test_a_file_that_was_broken_by_hand_is_listed_and_can_be_mended(app, project):
    app.ok("POST", "/schemas", {"text": SCHEMA})
    (project / "schemas/lamp.yaml").write_text("fields: [")
    broken = app.get("/schemas")["schemas"][-1]
    assert (broken["text"], broken["definition"]) == ("fields: [", None) and "lamp.yaml" in broken["error"]
    assert app.call("POST", "/sites", {"url": "a.test", "schema_id": "lamp.yaml"}).error[2] == broken["error"]
    assert app.ok("PUT", "/schemas/lamp.yaml", {"text": SCHEMA})["error"] is None
    assert app.call("GET", "/schemas/..").status == app.call("PUT", "/schemas/b.yaml", {"text": SCHEMA}).status == 404
