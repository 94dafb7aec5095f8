"""Drift, repair, what is held back, and a recipe's versions."""

import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from gleanery.api.changes import changes
from gleanery.api.edits.recipes import accept, recipe_difference, recipe_versions, restore_recipe
from gleanery.api.edits.reextract import reextract
from gleanery.api.tables.views import some_records
from gleanery.cli.app import build_app
from gleanery.errors import InputError
from gleanery.project.project import open_project
from gleanery.project.status import status
from gleanery.recipe import Rule
from gleanery.recipe.file import load_recipe, save_recipe
from gleanery.search.table_view import View
from tests.pipeline.revisit.test_revisit import with_rule
from tests.support.redesigns import HONEST, REDESIGNS, Outcome, in_rows, outcome_of, rebuilt
from tests.support.shop import harvested, lamp, lamp_page, layout, prices_in, records_in, true_prices


def show(shop, page_of, numbers=range(24)):
    shop.pages |= {f"/lamp/{number}": page_of(lamp(number)) for number in numbers}


def colours_in(project):
    return {record.data["title"]: record.data["colour"] for record in records_in(project)}


def command(*words):
    return CliRunner().invoke(build_app(), list(map(str, words)))


COLOURS = {lamp(number)["title"]: lamp(number)["colour"] for number in range(24)}
READ_AS_BEFORE = {"new URLs", "swapped columns", "an item pushed in"}
"""The redesigns in which the rules still find their values, by a label or by what they expect."""


@pytest.mark.parametrize("kind", REDESIGNS)
def test_a_redesign_is_survived_within_one_harvest(kind, tmp_path):
    outcome = outcome_of(REDESIGNS[kind], tmp_path)
    assert outcome == Outcome(True, 0, 0, 0, was_repaired=kind not in READ_AS_BEFORE, has_warned=False)


@pytest.mark.parametrize("kind", HONEST)
def test_an_honest_change_is_no_drift(kind, tmp_path):
    assert outcome_of(HONEST[kind], tmp_path) == Outcome(True, 0, 0, 0, was_repaired=False, has_warned=False)


def test_a_repair_is_a_version_with_a_difference_and_a_way_back(shop, schema, project, database_url):
    recipe = harvested(project, shop.url(), schema, db=database_url).recipe
    learned = recipe.read_text()
    show(shop, lambda v: in_rows(v, {"Colour": "Finish"}))
    assert harvested(project).changes == {}
    assert [version.origin for version in recipe_versions(project)] == ["learned", "repaired"]
    assert re.search(r"^\+ +label: Finish$", recipe_difference(project), re.MULTILINE)
    assert "Finish" in command("recipes", "--project", project, "--diff", 2).stdout
    restore_recipe(project, version=1)
    assert recipe.read_text() == learned
    assert set(colours_in(project).values()) == {None}
    assert command("recipes", "--project", project, "--restore", 2).exit_code == 0
    assert colours_in(project) == COLOURS
    assert {change.kind for change in changes(project)} == {"new"}
    with pytest.raises(InputError, match="Its latest is 4"):
        restore_recipe(project, version=9)


def test_a_field_that_cannot_be_repaired_is_held_back_until_it_is_accepted(shop, schema, project, database_url):
    harvested(project, shop.url(), schema, db=database_url)
    show(shop, lambda v: in_rows(v | {"price": v["price"] + 1}, order=("Price", "Weight")))
    assert command("harvest", "--project", project, "--strict").exit_code == 3
    assert command("harvest", "--project", project).exit_code == 0
    reextract(project)
    [attention] = status(project)[0].attention
    assert attention.startswith("Held back colour on 24 pages")
    assert colours_in(project) == COLOURS
    assert prices_in(project) == {title: price + 1 for title, price in true_prices().items()}
    assert not accept(project).needs_attention
    assert set(colours_in(project).values()) == {None}


def test_a_pinned_rule_is_left_to_its_author_whose_edit_ends_the_doubt(shop, schema, project):
    recipe = harvested(project, shop.url(), schema).recipe
    with_rule(recipe, "colour", "//tr[2]/td")
    harvested(project)
    show(shop, lambda v: in_rows(v, order=("Price", "Weight", "Colour")))
    assert "changed places" in harvested(project).attention[0]
    assert colours_in(project) == COLOURS
    with_rule(recipe, "colour", "//tr[3]/td")
    assert harvested(project).attention == []
    assert colours_in(project) == COLOURS


def test_nothing_is_learned_from_a_block_page_and_the_doubt_ends_with_it(shop, schema, project):
    harvested(project, shop.url(), schema)
    words = "<p>Our systems have noticed something about your visit, and a colleague will look into it soon.</p>"
    show(shop, lambda v: layout("Hold on", f"<h1>Hold on</h1>{words * 4}<p>Case {v['weight'] * 7919}, fee $1.00"))
    assert "shows nothing of its record" in harvested(project).attention[0]
    assert [version.origin for version in recipe_versions(project)] == ["learned"]
    assert prices_in(project) == true_prices()
    show(shop, lamp_page)
    site = harvested(project)
    assert (site.attention, site.changes) == ([], {})


def test_a_redesign_is_repaired_across_a_pause(shop, schema, project):
    harvested(project, shop.url(), schema)
    show(shop, rebuilt)
    for _ in range(4):
        site = harvested(project, max_pages=8)
        assert colours_in(project) == COLOURS
    assert (site.state, site.attention, site.changes) == ("finished", [], {})


def test_the_pages_behind_a_followed_link_are_repaired_or_held_back(shop, schema, project):
    def makers(fact):
        for n in range(8):
            story = f"<p>Workshop {n} has made shades and stands by hand for many years, in a hall by the river.</p>"
            shop.pages[f"/maker/{n}"] = layout(f"Workshop {n}", f"<h2>Workshop {n}</h2>{fact(1950 + n)}{story}")

    def years():
        return {record.data["maker"]["founded"] for record in records_in(project)}

    def held_in(table):
        with open_project(project) as opened:
            return [record.held for record in some_records(opened, table, View(), 0, 50)[1]]

    link = "<tr><th>Maker<td><a href=/maker/{0}>Workshop {0}</a></table>"
    show(shop, lambda v: lamp_page(v).replace("</table>", link.format(v["weight"] % 8)))
    makers("<dl><dt>Founded<dd>{}</dl>".format)
    maker = "  maker:\n    key: [url]\n    fields: {name: text, url: {type: url, follow: true}, founded: year}\n"
    schema.write_text(schema.read_text() + maker)
    harvested(project, shop.url(), schema)
    assert years() == set(range(1950, 1958))
    makers("<div class=fact><em>Since</em> <b>{}</b></div>".format)
    site = harvested(project)
    assert (years(), site.attention, site.changes) == (set(range(1950, 1958)), [], {})
    makers(lambda year: "")
    assert "behind maker.url" in harvested(project).attention[0]
    assert years() == set(range(1950, 1958))
    assert all("maker.founded" in held for table in ("lamp", "maker") for held in held_in(table))
    assert not accept(project).needs_attention
    assert years() == {None} and not any(held_in("lamp"))


def test_two_fields_that_change_places_behind_a_followed_link_are_noticed(shop, schema, project):
    def makers(order):
        for n in range(8):
            years = "".join(f"<li>{year + n}" for year in (1950, 1980)[::order])
            story = f"<p>Workshop {n} has made shades and stands by hand for many years, in a hall by the river.</p>"
            shop.pages[f"/maker/{n}"] = layout(f"Workshop {n}", f"<h2>Workshop {n}</h2><ul>{years}</ul>{story}")

    def years():
        return {record.data["maker"]["founded"] for record in records_in(project)}

    link = "<tr><th>Maker<td><a href=/maker/{0}>Workshop {0}</a></table>"
    show(shop, lambda v: lamp_page(v).replace("</table>", link.format(v["weight"] % 8)))
    makers(1)
    maker = "  maker:\n    key: [url]\n    fields: {name: text, url: {type: url, follow: true}, founded: year}\n"
    schema.write_text(schema.read_text() + maker)
    path = harvested(project, shop.url(), schema, settings={"keep_versions": 0}).recipe
    recipe = load_recipe(path)
    linked = recipe.linked["maker.url"] | {"founded": Rule(xpath="//main/ul/li[1]")}
    save_recipe(replace(recipe, linked={"maker.url": linked}), path)
    harvested(project)
    assert years() == set(range(1950, 1958))
    makers(-1)
    site = harvested(project)
    assert "Repaired founded: the value has changed places with another." in site.notices
    assert (years(), site.changes) == (set(range(1950, 1958)), {})


def test_a_doubt_about_rare_fields_does_not_cost_a_new_page_its_record(shop, project, tmp_path):
    rare = {"Maker": "Works", "Material": "Brass", "Origin": "Valley"}
    fields = "".join(f"  {label.lower()}: text\n" for label in rare)
    (schema := tmp_path / "rare.yaml").write_text(f"name: lamp\nfields:\n  title: text\n  price: money\n{fields}")

    def with_rows(values, shown=True):
        rows = "".join(f"<tr><th>{label}<td>{word} {values['weight']}" for label, word in rare.items())
        return lamp_page(values).replace("</table>", rows * shown + "</table>")

    show(shop, with_rows, range(0, 24, 3))
    harvested(project, shop.url(), schema)
    assert sum(bool(record.data["maker"]) for record in records_in(project)) == 8
    show(shop, lambda v: with_rows(v, shown=False), range(0, 30, 3))
    shop.link("/lamp/24", "/lamp/27")
    assert harvested(project).attention[0].startswith("Held back maker, material, origin")
    assert prices_in(project).keys() == {lamp(number)["title"] for number in (*range(25), 27)}
