"""From a site's target pages and a schema to a recipe."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from gleanery.errors import InputError
from gleanery.learn.align.choose_pages import choose_pages
from gleanery.learn.align.layouts import by_layout, combine
from gleanery.learn.align.outline import Outline
from gleanery.learn.examples.example import Example, check_names, shown_on, with_marked_pages
from gleanery.learn.examples.unused import unused_examples
from gleanery.learn.features.sample import language_of
from gleanery.learn.rank.network import load_ranker
from gleanery.learn.records.fields import Finding, learn_fields
from gleanery.page import Page
from gleanery.recipe import Recipe, Rule
from gleanery.schema import Field, Schema


def learn_recipe(
    pages: Iterable[Page],
    schema: Schema,
    *,
    examples: Sequence[Example] = (),
    previous: Recipe | None = None,
    model: Path | None = None,
    report: Callable[[str], None] = lambda message: None,
) -> Recipe:
    """Of `previous`, the pinned rules, the page patterns and the rules for linked pages carry over."""
    pages = with_marked_pages(pages, examples)
    findings = study(pages, schema, examples=examples, previous=previous, model=model)
    language = findings[0].sample.language
    rules = {
        name: combine(
            field, [(found.rules[name], [o.page for o in found.sample.outlines]) for found in findings], language
        )
        for name, field in _page_as_record(schema).fields.items()
    }
    records = None
    if schema.per_page == "many":
        records = rules[schema.name].model_copy(update={"fields": {}})
        rules = rules[schema.name].fields or {name: Rule() for name in schema.fields}
    site = urlsplit(pages[0].url or "").netloc or None
    start = previous or Recipe(schema, {})
    recipe = replace(start, schema=schema, fields=rules, records=records, site=start.site or site, language=language)
    for message in unused_examples(examples, pages, recipe):
        report(message)
    return recipe


def study(
    pages: Sequence[Page],
    schema: Schema,
    *,
    examples: Sequence[Example] = (),
    previous: Recipe | None = None,
    model: Path | None = None,
) -> list[Finding]:
    """What is found in each of the sample's layouts: first those with examples, then the commonest."""
    if not pages:
        raise InputError("There are no pages to learn from.")
    for example in examples:
        check_names(example.fields, schema.fields, example.where)
    chosen = choose_pages(pages, [page for page in pages if shown_on(page, examples)])
    rules = previous.fields if previous else {}
    if schema.per_page == "many":
        shown = [{schema.name: [example.fields for example in examples if example.is_of(page)]} for page in chosen]
        shown = [on_page if on_page[schema.name] else {} for on_page in shown]
        rules = (
            {schema.name: previous.records.model_copy(update={"fields": rules})}
            if previous and previous.records
            else {}
        )
    else:
        shown = [shown_on(page, examples) for page in chosen]
    record, language, ranker = _page_as_record(schema), language_of(chosen), load_ranker(model)
    with without_garbage_collection():
        outlines = [Outline(page) for page in chosen]
        return [
            learn_fields([outlines[at] for at in group], record, language, ranker, [shown[at] for at in group], rules)
            for group in sorted(by_layout(outlines), key=lambda group: not any(shown[at] for at in group))
        ]


def _page_as_record(schema: Schema) -> Field:
    """With `per_page: many`, a page is a nameless record with one field: the list of the schema's records."""
    record = Field(name=schema.name, fields=schema.fields, many=schema.per_page == "many")
    return Field(name="", fields={schema.name: record}) if record.many else record


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Aligning makes a great many objects that all live to its end, so searching them for garbage is wasted time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
