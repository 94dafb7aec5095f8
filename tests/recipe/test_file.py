import json
from dataclasses import replace

import pytest

from gleanery.errors import InputError
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.file import load_recipe, recipe_from_text, recipe_to_text, save_recipe
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import schema_from_data

SCHEMA = schema_from_data(
    {
        "name": "movie",
        "per_page": "many",
        "fields": {
            "title": {"labels": ["no", "作品名 🎬"]},
            "year": "year",
            "cast": {"many": True, "fields": {"name": "text", "url": {"type": "url", "follow": True}}},
        },
    }
)
TITLE = Rule(xpath="//a[@href='#top']", delimiter="\n", confidence=0.9, alternatives=(Rule(data="json-ld/Movie/name"),))
RECIPE = Recipe(
    SCHEMA,
    {"title": TITLE, "year": Rule(), "cast": Rule(xpath=".//tr", fields={"name": Rule(xpath="td"), "url": Rule()})},
    site="films.test",
    language="no",
    records=Rule(
        xpath="//li[has-class('film')]", span=2, alternatives=(Rule(xpath="//p", fields={"year": Rule(xpath="b")}),)
    ),
    linked={"cast.url": {"name": Rule(xpath="//th[.=$label]", label="Name:\x85\x92")}},
    pages=PagePatterns(
        targets=("/film/*", "*?id=*"), main_content=("//main",), ngrams={f"/{n}: #": n / 7 for n in range(60)}
    ),
)
TEXT = recipe_to_text(RECIPE)


def edited(old, new):
    assert old in TEXT
    return recipe_from_text(TEXT.replace(old, new, 1))


@pytest.mark.parametrize("name", ["r.yaml", "r.JSON"])
def test_what_is_saved_loads_the_same(tmp_path, name):
    save_recipe(RECIPE, tmp_path / name)
    assert load_recipe(tmp_path / name) == RECIPE
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_json_may_be_reformatted(tmp_path):
    save_recipe(RECIPE, tmp_path / "r.json")
    data = json.loads((tmp_path / "r.json").read_bytes())
    assert recipe_from_text(json.dumps(data, indent="\t", sort_keys=True)) == RECIPE


def test_rules_come_first_and_a_blank_asks_to_be_filled():
    assert TEXT.index("format: 1") < TEXT.index("\nfields:") < TEXT.index("\npages:") < TEXT.index("\nschema:")
    assert "  year:\n    xpath:  # not found" in TEXT
    assert max(map(len, TEXT.split("\n"))) <= 120
    assert "pinned:" not in TEXT


def test_a_rule_that_a_person_touched_is_pinned():
    assert edited("#top", "#up").fields["title"].pinned
    assert edited("Movie/name", "Film/name").fields["title"].pinned
    assert edited("xpath:  #", "xpath: //time  #").fields["year"] == Rule(xpath="//time", pinned=True)
    assert edited("year:\n    xpath:  #", "year: //time  #").fields["year"] == Rule(xpath="//time", pinned=True)
    cast = edited("xpath: td", "xpath: th").fields["cast"]
    assert (cast.pinned, cast.fields["name"].pinned) == (False, True)


def test_a_pin_lasts_until_it_is_released():
    text = recipe_to_text(edited("#top", "#up"))
    assert recipe_from_text(text).fields["title"].pinned
    assert not recipe_from_text(text.replace("pinned: true", "pinned: false")).fields["title"].pinned
    assert not edited("confidence: 0.9", "confidence: 1").fields["title"].pinned


def test_a_recipe_by_hand():
    recipe = recipe_from_text("format: 1\nschema: movie\nfields:\n  title: //h1\n")
    assert recipe.fields == {"title": Rule(xpath="//h1", pinned=True)}
    assert recipe_from_text(recipe_to_text(recipe)).fields["cast"].is_blank


def test_comments_stay_with_their_keys(tmp_path):
    path = tmp_path / "r.yaml"
    text = TEXT.replace("  title:\n", "  # Ask the 編集部\n  title:  # mine\n", 1)
    text = text.replace("- /film/*", "- /film/*  # films").replace("Movie/name", "Movie/name  # old layout")
    path.write_text(f"# Top\n{text}# End\n", encoding="utf-8")
    relearned = replace(
        RECIPE,
        fields=RECIPE.fields | {"title": Rule(xpath="//h1"), "year": Rule(xpath="//time")},
        pages=PagePatterns(targets=("/new/*", "/film/*")),
    )
    save_recipe(relearned, path)
    saved = path.read_text(encoding="utf-8")
    assert "  # Ask the 編集部\n  # old layout\n  title:  # mine\n    xpath: //h1\n" in saved
    assert "- /film/*  # films\n" in saved and "# Top\nformat" in saved and saved.endswith("\n# End\n")
    assert "//time\n" in saved
    assert (load_recipe(path), recipe_to_text(relearned, saved)) == (relearned, saved)


def test_comments_outlive_a_broken_file():
    assert recipe_to_text(RECIPE, "# Keep me\nfields: [").endswith("# Keep me\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2\nnovelty: 1", "Upgrade Gleanery"),
        ("format: 1", "format: one", "not a recipe format"),
        ("xpath: td", "xpath: td[", "cannot be run"),
        ("xpath: td", "xpath: td[.=$label]", 'no "label"'),
        ("xpath: td", "xpth: td", 'Did you mean "xpath"?'),
        ("xpath: td", "url: (a", "not a regular expression"),
        ("span: 2", "span: two", "must be a whole number"),
        ("span: 2", "span: 0", "span under 1"),
        ("span: 2", "each: word", "'line', 'paragraph' or 'column'"),
        ("span: 2", "data: script/a", 'both "xpath" and "data"'),
        ("span: 2", "side: left", "'after' or 'before'"),
        ("span: 2", "position: 0", "The first part is 1"),
        ("json-ld/Movie", "jsonld/Movie", "must start with json-ld/"),
        ("  year:\n", "  yaer:\n", 'Did you mean "year"?'),
        ("cast.url:", "cast.uri:", 'Did you mean "cast.url"?'),
        ("//main", "//main[", "cannot be run"),
        ("language: 'no'", "language: no.", "not a language"),
        ("confidence: 0.9", "confidence: 90", "between 0 and 1"),
        ("targets:", "target:", 'Did you mean "targets"?'),
        ("year: year", "year: yr", 'Did you mean "year"?'),
    ],
)
def test_a_mistake_gets_its_line(old, new, message):
    with pytest.raises(InputError) as raised:
        edited(old, new)
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    assert str(raised.value).startswith(f"recipe:{line}: ")
    assert message in str(raised.value)


def test_a_schema_is_not_a_recipe():
    with pytest.raises(InputError, match="not a recipe"):
        recipe_from_text("name: x\nfields: [a]")


def test_each_layout_of_a_list_may_have_its_own_link():
    text = (
        "format: 1\n"
        "records: {xpath: //li, alternatives: [{xpath: //tr, fields: {title: ./td, _page: ./td/a/@href}}]}\n"
        "fields: {title: ./h3, _page: ./a/@href}\nschema: {name: lamp, fields: {title: text}}\n"
    )
    recipe = recipe_from_text(recipe_to_text(recipe_from_text(text)))
    assert recipe.records.alternatives[0].fields["_page"].xpath == "./td/a/@href"
