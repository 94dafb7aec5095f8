from dataclasses import replace

from gleanery.learn.learner import learn_recipe
from gleanery.learn.precedents import LearnedSite, known_labels, with_precedents
from gleanery.recipe import Rule
from tests.learn.sites import data, pages, schema_of

SCHEMA = schema_of({"title": "text", "zorb": "text"}, per_page="one")
KINDS = ["Fennick", "Oolong", "Brisket", "Quartz"]


def read(site, *others):
    recipe = learn_recipe(site, with_precedents(SCHEMA, others))
    return data(replace(recipe, schema=SCHEMA), site[1])["zorb"]


def labelled_site():
    return pages(f"<dl><dt>Batch</dt><dd>Lot {kind[::-1]}</dd><dt>Quibble</dt><dd>{kind}</dd></dl>" for kind in KINDS)


def test_a_label_that_was_corrected_on_one_site_is_sought_on_the_next():
    assert read(labelled_site()) is None
    corrected = LearnedSite({"zorb": Rule(xpath="//dd", label="Quibble:", pinned=True)}, [], [])
    assert read(labelled_site(), corrected) == "Oolong"


def test_the_values_of_one_site_are_known_on_the_next_without_a_label():
    site = pages(f"<div><p class=a>{kind[::-1].title()}</p><p class=b>{kind}</p></div>" for kind in KINDS)
    assert read(site) is None
    sure = LearnedSite({"zorb": Rule(xpath="//i", confidence=0.95)}, [{"zorb": kind} for kind in KINDS[:3]], [])
    assert read(site, sure) == "Oolong"


def test_a_guess_is_not_passed_on_unless_an_example_bears_it_out():
    guess = {"zorb": Rule(xpath="//dd", label="Quibble", confidence=0.5)}
    assert with_precedents(SCHEMA, [LearnedSite(guess, [{"zorb": "Oolong"}], [])]) == SCHEMA
    shown = with_precedents(SCHEMA, [LearnedSite(guess, [], [{"zorb": ["Oolong"]}])])
    assert known_labels(shown.fields["zorb"]) == ("Quibble",)
