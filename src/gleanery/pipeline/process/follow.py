"""Followed links: learn the pages behind each `follow` field, and fill the linking rows from them.

The crawl fetches those pages. A path never leads back to itself, so a cycle such as film, actor, film ends.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gleanery.learn.learner import learn_recipe
from gleanery.learn.own_links import better_than_cards, without_mix_ups
from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE, follows_in, write_records
from gleanery.pipeline.process.inputs import reading_digest, rules_digest
from gleanery.pipeline.process.learn import SAMPLE_SIZE
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.recipe_files import publish
from gleanery.project.site import Site
from gleanery.recipe import Recipe, Record
from gleanery.recipe.extractor import Extractor
from gleanery.schema.layout import PAGE
from gleanery.store.follows import add_follows, followed_pages, mark_followed
from gleanery.store.keys import key_of
from gleanery.store.pages import pages_at
from gleanery.store.queue import page_keys
from gleanery.store.records import PageRecords, RecordTables

_FAIR_SAMPLE = 20  # rules from fewer pages are learned again when there are more
_LISTS_COMPARED, _PAGES_COMPARED = 3, 12


def learn_followed(site: Site, recipe: Recipe, path: str) -> None:
    """Give the recipe rules for that path, if any of its pages are stored."""
    with site.database.reading() as connection:
        keys = dict.fromkeys(link.page_key for link in followed_pages(connection, site.id, path, SAMPLE_SIZE))
        inputs = f"{site.state.learned_with} {min(len(keys), _FAIR_SAMPLE)}"
        if not keys or (path in recipe.linked and site.state.linked_with.get(path) == inputs):
            return
        pages = [stored.page() for stored in pages_at(connection, site.id, keys).values()]
    previous = Extractor.for_link(recipe, path).recipe
    model, report = site.settings.model, site.add_notice
    learned = learn_recipe(pages, previous.schema, previous=previous, model=model, report=report, is_list=False)
    rules = learned.fields
    if path == PAGE:
        rules = better_than_cards(without_mix_ups(rules, _cards_with_pages(site, recipe, learned), recipe), recipe)
    with site.database.transaction() as connection:
        site.save_recipe(connection, replace(recipe, linked=recipe.linked | {path: rules}))
        assert site.recipe
        state = site.state.rules_succeeded(reading_digest(recipe), reading_digest(site.recipe))
        site.save_state(connection, state.learned_link(path, inputs))
    publish(site)


def _cards_with_pages(site: Site, recipe: Recipe, own: Recipe) -> list[tuple[Record, Record]]:
    """Return some records of the sample's lists, each with what the recipe for the `own` pages reads on its page."""
    with site.database.reading() as connection:
        lists = pages_at(connection, site.id, site.state.sample[:_LISTS_COMPARED]).values()
        records = (record for stored in lists for record in Extractor(recipe).records(stored.page()))
        cards = {key_of(record.data[PAGE]): record for record in records if record.data.get(PAGE)}
        landed = dict(islice(page_keys(connection, site.id, list(cards)).items(), _PAGES_COMPARED))
        stored = pages_at(connection, site.id, landed.values())
    extractor = Extractor(own)
    pages = ((cards[link], stored[key].page()) for link, key in landed.items() if key in stored)
    return [(card, record) for card, page in pages for record in extractor.records(page)]


def extract_followed(site: Site, recipe: Recipe, path: str, journal: CrashJournal, held: set[str]) -> Iterator[int]:
    """Extract the path's pages that are new or changed, or whose rules are, but for the links that are `held` back.

    Yields the size of each batch.
    """
    extractor, tables = Extractor.for_link(recipe, path), RecordTables(recipe.schema)
    rules, within = rules_digest(extractor.recipe), path[: path.rfind(".") + 1]
    further = [other for other in recipe.site_schema.followed() if other != path]
    after = None
    while True:
        with site.database.reading() as connection:
            links = followed_pages(connection, site.id, path, PAGE_BATCH_SIZE, not_with=rules, after=after)
            stored = pages_at(connection, site.id, [link.page_key for link in links])
        if not links:
            return
        said, taken = (
            [],
            {link.url: link.page_key for link in links if link.url not in held and link.page_key in stored},
        )
        for url, key in taken.items():
            facts = stored[key].facts
            with journal.reading(facts.url, site.add_notice) as is_safe:
                if is_safe:
                    said.append(PageRecords(site.name, url, extractor.records(stored[key].page()), facts.seen_at, path))
        with site.database.transaction() as connection:
            write_records(connection, site, tables, said)
            add_follows(
                connection, site.id, {link for page in said for link in follows_in(page.records, further, within)}
            )
            mark_followed(
                connection, site.id, path, rules, {url: stored[key].facts.content_hash for url, key in taken.items()}
            )
        yield len(links)
        after = links[-1].url
