"""Targets in a layout that the survey's sample lacked give no record, or little of one. Learn that layout too."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

from gleanery.learn.learner import learn_recipe
from gleanery.page import Page
from gleanery.pipeline.revisit.drift_check import adopt
from gleanery.pipeline.runtime.crash_journal import CrashJournal
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Recipe, Rule
from gleanery.recipe.extractor import Extractor
from gleanery.store import audit
from gleanery.store.keys import key_of
from gleanery.store.pages import StoredPage, facts_at, save_extractions
from gleanery.store.records import RecordTables
from gleanery.store.runs import Run, counts_of

_MAX_LEARNED, _MAX_LOOKED_AT, _MAX_THIN, _USUAL = 16, 200, 20_000, 60  # pages
_NEW_NAMES = 3  # tags and classes; with fewer, the page is a usual one that lacks some values
_COMMON = 0.8
_SURE = 0.7


def learn_rare_layouts(site: Site, run: Run, journal: CrashJournal) -> bool:
    """Give the recipe's rules alternatives for such pages; return whether it has gained any."""
    if not site.schema or not (recipe := site.recipe) or recipe.is_list:
        return False
    keys, common = _poorly_read(site, recipe, run)
    if not keys:
        return False
    poor = set(keys)
    others = (each for each in site.stored_pages("target") if each.facts.key not in poor and each.facts.extracted_with)
    usual = _readable(islice(others, _USUAL), journal, site.add_notice)
    stored = site.pages_at(keys[:_MAX_LOOKED_AT]).values()
    names = {name for page in usual for name in page.layout}
    strange = [each for each in stored if len(each.page().layout - names) >= _NEW_NAMES]
    if not usual or not (pages := _readable(_distinct(strange)[:_MAX_LEARNED], journal, site.add_notice)):
        return False
    learned = learn_recipe(pages, recipe.site_schema, model=site.settings.model)
    wider = _widened(recipe, learned, pages, usual)
    # A sign-in form or a notice has a heading too, but not most of a record.
    taught = [page for page in pages if 2 * len(_texts(wider, page).keys() & common) > len(common)]
    if wider == recipe or not taught:
        return False
    gained = [name for name in recipe.fields if wider.fields[name] != recipe.fields[name]]
    adopt(site, wider, dict.fromkeys(gained, f"some pages have a layout of their own, such as {taught[0].url}"))
    with site.database.transaction() as connection:
        facts = facts_at(connection, site.id, keys).values()
        save_extractions(connection, [replace(each, extracted_with=None) for each in facts])
        site.save_state(connection, site.state.sampled([key_of(page.url or "") for page in taught]))
    return True


def _poorly_read(site: StoredSite, recipe: Recipe, run: Run) -> tuple[list[int], set[str]]:
    """Return the pages that give no record, or are new and give at most half of the common fields; and those fields."""
    tables = RecordTables(recipe.schema)
    with site.database.reading() as connection:
        keys = list(map(key_of, audit.targets_without_records(connection, run)))
        if not (has_new_pages := bool(counts_of(connection, run).get("new"))) and not keys:
            return [], set()
        rates = tables.fill_rates(connection, site.name)
        common = {name for name, rule in recipe.fields.items() if not rule.is_blank and rates.get(name, 0) >= _COMMON}
        records = tables.records(connection, site.name) if has_new_pages and any(rates[n] < 1 for n in common) else ()
        thin = [
            key_of(record.url or "")
            for record in records
            if 2 * sum(record.data.get(name) not in (None, []) for name in common) <= len(common)
        ]
        facts = facts_at(connection, site.id, thin[:_MAX_THIN]).values()
    keys += [each.key for each in facts if each.fetched_at >= run.started_at and each.extracted_with]
    return keys if common else [], common


def _distinct(pages: list[StoredPage]) -> list[StoredPage]:
    """Pages that are all the same are a notice, whatever their URLs."""
    hashes = [each.facts.content_hash for each in pages]
    return [each for each in pages if hashes.count(each.facts.content_hash) == 1]


def _readable(stored: Iterable[StoredPage], journal: CrashJournal, notify: Callable[[str], None]) -> list[Page]:
    pages = []
    for each in stored:
        with journal.reading(each.facts.url, notify) as is_safe:
            if is_safe and (page := each.page()).document:
                pages.append(page)
    return pages


def _widened(recipe: Recipe, learned: Recipe, pages: list[Page], usual: list[Page]) -> Recipe:
    """Return the recipe with each sure rule that reads more of those pages, and nothing new on the usual ones."""
    for name, rule in recipe.fields.items():
        new = learned.fields.get(name, Rule())
        if rule.pinned or rule.is_blank or new.is_blank or (new.confidence or 0) < _SURE:
            continue
        ways = (new.model_copy(update={"alternatives": ()}), *new.alternatives)
        wider = rule.model_copy(update={"alternatives": (*rule.alternatives, *ways)})
        trial = replace(recipe, fields=recipe.fields | {name: wider})
        if _differ(recipe, trial, pages) and not _differ(recipe, trial, usual):
            recipe = trial
    return recipe


def _differ(recipe: Recipe, other: Recipe, pages: list[Page]) -> bool:
    return any(_texts(recipe, page) != _texts(other, page) for page in pages)


def _texts(recipe: Recipe, page: Page) -> dict[str, object]:
    """Return what the rules read, whether or not a required field is among it."""
    fields = {name: field.model_copy(update={"required": False}) for name, field in recipe.schema.fields.items()}
    lenient = replace(recipe, schema=recipe.schema.model_copy(update={"fields": fields}))
    return next((record.text for record in Extractor(lenient).records(page)), {})
