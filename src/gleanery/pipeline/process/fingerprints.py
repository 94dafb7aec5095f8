"""Digests of what each stage is given. A stage runs again when its digest changes."""

from gleanery.project.site import Site
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.schema import Schema, schema_to_data
from gleanery.store.keys import digest_of


def survey_inputs(site: Site, schema: Schema) -> str:
    """A field more or less doesn't change which pages are targets."""
    steering = site.steering.model_dump(include={"like", "list_only"})
    return digest_of(repr((site.url, schema.name, schema.per_page or "one", steering)).encode())


def model_digests(site: Site) -> list[str]:
    model = site.settings.model
    return [digest_of(file.read_bytes()) for file in sorted(model.glob("*.npz"))] if model else []


def learning_inputs(site: Site, schema: Schema) -> str:
    shown = [(example.url, example.fields) for example in site.examples]
    return digest_of(repr((schema_to_data(schema), shown, model_digests(site))).encode())


def is_out_of_date(site: Site, schema: Schema) -> bool:
    return not site.recipe or site.recipe.schema != schema or site.memory.learned_with != learning_inputs(site, schema)


def patterns_digest(recipe: Recipe) -> str:
    return digest_of(repr((recipe.pages.targets, recipe.pages.leads, recipe.pages.others)).encode())


def rules_digest(recipe: Recipe) -> str:
    """Of all that decides a page's records: not the page patterns, nor the rules for other pages."""
    rules = [rule and rule.model_dump(exclude_defaults=True) for rule in (recipe.records, *recipe.fields.values())]
    return digest_of(repr((schema_to_data(recipe.schema), recipe.language, list(recipe.fields), rules)).encode())


def reading_digest(recipe: Recipe) -> str:
    """Of all the rules. When a person changes those, records change though the site has not."""
    linked = [rules_digest(Extractor.for_link(recipe, path).recipe) for path in recipe.site_schema.followed()]
    return digest_of(repr((rules_digest(recipe), linked)).encode())


def is_settled(site: Site) -> bool:
    """The history knows the site's records as the present rules read them."""
    return site.recipe is not None and site.memory.noted_with == reading_digest(site.recipe)
