"""Reading stored pages again loses nothing unasked, and is done whole or not at all."""

import pytest
from sqlalchemy import text

from gleanery import InputError, accept, changes, recipe_versions, reextract, restore_recipe, status
from gleanery.errors import GleaneryError
from gleanery.project.project import open_project
from tests.support.server import Reply
from tests.support.shop import SCHEMA, harvested, lamp, lamp_page, layout, prices_in, records_in, rows_of, true_prices

IDENTITIES = "SELECT _page, _id, _first_seen FROM lamp WHERE _gone_at IS NULL ORDER BY _page"


def agree(losses):
    return True


def execute(project, statement):
    with open_project(project) as opened, opened.database.transaction() as connection:
        connection.execute(text(statement))


def test_a_new_key_keeps_ids_and_a_stop_on_the_way_changes_nothing(shop, schema, project, database_url):
    recipe = harvested(project, shop.url(), schema, db=database_url).recipe
    before, its_text = rows_of(project, IDENTITIES), recipe.read_text()
    schema.write_text(SCHEMA + "key: [title]\n")

    def stop(progress):
        if progress.stage == "extracting":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reextract(project, confirm=agree, progress=stop)
    assert (rows_of(project, IDENTITIES), recipe.read_text(), len(recipe_versions(project))) == (before, its_text, 1)
    reextract(project, confirm=agree)
    assert rows_of(project, IDENTITIES) == before
    shop.pages["/lamp/3"] = lamp_page(lamp(3) | {"price": 30})
    assert harvested(project).changes == {"changed": 1}
    assert list(changes(project))[-1].record_id == {url: id for url, id, _ in before}[shop.url("/lamp/3")]


def test_a_key_that_merges_different_records_is_reported(shop, schema, project):
    schema.write_text(SCHEMA + "key: [colour]\n")
    [said] = harvested(project, shop.url(), schema).attention
    assert said.startswith("Different records have the same colour, and were merged into 5 of the rows")
    schema.write_text(SCHEMA + "key: [title]\n")
    assert reextract(project, confirm=agree).sites[0].attention == []
    assert prices_in(project) == true_prices()


def test_a_version_that_would_empty_the_table_is_not_restored_unasked(shop, schema, project):
    recipe = harvested(project, shop.url(), schema).recipe
    learned = recipe.read_text()
    recipe.write_text("format: 1\nfields: {title: //h6}" + learned[learned.index("\npages:") :])
    assert 'Now "lamp" has 0 records instead of 24.' in reextract(project).sites[0].notices
    restore_recipe(project, version=1)
    with pytest.raises(InputError, match='"lamp" has 0 records instead of 24'):
        restore_recipe(project, version=2)
    assert (prices_in(project), recipe.read_text(), len(recipe_versions(project))) == (true_prices(), learned, 3)
    assert restore_recipe(project, version=2, confirm=agree).records == 0


def test_a_restored_version_is_not_repaired_and_accept_says_what_it_empties(shop, schema, project):
    harvested(project, shop.url(), schema)
    for number in range(24):
        page = shop.pages[f"/lamp/{number}"].replace("<th>Price", "<th>You pay")
        shop.pages[f"/lamp/{number}"] = page.replace(f"<tr><th>Colour<td>{lamp(number)['colour']}", "")
    assert harvested(project).attention
    assert 'Now "colour" is emptied in 24 of 24 records.' in accept(project).sites[0].notices
    restore_recipe(project, version=1, confirm=agree)
    assert recipe_versions(project)[-1].origin == "restored"


@pytest.mark.parametrize("damage", ["DROP TABLE lamp", "ALTER TABLE lamp DROP COLUMN colour"])
def test_a_dropped_table_or_column_is_named_and_built_anew(shop, schema, project, damage):
    harvested(project, shop.url(), schema)
    execute(project, damage)
    for command in (records_in, harvested, reextract):
        with pytest.raises(GleaneryError, match=r"(?s)missing.*reextract"):
            command(project)
    reextract(project, confirm=agree)
    assert prices_in(project) == true_prices()
    assert min(record.id for record in records_in(project)) > 24


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE gleanery_contents SET body = x'28b52ffd00112233' WHERE key % 2 = 0",
        "UPDATE gleanery_contents SET body = 'text'",
        "DELETE FROM gleanery_contents WHERE key % 3 = 0",
        "UPDATE gleanery_dictionaries SET body = substr(body, 1, 40)",
    ],
)
def test_damaged_pages_are_named_and_fetched_again(shop, schema, project, damage):
    harvested(project, shop.url(), schema)
    for path in shop.pages:
        shop.pages[path] += "<!-- pages of a later run are compressed against a dictionary -->"
    harvested(project)
    before = rows_of(project, IDENTITIES)
    execute(project, damage)
    assert any("which are damaged" in notice for notice in reextract(project).sites[0].notices)
    assert status(project)[0].records == 24
    assert harvested(project).changes == {}
    assert reextract(project).sites[0].notices == []
    assert (prices_in(project), rows_of(project, IDENTITIES)) == (true_prices(), before)


def test_a_harvest_that_adds_a_field_to_a_keyless_table_keeps_its_rows(serve, schema, project):
    cells = "<tr><td>{title}<td>${price}.00<td>{colour}"
    rows = "".join(cells.format(**lamp(number)) for number in range(12))
    site = serve({"/": Reply(layout("Lamps", f"<table><tr><th>Title<th>Price<th>Colour{rows}</table>"))})
    schema.write_text(SCHEMA.replace("  colour: text\n", "") + "per_page: many\n")
    harvested(project, site.url(), schema)
    before = rows_of(project, "SELECT title, _id, _first_seen FROM lamp ORDER BY _id")
    schema.write_text(SCHEMA + "per_page: many\n")
    harvested(project)
    assert rows_of(project, "SELECT title, _id, _first_seen FROM lamp WHERE colour > '' ORDER BY _id") == before
    assert rows_of(project, "SELECT count(*) FROM lamp") == [(12,)]
