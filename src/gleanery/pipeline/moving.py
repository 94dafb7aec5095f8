"""Targets that have moved to new addresses and new markup at once are known by the records that they still show."""

from dataclasses import replace

from gleanery.explore.addresses import address_of
from gleanery.explore.memory import read_memory
from gleanery.explore.shapes import form_of
from gleanery.explore.tutor import Tutor
from gleanery.learn.comparing import Visit, Wording
from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.extracting import PAGES_AT_ONCE
from gleanery.pipeline.judging import guide_for, patterns_digest
from gleanery.pipeline.recipe_copy import publish
from gleanery.pipeline.site import Site
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.store import queue
from gleanery.store.pages import pages_at
from gleanery.store.runs import Run
from gleanery.store.vanished import predecessors, vanished_keys

_FEWEST = 3
_STILL_SHOWN = 0.7


def follow_move(site: Site, run: Run, journal: CrashJournal) -> bool:
    """If targets have moved, teach the recipe their addresses, and queue the pages that were misjudged."""
    if not site.schema or not (recipe := site.recipe):
        return False
    with site.database.reading() as connection:
        has_lost = len(vanished_keys(connection, run, or_unmet=False)) >= _FEWEST
        others = queue.done_with_kind(connection, run, "other") if has_lost else []
    if len(moved := _successors(site, recipe, [entry.key for entry in others], journal)) < _FEWEST:
        return False
    memory, forms = read_memory(site.memory.guide), {form_of(address_of(url)) for url in moved}
    for url in [url for url, role in memory.roles.items() if role != "target" and form_of(address_of(url)) in forms]:
        del memory.roles[url]
    tutor = Tutor(recipe.pages, memory)
    if not [url for url in moved if tutor.observe(url, "target")]:
        return False
    recipe = replace(recipe, pages=tutor.patterns)
    site.memory.guide, site.memory.judged_with = memory.model_dump(mode="json"), patterns_digest(recipe)
    with site.database.transaction() as connection:
        site.save_recipe(connection, recipe, "repaired")
        site.save_memory(connection)
        guide = guide_for(site)
        misjudged = [entry for entry in others if guide.place(entry.url, entry.depth).role == "target"]
        queue.save_entries(connection, [replace(entry, state="waiting") for entry in misjudged])
    publish(site)
    site.tell(f"Repaired the page patterns: the records have moved to addresses such as {moved[0]}.")
    return True


def _successors(site: Site, recipe: Recipe, keys: list[int], journal: CrashJournal) -> list[str]:
    """The addresses of some of these pages that show a vanished page's record."""
    extractor, moved = Extractor(recipe), list[str]()
    for start in range(0, len(keys), PAGES_AT_ONCE):
        with site.database.reading() as connection:
            pairs = predecessors(connection, site.id, keys[start : start + PAGES_AT_ONCE])
            stored = pages_at(connection, site.id, [*pairs, *pairs.values()])
        for new, old in ((stored[new], stored[old]) for new, old in pairs.items()):
            with journal.reading(new.facts.url, site.tell) as is_safe:
                visit = Visit(Wording(new.page()), extractor.records(old.page()) if is_safe else ())
                if sum(map(visit.still_shows, visit.before)) > _STILL_SHOWN * len(visit.before):
                    moved.append(new.facts.url)
        if len(moved) >= PAGES_AT_ONCE:
            break
    return moved
