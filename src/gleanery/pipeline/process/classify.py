"""Which stored pages are targets, decided again after a new survey or an edit to the recipe's page patterns."""

from collections.abc import Iterator
from itertools import islice

from gleanery.explore.guide.guide import Guide
from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE, Extraction
from gleanery.pipeline.process.inputs import needs_classifying, patterns_digest
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.pipeline.runtime.page_reader import PageReading
from gleanery.project.site import Site
from gleanery.recipe import Recipe
from gleanery.store.pages import save_facts


def guide_for(site: Site) -> Guide:
    recipe = site.recipe if site.schema else None
    memory = site.state.guide if recipe else None
    return Guide(recipe, site.start_urls, site.crawl_options, memory, site.settings.model)


def classify_stored(site: Site, recipe: Recipe, journal: CrashJournal) -> Iterator[int]:
    """Classify the stored pages again.

    A page that is a target no more gives up its records. Yields the size of each batch, once committed.
    """
    if not needs_classifying(site.state, site.recipe):
        return
    guide, extraction, pages = guide_for(site), Extraction(site, recipe), site.stored_pages()
    while batch := list(islice(pages, PAGE_BATCH_SIZE)):
        changed = []
        for stored in batch:
            facts, page = stored.facts, stored.page()
            with journal.reading(facts.url, site.add_notice) as is_safe:
                is_target = is_safe and facts.kind != "empty" and guide.see(page, [], 1).is_target
                if is_target != (facts.kind == "target"):
                    extraction.add(facts, PageReading(page, extraction.reader), is_target=is_target)
                    facts.kind = "target" if is_target else "other"
                    changed.append(facts)
        with site.database.transaction() as connection:
            save_facts(connection, changed)
            extraction.write(connection)
        yield len(batch)
    with site.database.transaction() as connection:
        site.save_state(connection, site.state.classified(patterns_digest(recipe)))
