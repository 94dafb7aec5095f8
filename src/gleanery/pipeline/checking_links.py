"""The check for drift on the pages behind a `follow` field. Their former values are known, their former markup not."""

from dataclasses import replace

from gleanery.learn.comparing import Visit, Wording, statement_of
from gleanery.learn.repair import review
from gleanery.pipeline.crashes import CrashJournal
from gleanery.pipeline.extracting import PAGES_AT_ONCE, rules_digest
from gleanery.pipeline.repairing import adopt
from gleanery.pipeline.site import Site
from gleanery.recipe.extractor import Extractor
from gleanery.store.follows import FollowedPage, followed_pages
from gleanery.store.pages import pages_at
from gleanery.store.records import RecordTables

_STEADY = 40


def check_links(site: Site, path: str, journal: CrashJournal) -> set[str]:
    """Repair the path's rules if they need it. Gives the links whose pages are still in doubt."""
    held: dict[str, dict[str, str]] = {}
    after = None
    while site.recipe and site.memory.noted_with and not site.accepts_doubts:
        rules = rules_digest(Extractor.for_link(site.recipe, path).recipe)
        with site.database.reading() as connection:
            links = followed_pages(connection, site.id, path, PAGES_AT_ONCE, not_with=rules, after=after)
        if not links:
            break
        # With other rules than a page was last read by, it is not the site that has changed.
        if any(link.was_read_by(rules) for link in links):
            held |= _review(site, path, [link for link in links if link.was_read_by(rules) is not False], journal)
        after = links[-1].url
    if (said := _described(path, held)) != site.memory.held_links.get(path):
        site.memory.held_links.pop(path, None)
        site.memory.held_links |= {path: said} if said else {}
        with site.database.transaction() as connection:
            site.save_memory(connection)
    return set(held)


def _review(site: Site, path: str, links: list[FollowedPage], journal: CrashJournal) -> dict[str, dict[str, str]]:
    recipe = site.recipe
    assert recipe
    extractor = Extractor.for_link(recipe, path)
    with site.database.reading() as connection:
        sample = followed_pages(connection, site.id, path, _STEADY)
        stored = pages_at(connection, site.id, [link.page_key for link in (*links, *sample)])
        before = RecordTables(recipe.schema).said_behind(connection, path, [link.url for link in links])
    visits, steady = {}, []
    for link in dict.fromkeys((*links, *sample)):
        facts, page = stored[link.page_key].facts, stored[link.page_key].page()
        with journal.reading(facts.url, site.tell) as is_safe:
            said = statement_of(extractor.records(page)) if is_safe else None
            if link in links and is_safe:
                visits[Visit(Wording(page), before.get(link.url, ()))] = link.url
            elif said and link.extracted_with == rules_digest(extractor.recipe) + facts.content_hash:
                steady.append((Wording(page), said))
    known = [*steady, *((visit.now, visit.before) for visit in visits if visit.before)]
    found = review(extractor.recipe, list(visits), steady, known, site.settings.model)
    if found.repaired:
        adopt(site, replace(recipe, linked=recipe.linked | {path: found.recipe.fields}), found.repaired)
    return {visits[visit]: doubts for visit, doubts in found.doubts.items()}


def _described(path: str, held: dict[str, dict[str, str]]) -> str | None:
    if not held:
        return None
    url = min(held)
    field, reason = min(held[url].items())
    return f"Held back {len(held):,} of the pages behind {path}, such as {url}. For {field}, {reason}."
