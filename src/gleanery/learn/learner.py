"""From a site's target pages and a schema to a recipe."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from gleanery.errors import InputError
from gleanery.heap import without_garbage_collection
from gleanery.learn.align.choose_pages import choose_pages, spread
from gleanery.learn.align.layouts import by_layout, combine
from gleanery.learn.align.outline import Outline
from gleanery.learn.examples.example import Example, check_names, shown_on, with_marked_pages
from gleanery.learn.examples.unused import unused_examples
from gleanery.learn.expectations import with_expectations
from gleanery.learn.features.sample import language_of
from gleanery.learn.implied_types import with_implied_types
from gleanery.learn.own_links import with_own_link
from gleanery.learn.rank.network import load_ranker
from gleanery.learn.records.fields import Finding, learn_fields
from gleanery.learn.records.payloads import with_embedded_lists
from gleanery.learn.site_hints import with_site_hints
from gleanery.learn.trials import better_shape, run_trial
from gleanery.page import Page
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.model import shaped
from gleanery.schema import Field, Schema
from gleanery.schema.layout import PAGE

_TRIAL_PAGES = 2
_PAGES_FOR_EMBEDDED_LISTS = 12


def learn_recipe(
    pages: Iterable[Page],
    schema: Schema,
    *,
    examples: Sequence[Example] = (),
    previous: Recipe | None = None,
    model: Path | None = None,
    report: Callable[[str], None] = lambda message: None,
    is_list: bool | None = None,
) -> Recipe:
    """Learn a rule for each field. The shape is the schema's, else `is_list`, else that of `previous`, else the best.

    Of `previous`, the pinned rules, the page patterns and the rules for linked pages carry over.
    """
    pages = with_marked_pages(pages, examples)
    if schema.per_page:
        is_list = schema.per_page == "many"
    elif is_list is None and previous and not all(rule.is_blank for rule in previous.fields.values()):
        is_list = previous.is_list
    if previous and previous.is_list != bool(is_list):  # rules of one shape mean nothing in the other
        previous = Recipe(schema, {}, site=previous.site, pages=previous.pages)
    sample = choose_pages(pages, [page for page in pages if shown_on(page, examples)])

    def learn_for(schema: Schema) -> Recipe:
        learn = partial(_learn_shape, schema=schema, examples=examples, previous=previous, model=model)
        return _best_shape(pages, examples, learn) if is_list is None else learn(pages, is_list)

    shown = {name for example in examples for name in example.fields}
    recipe = with_expectations(with_implied_types(learn_for(schema), sample, examples, learn_for), sample, shown)
    learn_list = partial(_learn_rules, examples=(), previous=None, model=model)
    recipe = with_embedded_lists(recipe, spread(pages, _PAGES_FOR_EMBEDDED_LISTS), learn_list, but_for=shown)
    for message in unused_examples(examples, pages, recipe):
        report(message)
    return recipe


def _best_shape(
    pages: Sequence[Page], examples: Sequence[Example], learn: Callable[[Sequence[Page], bool], Recipe]
) -> Recipe:
    """Read the pages both ways, and keep the reading that gives more right values."""
    if _are_several_records(examples):
        return learn(pages, True)
    with_examples = [page for page in pages if shown_on(page, examples)]
    some = list(dict.fromkeys([*with_examples, *spread(pages, _TRIAL_PAGES)]))[:_TRIAL_PAGES]
    single = run_trial(learn(pages, False), some)
    best = better_shape(single, run_trial(learn(some, True), some)).recipe
    return learn(pages, True) if best.is_list and len(some) < len(pages) else best


def _are_several_records(examples: Sequence[Example]) -> bool:
    """Whether two examples give one field of one page, and so are two records."""
    given = [(example.page, example.url, name) for example in examples for name in example.fields]
    return len(set(given)) < len(given)


def _learn_shape(
    pages: Sequence[Page],
    is_list: bool,
    *,
    schema: Schema,
    examples: Sequence[Example],
    previous: Recipe | None,
    model: Path | None,
) -> Recipe:
    learn = partial(_learn_rules, pages, examples=examples, previous=previous, model=model)
    own = shaped(schema, is_list=is_list)
    # A list that had no link gets none later, since its rows would no longer be known by their values.
    had_no_link = previous and previous.is_list and PAGE not in previous.fields
    if not is_list or schema.per_page or had_no_link or not pages or not pages[0].url:
        return replace(learn(own), schema=schema)
    recipe = with_own_link(own, spread(pages, _TRIAL_PAGES * 2), learn)
    if previous and PAGE in previous.fields and (previous.fields[PAGE].pinned or PAGE not in recipe.fields):
        recipe = replace(recipe, fields=recipe.fields | {PAGE: previous.fields[PAGE]})
    return replace(recipe, schema=schema)


@without_garbage_collection()  # so that the first collection after it finds the sample dead, and frees it
def _learn_rules(
    pages: Sequence[Page], schema: Schema, *, examples: Sequence[Example], previous: Recipe | None, model: Path | None
) -> Recipe:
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
    return replace(start, schema=schema, fields=rules, records=records, site=start.site or site, language=language)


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
    language, ranker = language_of(chosen), load_ranker(model)
    record = _page_as_record(with_site_hints(schema, chosen, language))
    outlines = [Outline(page) for page in chosen]
    return [
        learn_fields(
            [outlines[at] for at in group], record, language, ranker, [shown[at] for at in group], rules, model
        )
        for group in sorted(by_layout(chosen), key=lambda group: not any(shown[at] for at in group))
    ]


def _page_as_record(schema: Schema) -> Field:
    """With `per_page: many`, a page is a nameless record with one field: the list of the schema's records."""
    record = Field(name=schema.name, fields=schema.fields, many=schema.per_page == "many")
    return Field(name="", fields={schema.name: record}) if record.many else record
