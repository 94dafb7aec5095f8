"""Digests of what each stage is given, and whether they differ from those in the site's state."""

from pathlib import Path

from gleanery.project.site import Site
from gleanery.project.state import SiteState
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema, schema_to_data
from gleanery.store.keys import digest_of


def survey_inputs(site: Site, schema: Schema, recipe: Recipe | None) -> str:
    """Digest what decides which pages are targets.

    A field more or less doesn't change which pages are targets. A shape other than the recipe's does.
    """
    shape = schema.per_page or ("found lists" if recipe and recipe.is_list else "one")
    options = site.crawl_options.model_dump(include={"like", "list_only"})
    return digest_of(repr((site.url, schema.name, shape, options)).encode())


def needs_survey(site: Site, schema: Schema) -> bool:
    return site.recipe is None or site.state.surveyed_with != survey_inputs(site, schema, site.recipe)


def _model_digests(model: Path | None) -> list[str]:
    return [digest_of(file.read_bytes()) for file in sorted(model.glob("*.npz"))] if model else []


def learning_inputs(site: Site, schema: Schema) -> str:
    examples = [(example.url, example.fields) for example in site.examples]
    return digest_of(repr((schema_to_data(schema), examples, _model_digests(site.settings.model))).encode())


def needs_learning(site: Site, schema: Schema) -> bool:
    return not site.recipe or site.recipe.schema != schema or site.state.learned_with != learning_inputs(site, schema)


def patterns_digest(recipe: Recipe) -> str:
    return digest_of(repr((recipe.pages.targets, recipe.pages.leads, recipe.pages.others)).encode())


def needs_classifying(state: SiteState, recipe: Recipe | None) -> bool:
    return recipe is not None and state.judged_with != patterns_digest(recipe)


def rules_digest(recipe: Recipe) -> str:
    """Digest all that decides a page's records: not the page patterns, nor the rules for other pages."""
    rules = [rule and rule.model_dump(exclude_defaults=True) for rule in (recipe.records, *recipe.fields.values())]
    return digest_of(repr((schema_to_data(recipe.schema), recipe.language, list(recipe.fields), rules)).encode())


def reading_digest(recipe: Recipe) -> str:
    """Digest all the rules. When a person changes those, records change though the site has not."""
    linked = [rules_digest(Extractor.for_link(recipe, path).recipe) for path in recipe.site_schema.followed()]
    return digest_of(repr((rules_digest(recipe), linked)).encode())


def is_settled(state: SiteState, recipe: Recipe | None) -> bool:
    """Tell whether the history knows the site's records as the recipe reads them."""
    return recipe is not None and state.noted_with == reading_digest(recipe)
