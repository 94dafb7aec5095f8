"""Which stored pages are targets, decided again after a new survey or an edit to the recipe's page patterns."""

from collections.abc import Iterator
from itertools import islice

from gleanery.explore import Guide
from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.extracting import PAGES_AT_ONCE, Extraction
from gleanery.pipeline.reading import PageReading
from gleanery.pipeline.site import Site
from gleanery.recipe import Recipe
from gleanery.store.keys import digest_of
from gleanery.store.pages import save_facts


def guide_for(site: Site) -> Guide:
    recipe = site.recipe if site.schema else None
    patterns, memory = (recipe.pages, site.memory.guide) if recipe else (None, None)
    return Guide(site.schema, patterns, site.start_urls, site.steering, memory, site.settings.model)


def patterns_digest(recipe: Recipe) -> str:
    return digest_of(repr((recipe.pages.targets, recipe.pages.leads, recipe.pages.others)).encode())


def judge_stored(site: Site, recipe: Recipe, journal: CrashJournal) -> Iterator[int]:
    """A page that is a target no more gives up its records. Yields the size of each batch, once committed."""
    if site.memory.judged_with == patterns_digest(recipe):
        return
    guide, extraction, pages = guide_for(site), Extraction(site, recipe), site.stored_pages()
    while batch := list(islice(pages, PAGES_AT_ONCE)):
        changed = []
        for stored in batch:
            facts, page = stored.facts, stored.page()
            with journal.reading(facts.url, site.tell) as is_safe:
                is_target = is_safe and facts.kind != "empty" and guide.see(page, [], 1).is_target
                if is_target != (facts.kind == "target"):
                    extraction.add(facts, PageReading(page, extraction.reader), is_target=is_target)
                    facts.kind = "target" if is_target else "other"
                    changed.append(facts)
        with site.database.transaction() as connection:
            save_facts(connection, changed)
            extraction.write(connection)
        yield len(batch)
    site.memory.judged_with = patterns_digest(recipe)
    with site.database.transaction() as connection:
        site.save_memory(connection)
