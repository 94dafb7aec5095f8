"""Targets that have moved to new addresses and new markup at once are known by the records that they still show."""

from collections.abc import Callable
from dataclasses import replace

from gleanery.explore.guide.url_learner import UrlLearner
from gleanery.explore.state import read_survey_state
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.shapes import form_of
from gleanery.pipeline.process.classify import guide_for
from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE
from gleanery.pipeline.process.inputs import patterns_digest
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.recipe_files import publish
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import PageText, Visit
from gleanery.store import queue
from gleanery.store.pages import pages_at
from gleanery.store.revisits import predecessors, vanished_keys
from gleanery.store.runs import Run

_MIN_VANISHED = 3
_STILL_SHOWN = 0.7


def follow_move(site: Site, run: Run, journal: CrashJournal) -> bool:
    """If targets have moved, teach the recipe their addresses, and queue the pages that were misjudged."""
    if not site.schema or not (recipe := site.recipe):
        return False
    with site.database.reading() as connection:
        has_lost = len(vanished_keys(connection, run)) >= _MIN_VANISHED
        others = queue.done_with_kind(connection, run, "other") if has_lost else []
    moved = _successors(site, recipe, [entry.key for entry in others], journal, site.add_notice)
    if len(moved) < _MIN_VANISHED:
        return False
    survey, forms = read_survey_state(site.state.guide), {form_of(parse_url(url)) for url in moved}
    for url in [url for url, role in survey.roles.items() if role != "target" and form_of(parse_url(url)) in forms]:
        del survey.roles[url]
    learner = UrlLearner(recipe.pages, survey)
    if not [url for url in moved if learner.observe(url, "target")]:
        return False
    recipe = replace(recipe, pages=learner.patterns)
    with site.database.transaction() as connection:
        site.save_recipe(connection, recipe, "repaired")
        site.save_state(
            connection, site.state.learned_patterns(patterns_digest(recipe), survey.model_dump(mode="json"))
        )
        guide = guide_for(site)
        misjudged = [entry for entry in others if guide.place(entry.url, entry.depth).role == "target"]
        queue.save_entries(connection, [replace(entry, state="waiting") for entry in misjudged])
    publish(site)
    site.add_notice(f"Repaired the page patterns: the records have moved to addresses such as {moved[0]}.")
    return True


def _successors(
    site: StoredSite, recipe: Recipe, keys: list[int], journal: CrashJournal, notify: Callable[[str], None]
) -> list[str]:
    """Return the URLs of some of these pages that show a vanished page's record."""
    extractor, moved = Extractor(recipe), list[str]()
    for start in range(0, len(keys), PAGE_BATCH_SIZE):
        with site.database.reading() as connection:
            pairs = predecessors(connection, site.id, keys[start : start + PAGE_BATCH_SIZE])
            stored = pages_at(connection, site.id, [*pairs, *pairs.values()])
        for new, old in ((stored[new], stored[old]) for new, old in pairs.items() if {new, old} <= stored.keys()):
            with journal.reading(new.facts.url, notify) as is_safe:
                visit = Visit(PageText(new.page()), extractor.records(old.page()) if is_safe else ())
                if sum(map(visit.still_shows, visit.before)) > _STILL_SHOWN * len(visit.before):
                    moved.append(new.facts.url)
        if len(moved) >= PAGE_BATCH_SIZE:
            break
    return moved
