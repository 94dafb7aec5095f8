"""A small site before and after a change, as the visits that drift and repair are given."""

from dataclasses import replace

from gleanery.learn.expectations import with_expectations
from gleanery.page import Page
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import PageText, Visit, page_values
from gleanery.schema import schema_from_data

WOODS = ("Oak", "Pine", "Ash", "Elm", "Cedar", "Birch", "Teak", "Maple", "Beech", "Larch", "Alder", "Yew")
NUMBERS = range(len(WOODS))


def price(n):
    return 100 + 13 * n


def page(n, body, language="en"):
    markup = (
        f"<!doctype html><html lang={language}><meta charset=utf-8><title>Lamp</title><nav><a href=/>Home</a></nav>"
        f"<main><h1>Lamp model {n}</h1>{body}<p>It is made by hand, and sent within three days.</main>"
    )
    return Page(markup.encode(), f"https://shop.test/p/{n}")


def recipe_of(fields, rules, body_of=None, records=None):
    """With `body_of`, the rules have the expectations that its pages give them; without, they are as 0.1.0's."""
    schema = {"name": "lamp", "per_page": "many" if records else "one", "fields": {"title": "text", **fields}}
    rules = {"title": "./h3" if records else "//h1", **rules}
    rules = {name: Rule(**rule) if isinstance(rule, dict) else Rule(xpath=rule) for name, rule in rules.items()}
    recipe = replace(Recipe(schema_from_data(schema, "test"), rules), records=records and Rule(xpath=records))
    return with_expectations(recipe, [page(n, body_of(n)) for n in NUMBERS]) if body_of else recipe


def visits_of(recipe, before, after, numbers=NUMBERS):
    formers = {n: page(n, before(n)) for n in numbers}
    records = {n: Extractor(recipe).records(former) for n, former in formers.items()}
    return [Visit(PageText(page(n, after(n))), records[n], PageText(formers[n])) for n in numbers]


def known_from(visits):
    return [(visit.former, visit.before) for visit in visits]


def read(recipe, visits):
    return {visit: page_values(Extractor(recipe).records(visit.now.page)) for visit in visits}


def values_of(recipe, visits, path):
    return [said.value for now in read(recipe, visits).values() for said in now.get(path, ())]
