"""When a survey says that it may have taken the wrong pages."""

from types import SimpleNamespace

import pytest

from gleanery.explore.survey.doubts import doubts_about_pages
from gleanery.explore.survey.groups import Group
from gleanery.explore.survey.verdict import Decision
from gleanery.learn.trials import Trial
from gleanery.recipe import Recipe
from gleanery.schema.sources import as_schema
from tests.support.driver import Run
from tests.support.sites import Portal, products, schema_of


def test_a_far_larger_series_with_a_field_that_the_records_lack_is_a_doubt():
    schema = as_schema({"name": "bird", "fields": {"name": "text", "place": "text", "wingspan": "text"}})

    def group(folder, records, verdict, **found):
        pages = [SimpleNamespace(url=f"https://birds.test/{folder}/{n}", key=n, liked=False) for n in range(5)]
        return Group(pages, Trial(Recipe(schema, {}), [], found), found, records, verdict)

    def doubts(records):
        posts = group("posts", 10, "target", name=0.9, place=0.9, wingspan=0)
        species = group("species", records, "other", name=0.9, place=0, wingspan=0.4)
        return list(doubts_about_pages(Decision([posts, species], {}, posts), set(), 200))

    assert "https://birds.test/species/0, seem to have the wingspan" in doubts(150)[0]
    assert doubts(20) == []


@pytest.mark.parametrize(
    ("wanted", "is_doubted"), [(("director", "runtime", "studio", "genre"), True), (("sku",), False)]
)
def test_pages_that_give_little_of_the_schema_are_a_doubt(wanted, is_doubted):
    schema = schema_of("product", None, title="text", brand="text", **dict.fromkeys(wanted, "text"))
    run = Run(Portal([products(12)]), schema, "/catalog/").harvest()
    doubts = [doubt for doubt in run.verdict.memory["doubts"] if "hardly any director or runtime or studio" in doubt]
    assert (len(run.targets), len(doubts)) == (12, is_doubted)
