"""The pages behind a followed field are checked for drift before their values are taken."""

from dataclasses import replace

from gleanery.pipeline.process.extract import PAGE_BATCH_SIZE
from gleanery.pipeline.process.inputs import rules_digest
from gleanery.pipeline.revisit.drift_check import KNOWN_PAGES, DriftCheck
from gleanery.pipeline.runtime.crash_journal import PAGE_FAULTS, CrashJournal
from gleanery.project.site import Site
from gleanery.project.stored_site import StoredSite
from gleanery.recipe import Record
from gleanery.recipe.extractor import Extractor
from gleanery.repair.compare import Visit
from gleanery.schema import Schema
from gleanery.store.follows import FollowedPage, followed_pages, former_contents
from gleanery.store.pages import StoredPage, pages_at
from gleanery.store.records import RecordTables


def check_links(site: Site, path: str, journal: CrashJournal) -> set[str]:
    """Repair the path's rules if they need it; return the links whose pages are still in doubt."""
    held: dict[str, dict[str, str]] = {}
    after = check = None
    while site.recipe and site.state.has_history and not site.accepts_doubts:
        rules = rules_digest(Extractor.for_link(site.recipe, path).recipe)
        with site.database.reading() as connection:
            links = followed_pages(connection, site.id, path, PAGE_BATCH_SIZE, not_with=rules, after=after)
        if not links:
            break
        # With other rules than a page was last read by, it is not the site that has changed.
        if any(link.was_read_by(rules) for link in links):
            check = check or DriftCheck(site, journal, _steady_keys(site, path, rules), path)
            visits = _visits(
                site, site.recipe.schema, path, [link for link in links if link.was_read_by(rules) is not False], check
            )
            held |= {visits[visit]: doubts for visit, doubts in check.doubts_about(list(visits)).items()}
        after = links[-1].url
    if (said := _described(path, held)) != site.state.held_links.get(path):
        with site.database.transaction() as connection:
            site.save_state(connection, site.state.held_behind(path, said))
    return set(held)


def _steady_keys(site: StoredSite, path: str, rules: str) -> list[int]:
    with site.database.reading() as connection:
        return [link.page_key for link in followed_pages(connection, site.id, path, KNOWN_PAGES, read_with=rules)]


def _visits(
    site: StoredSite, schema: Schema, path: str, links: list[FollowedPage], check: DriftCheck
) -> dict[Visit, str]:
    keys = [link.page_key for link in links]
    with site.database.reading() as connection:
        stored, formers = pages_at(connection, site.id, keys), former_contents(connection, site.id, keys)
        said = RecordTables(schema).said_behind(connection, path, [link.url for link in links])
    visits = {}
    for link in (link for link in links if link.page_key in stored):
        page, before = stored[link.page_key], said.get(link.url, [])
        sources = (body for body in formers.get(link.page_key, ()) if _gave(page, body, before, check.former_extractor))
        if visit := check.visit(page, before, next(sources, None)):
            visits[visit] = link.url
    return visits


def _gave(page: StoredPage, former: bytes, records: list[Record], extractor: Extractor) -> bool:
    """Tell whether the stored records came from that content. A page that is held back may have changed since."""
    try:
        read = extractor.records(replace(page, compressed=former).page()) if records else []
    except PAGE_FAULTS:
        return False
    return bool(read) and [record.text for record in read] == [record.text for record in records]


def _described(path: str, held: dict[str, dict[str, str]]) -> str | None:
    if not held:
        return None
    url = min(held)
    field, reason = min(held[url].items())
    return f"Held back {len(held):,} of the pages behind {path}, such as {url}. For {field}, {reason}."
