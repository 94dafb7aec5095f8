"""A repair becomes a new version of the recipe. The pages that it was not made for keep their records."""

from gleanery.pipeline.extracting import rules_digest
from gleanery.pipeline.noting import is_settled, reading_digest
from gleanery.pipeline.recipe_copy import publish
from gleanery.pipeline.site import Site
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.store.follows import carry_follows_over
from gleanery.store.pages import mark_extracted
from gleanery.store.recipes import recipe_version


def adopt(site: Site, recipe: Recipe, repaired: dict[str, str]) -> Recipe:
    """`repaired` has the sign of each field's drift. Gives the recipe as it was stored."""
    former, was_settled = site.recipe, is_settled(site)
    with site.database.transaction() as connection:
        site.save_recipe(connection, recipe, "repaired")
        stored, version = site.recipe, recipe_version(connection, site.id)
        assert former and stored and version
        mark_extracted(connection, site.id, rules_digest(former), rules_digest(stored))
        for path in stored.schema.followed():
            old, new = (rules_digest(Extractor.for_link(each, path).recipe) for each in (former, stored))
            carry_follows_over(connection, site.id, path, old, new)
        if was_settled:
            site.memory.noted_with = reading_digest(stored)
            site.save_memory(connection)
    publish(site)
    for reason in dict.fromkeys(repaired.values()):
        site.tell(f"Repaired {', '.join(path for path in repaired if repaired[path] == reason)}: {reason}.")
    site.tell(f"To see how: gleanery recipes --site {site.name} --diff {version.version}")
    return stored
