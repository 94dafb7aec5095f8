"""A record that stands at several addresses is stored once, under the shortest, whichever of them came first."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import islice

from sqlalchemy import Connection

from gleanery.explore.pages.same_record import same_record
from gleanery.page import Page
from gleanery.project.stored_site import StoredSite
from gleanery.store.pages import PageFacts, facts_with, pages_at, save_facts
from gleanery.store.records import PageRecords

_MAX_COMPARISONS = 5  # a poor recipe can give thousands of different pages the same values


def link_copies(
    connection: Connection, site: StoredSite, fresh: list[PageFacts], said: dict[int, PageRecords]
) -> dict[int, PageRecords]:
    """Return what to write for each page that shares its record with one of the fresh ones."""

    @cache
    def page_at(key: int) -> Page:
        stored = pages_at(connection, site.id, [key]).get(key)
        return stored.page() if stored else Page(b"")  # a damaged page is like no other

    alike = defaultdict(list)
    for facts in facts_with(connection, site.id, {facts.fingerprint for facts in fresh if facts.fingerprint}):
        alike[facts.fingerprint].append(facts)
    linked, changed = {}, []
    for pages in alike.values():
        groups: dict[int, list[PageFacts]] = {}
        for facts in sorted(pages, key=lambda facts: (facts.key in said, facts.key)):
            home = facts.same_as or facts.key
            if facts.key in said:
                others = islice(groups.items(), _MAX_COMPARISONS)
                home = next(
                    (at for at, (other, *_) in others if same_record(page_at(facts.key), page_at(other.key))), home
                )
            groups.setdefault(home, []).append(facts)
        for group in groups.values():
            if len(group) > 1 and group[-1].key in said:
                first = min(group, key=lambda facts: (len(facts.url), facts.url))
                for facts in group:
                    facts.same_as = None if facts is first else first.key
                    records = [replace(record, url=facts.url) for record in said[group[-1].key].records]
                    same_as = None if facts is first else first.url
                    linked[facts.key] = PageRecords(site.name, facts.url, records, facts.seen_at, same_as=same_as)
                changed += group
    save_facts(connection, changed)
    return linked
