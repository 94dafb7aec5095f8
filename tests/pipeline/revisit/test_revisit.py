"""A second harvest: what has changed on the site, in the schema or in the recipe."""

from dataclasses import replace

import pytest

from gleanery.api.edits.reextract import reextract
from gleanery.errors import InputError
from gleanery.pipeline.process.extract import Extraction
from gleanery.pipeline.revisit import drift_check
from gleanery.project.project import writing_to
from gleanery.project.recipe_files import RecipeConflict
from gleanery.project.site import sites_of
from gleanery.recipe.file import load_recipe, save_recipe
from gleanery.store.recipes import add_recipe_version
from tests.support.server import Reply
from tests.support.shop import Shop, harvested, lamp, lamp_page, layout, prices_in, records_in, rows_of, true_prices


def dated(shop):
    urls = "".join(f"<url><loc>{shop.url(f'/lamp/{n}')}</loc><lastmod>2020-01-01</lastmod></url>" for n in range(24))
    shop.routes["/sitemap.xml"] = f"<urlset>{urls}</urlset>"


def with_rule(recipe, field, xpath):
    """Edit the file as a person would."""
    before, _, after = recipe.read_text().partition(f"  {field}:\n")
    lines = after.split("\n")
    rest = next(number for number, line in enumerate(lines) if not line.startswith("    "))
    recipe.write_text(f"{before}  {field}:\n    xpath: {xpath}  # mine\n" + "\n".join(lines[rest:]))


@pytest.mark.parametrize("etags", [True, False])
def test_only_a_changed_page_is_stored_and_extracted_again(schema, project, monkeypatch, etags):
    with Shop(etags=etags) as shop:
        harvested(project, shop.url(), schema)
        shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999})
        shop.forget()
        extracted, put = [], Extraction.put
        monkeypatch.setattr(Extraction, "put", lambda *given: extracted.append(given[1].url) or put(*given))
        site = harvested(project)
    assert site.counts == {"requests": 29, "new": 0, "changed": 1, "unchanged": 28}
    assert len(shop.sent) == (1 if etags else 29)
    assert extracted == [shop.url("/lamp/7")]
    assert prices_in(project) == true_prices() | {lamp(7)["title"]: 999}
    assert rows_of(project, "SELECT count(*) FROM gleanery_recipes") == [(1,)]


def test_by_default_a_sitemap_date_hides_no_change(shop, schema, project):
    dated(shop)
    harvested(project, shop.url(), schema)
    shop.forget()
    harvested(project)
    assert sum(path.startswith("/lamp/") for path in shop.paths) == 24


def test_trusted_sitemap_dates_save_requests_but_a_sample_is_checked(shop, schema, project):
    dated(shop)
    harvested(project, shop.url(), schema, settings={"trust_sitemap_dates": True})
    shop.forget()
    assert harvested(project).counts["unchanged"] == 29
    assert 5 <= sum(path.startswith("/lamp/") for path in shop.paths) <= 16


def test_sitemap_dates_that_lie_are_not_believed(shop, schema, project):
    dated(shop)
    harvested(project, shop.url(), schema, settings={"trust_sitemap_dates": True})
    for number in range(24):
        shop.pages[f"/lamp/{number}"] = lamp_page(lamp(number) | {"price": 500 + number})
    harvested(project)
    assert sorted(prices_in(project).values()) == list(range(500, 524))


def test_a_failed_url_is_tried_again_while_it_is_linked(shop, schema, project):
    shop.routes["/lamp/5"] = Reply(status=404)
    about = shop.pages["/about"]
    shop.link("/dead")
    assert harvested(project, shop.url(), schema).failed == {"not_found": 2}
    del shop.routes["/lamp/5"]
    shop.pages["/about"] = about
    shop.forget()
    assert harvested(project).records == 24
    assert "/dead" not in shop.paths


def test_a_record_is_revisited_after_its_last_link_has_gone(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.pages["/lamps/page/1"] = shop.pages["/lamps/page/1"].replace("href=/lamp/7>", "href=/lamp/8>")
    shop.pages["/lamp/7"] = lamp_page(lamp(7) | {"price": 999})
    harvested(project)
    assert prices_in(project)[lamp(7)["title"]] == 999


def test_a_notice_replaces_neither_the_record_nor_the_stored_page(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.pages["/lamp/3"] = "<h1>Before you continue</h1>"
    assert sum(harvested(project).failed.values()) == 1
    assert prices_in(project) == true_prices()
    reextract(project)
    assert prices_in(project) == true_prices()


def test_a_site_that_is_down_loses_nothing(shop, schema, project):
    harvested(project, shop.url(), schema)
    shop.routes["*"] = Reply(status=503)
    assert "503" in harvested(project).error
    assert prices_in(project) == true_prices()


def test_a_new_field_is_filled_from_the_stored_pages(shop, schema, project):
    harvested(project, shop.url(), schema)
    schema.write_text(schema.read_text() + "  weight: integer\n")
    shop.forget()
    harvested(project)
    assert shop.sent == []
    assert sorted(record.data["weight"] for record in records_in(project)) == [lamp(n)["weight"] for n in range(24)]


def test_a_change_that_would_drop_data_stops_before_any_request(shop, schema, project):
    harvested(project, shop.url(), schema)
    schema.write_text(schema.read_text().replace("  colour: text\n", ""))
    shop.forget()
    with pytest.raises(InputError, match="reextract"):
        harvested(project)
    assert shop.requests == []
    assert all(record.data["colour"] for record in records_in(project))


def test_an_edited_rule_takes_effect_and_outlasts_relearning(shop, schema, project):
    recipe = harvested(project, shop.url(), schema).recipe
    with_rule(recipe, "colour", "//button")
    harvested(project)
    assert {record.data["colour"] for record in records_in(project)} == {"Add to cart"}
    schema.write_text(schema.read_text() + "  weight: integer\n")
    harvested(project)
    assert {record.data["colour"] for record in records_in(project)} == {"Add to cart"}
    assert "# mine" in recipe.read_text()
    origins = rows_of(project, "SELECT origin FROM gleanery_recipes ORDER BY version")
    assert origins == [("learned",), ("edited",), ("learned",)]


def test_edited_patterns_decide_which_stored_pages_give_records(shop, schema, project):
    recipe = harvested(project, shop.url(), schema).recipe
    learned = load_recipe(recipe)
    save_recipe(replace(learned, pages=learned.pages.model_copy(update={"others": ("/lamp/3",)})), recipe)
    shop.routes["*"] = Reply(status=404)
    assert harvested(project).records == 23
    save_recipe(learned, recipe)
    harvested(project)
    assert prices_in(project) == true_prices()


def test_like_corrects_the_kind_of_page_and_the_wrong_records_go(shop, schema, project):
    for number in range(8):
        story = f"<p>In week {number} we wrote down what we know about light, shades and switches for our readers.</p>"
        shop.pages[f"/news/{number}"] = layout(
            f"Week {number}", f"<div class=post><h1>Week {number}</h1>{story * 3}</div>"
        )
        shop.link(f"/news/{number}")
    harvested(project, shop.url(), schema, settings={"like": ["/news/1"]})
    assert all("/news/" in record.url for record in records_in(project))
    assert len(records_in(project)) == 8
    harvested(project, settings={"like": ["/lamp/1"]})
    assert sorted(record.url for record in records_in(project)) == sorted(shop.url(f"/lamp/{n}") for n in range(24))


def test_an_edit_during_the_crawl_is_taken_in(shop, schema, project):
    edited = []

    def edit(now):
        if now.stage == "crawling" and not edited:
            edited.append(with_rule(project / "recipes" / f"{now.site}.yaml", "colour", "//button"))

    harvested(project, shop.url(), schema, progress=edit)
    assert {record.data["colour"] for record in records_in(project)} == {"Add to cart"}


def test_a_mistake_in_a_recipe_is_not_taken_in(shop, schema, project):
    recipe = harvested(project, shop.url(), schema).recipe
    with_rule(recipe, "colour", "//td[")
    with pytest.raises(InputError, match=rf"{recipe.name}:\d+: "):
        harvested(project)
    assert rows_of(project, "SELECT count(*) FROM gleanery_recipes") == [(1,)]


def test_if_file_and_database_both_changed_neither_is_overwritten(shop, schema, project):
    recipe = harvested(project, shop.url(), schema).recipe
    theirs = recipe.read_text() + "# from another machine\n"
    with writing_to(project) as opened:
        site = sites_of(opened)[0]
        with opened.database.transaction() as connection:
            add_recipe_version(connection, site.id, theirs, "edited")
    with_rule(recipe, "colour", "//button")
    ours = recipe.read_text()
    with pytest.raises(RecipeConflict, match="Neither was overwritten"):
        harvested(project)
    assert recipe.read_text() == ours
    recipe.unlink()
    harvested(project)
    assert recipe.read_text() == theirs


def test_a_token_or_a_price_edited_in_the_same_layout_needs_no_check(shop, schema, project, monkeypatch):
    harvested(project, shop.url(), schema)
    checked, review = [], drift_check.review
    monkeypatch.setattr(drift_check, "review", lambda *given: checked.extend(given[1]) or review(*given))
    for path in shop.pages:
        shop.pages[path] += "Visitor number 4711"
    shop.pages["/lamp/2"] = shop.pages["/lamp/2"].replace("$26.00", "$25.00")
    shop.pages["/lamp/3"] = shop.pages["/lamp/3"].replace("$29.00", "$290.00")
    shop.pages["/lamp/4"] += "<section class='new wide dark shiny'><aside class='more offers'></aside></section>"
    assert harvested(project).changes == {"changed": 2}
    assert {visit.now.page.url for visit in checked} == {shop.url("/lamp/3"), shop.url("/lamp/4")}
    assert rows_of(project, "SELECT count(*) FROM gleanery_versions") == [(24,)]
    assert rows_of(project, "SELECT * FROM gleanery_pages WHERE kind = 'target' AND extracted_with IS NULL") == []
