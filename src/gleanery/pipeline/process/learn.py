"""Sample to recipe. It needs no network, and runs again when the schema, the examples or the model change."""

from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from gleanery.explore.state import read_survey_state
from gleanery.explore.survey.survey import Verdict
from gleanery.heap import free_memory
from gleanery.learn.examples.example import Example
from gleanery.learn.learner import learn_recipe
from gleanery.learn.own_links import better_than_cards, without_overruled
from gleanery.learn.succession import no_worse_than
from gleanery.page import Page
from gleanery.pipeline.process.inputs import learning_inputs, patterns_digest, survey_inputs
from gleanery.pipeline.process.precedents import taught_schema
from gleanery.project.recipe_files import publish
from gleanery.project.site import Site
from gleanery.project.state import SiteState
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import Schema
from gleanery.schema.layout import PAGE
from gleanery.store.keys import key_of
from gleanery.store.pages import facts_at, pages_at, save_facts
from gleanery.store.queue import page_keys

SAMPLE_SIZE = 200


def learn_draft(site: Site, schema: Schema, verdict: Verdict) -> None:
    """Give a new site a recipe for the time of its survey. While that finds only more such pages, the recipe stands."""
    assert verdict.recipe
    sample = [key_of(url) for url in verdict.targets]
    if site.recipe and site.recipe.is_list == verdict.recipe.is_list and set(site.state.sample) <= set(sample):
        with site.database.transaction() as connection:
            _mark_targets(connection, site.id, sample)
            site.save_state(connection, site.state.sampled(sample))
    else:
        learn_from_survey(site, schema, verdict, is_final=False, is_afresh=True)


def learn_from_survey(site: Site, schema: Schema, verdict: Verdict, *, is_final: bool, is_afresh: bool) -> None:
    """Learn and save a recipe from the survey's targets.

    A survey that was cut short is taken up by the next harvest. Until then an earlier, whole one stands.
    `is_afresh`: the site has no recipe but a draft, of which nothing carries over.
    """
    assert verdict.recipe
    previous = None if is_afresh else _previous(site.recipe, schema)
    if not is_final and site.state.surveyed_with and previous:
        learn_again(site, schema)
        return
    sample = [key_of(url) for url in verdict.targets]
    recipe = _learned(site, schema, sample, previous, is_list=verdict.recipe.is_list)
    linked = {path: rules for path, rules in recipe.linked.items() if path != PAGE}
    if PAGE in recipe.fields and PAGE in verdict.recipe.linked:
        linked[PAGE] = recipe.linked.get(PAGE) or better_than_cards(verdict.recipe.linked[PAGE], recipe)
    recipe = replace(recipe, pages=_with_edits(verdict.patterns, site.recipe, site.state), linked=linked)
    state = site.state.surveyed(survey_inputs(site, schema, recipe) if is_final else None, sample, verdict.memory)
    # After a first survey the crawl judges each page as it comes. After a later one, there are old judgements to undo.
    is_first = not site.state.sample or (is_afresh and set(site.state.sample) <= set(sample))
    _save(site, recipe, state.classified(patterns_digest(recipe)) if is_first else state, new_targets=sample)


def learn_again(site: Site, schema: Schema) -> None:
    """Learn from the survey's sample, with other stored targets if that is small."""
    with site.database.reading() as connection:
        facts = facts_at(connection, site.id, site.state.sample)
    sample = [key for key in site.state.sample if key in facts and facts[key].kind == "target"]
    others = (stored.facts.key for stored in site.stored_pages("target") if stored.facts.key not in facts)
    sample += islice(others, max(0, SAMPLE_SIZE - len(sample)))
    recipe = _learned(site, schema, sample or site.state.sample, _previous(site.recipe, schema))
    _save(site, recipe, site.state, new_targets=[])


def _previous(recipe: Recipe | None, schema: Schema) -> Recipe | None:
    return recipe if recipe and recipe.schema.name == schema.name else None


def _learned(
    site: Site, schema: Schema, sample: list[int], previous: Recipe | None, *, is_list: bool | None = None
) -> Recipe:
    pages, examples = with_examples(site, sample, site.examples)
    model, report = site.settings.model, site.add_notice
    taught = taught_schema(site.project, site.id, schema)
    recipe = learn_recipe(
        pages, taught, examples=examples, previous=previous, model=model, report=report, is_list=is_list
    )
    recipe = replace(recipe, schema=schema, api=site.api_calls)
    if previous:
        recipe = no_worse_than(previous, recipe, pages, examples)
    del pages
    free_memory()
    return recipe


def with_examples(site: StoredSite, sample: list[int], given: list[Example]) -> tuple[list[Page], list[Example]]:
    """Return the sample's pages with those of the examples, and the examples at the URLs that they redirect to."""
    asked = [key_of(example.url or "") for example in given]
    with site.database.reading() as connection:
        landed = page_keys(connection, site.id, asked)
        keys = dict.fromkeys([*landed.values(), *sample])
        stored = pages_at(connection, site.id, keys)
    examples = [
        replace(example, url=stored[landed[key]].facts.url) if landed.get(key) in stored else example
        for example, key in zip(given, asked, strict=True)
    ]
    return [stored[key].page() for key in keys if key in stored], examples


def _with_edits(patterns: PagePatterns, recipe: Recipe | None, state: SiteState) -> PagePatterns:
    """Add the patterns that a person wrote in the recipe, which outlast a new survey."""
    if recipe is None:
        return patterns
    present, learned = recipe.pages, read_survey_state(state.guide).learned
    edited = {}
    for role in ("targets", "leads", "others", "skip"):
        written = [pattern for pattern in getattr(present, role) if pattern not in getattr(learned, role)]
        edited[role] = tuple(dict.fromkeys((*getattr(patterns, role), *written)))
    return patterns.model_copy(update=edited)


def _save(site: Site, recipe: Recipe, state: SiteState, new_targets: list[int]) -> None:
    with site.database.transaction() as connection:
        _mark_targets(connection, site.id, new_targets)
        site.save_recipe(connection, without_overruled(recipe))
        site.save_state(connection, state.learned(learning_inputs(site, recipe.schema)))
    publish(site)


def _mark_targets(connection: Connection, site_id: int, keys: list[int]) -> None:
    save_facts(connection, [replace(facts, kind="target") for facts in facts_at(connection, site_id, keys).values()])
