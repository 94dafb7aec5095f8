from gleanery.learn.own_links import without_overruled
from gleanery.recipe import Recipe, Rule
from gleanery.schema.layout import PAGE
from tests.learn.sites import schema_of


def test_a_cards_guess_is_dropped_only_where_the_own_page_has_a_surer_rule():
    cards = {
        "tools": Rule(xpath="./i", confidence=0.5),
        "place": Rule(xpath="./b", confidence=0.5),
        "title": Rule(xpath="./h3", confidence=0.9),
        "level": Rule(xpath="./u", confidence=0.5, pinned=True),
    }
    own = dict.fromkeys(cards, Rule(xpath="//p", confidence=0.95)) | {"place": Rule()}
    schema = schema_of(dict.fromkeys(cards, "text"))
    recipe = without_overruled(Recipe(schema, cards, records=Rule(xpath="//li"), linked={PAGE: own}))
    assert recipe.fields == cards | {"tools": Rule()}
