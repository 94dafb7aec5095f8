import pytest

from gleanery.api.edits.reextract import reextract
from gleanery.api.export import export
from gleanery.api.records import read_records
from gleanery.errors import GleaneryError, InputError
from gleanery.page.archives.saved import read_pages
from tests.support.shop import SCHEMA, Shop, harvested, lamp, rows_of


def column(project, name, **options):
    return {record.data["title"]: record.data[name] for record in read_records(project, **options)}


def truth(name, convert=lambda value: value):
    return {lamp(number)["title"]: convert(lamp(number)[name]) for number in range(24)}


def test_a_new_field_is_learned_for_every_site_with_no_request(shop, schema, project, database_url):
    with Shop() as other:
        harvested(project, [shop.url("/"), other.url("/")], schema, db=database_url)
    before = rows_of(project, "SELECT _id, _page, _first_seen, _last_seen FROM lamp ORDER BY _id")
    shop.forget()
    schema.write_text(SCHEMA + "  weight: integer\n")
    summary = reextract(project)
    assert [column(project, "weight", site=site.name) for site in summary.sites] == [truth("weight")] * 2
    assert rows_of(project, "SELECT _id, _page, _first_seen, _last_seen FROM lamp ORDER BY _id") == before
    assert not shop.requests


def test_a_loss_needs_a_yes(shop, schema, project, gleanery):
    harvested(project, shop.url("/"), schema)
    schema.write_text(SCHEMA.replace("price: money", "price: text"))
    refused = gleanery("reextract", "--project", project)
    assert refused.returncode == 2 and '"price" of "lamp" changes from money to text' in refused.stderr
    assert column(project, "price") == truth("price", lambda amount: {"amount": amount, "currency": "USD"})
    assert gleanery("reextract", "--project", project, "--yes").returncode == 0
    assert column(project, "price") == truth("price", "${}.00".format)


def test_a_broken_recipe_stops_it_before_anything_is_dropped(shop, schema, project):
    recipe = harvested(project, shop.url("/"), schema).recipe
    recipe.write_text(recipe.read_text().replace("xpath: ", "xpath: //[", 1))
    schema.write_text(SCHEMA.replace("  colour: text\n", ""))
    with pytest.raises(InputError, match="cannot be run"):
        reextract(project, confirm=lambda losses: True)
    assert column(project, "colour") == truth("colour")


def test_rows_that_only_the_former_rules_gave_are_deleted(shop, schema, project):
    schema.write_text(SCHEMA + "key: title\n")
    recipe = harvested(project, shop.url("/"), schema).recipe
    text = recipe.read_text()
    recipe.write_text("format: 1\nfields: {title: //title}" + text[text.index("\npages:") :])
    reextract(project)
    assert {title for (title,) in rows_of(project, "SELECT title FROM lamp")} == {
        f"{t} | Lumen" for t in truth("title")
    }


def test_a_project_with_pages_only(shop, project, tmp_path):
    harvested(project, shop.url("/"))
    for command in (reextract, export):
        with pytest.raises(GleaneryError, match="--schema"):
            command(project)
    export(project, tmp_path / "pages.warc.gz")
    assert len(list(read_pages([tmp_path / "pages.warc.gz"]))) == len(shop.pages)
