"""Where a run gets a page from, as cheaply as it can: the store, the word of a sitemap, or the site."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection

from gleanery.crawl import Failure, Fetched, Fetcher, Reason, RenderChoice, Unchanged
from gleanery.errors import GleaneryError
from gleanery.page import Page
from gleanery.page.links import Link
from gleanery.pipeline.audit.account import CUT_BY_LIMIT, DOUBTFUL_LOGIN
from gleanery.pipeline.runtime.crash_journal import PAGE_FAULTS, CrashJournal, unreadable
from gleanery.pipeline.runtime.page_reader import PageReader, PageReading, ParserCrash
from gleanery.project.site import Site
from gleanery.store.keys import digest_of, key_of
from gleanery.store.pages import PageFacts, StoredPage, dictionary_of, facts_at
from gleanery.store.queue import Entry, storable
from gleanery.store.runs import Run, counts_of

Change = Literal["new", "changed", "unchanged"]

BY_SITEMAP = "sitemap_date"
"""The reason of an address that was not asked for, because its date in the sitemap is what it was."""
_WRONG_DATES = "wrong_sitemap_dates"

_FIRST_CHECKS, _CHECK_EVERY = 5, 10
_WITHOUT_REQUEST = (Reason.ROBOTS, Reason.OFF_SITE, Reason.PRIVATE_ADDRESS)


@dataclass
class FetchedPage:
    """`facts` are to be stored; until they are judged anew, their kind and extraction are those from before."""

    reading: PageReading
    facts: PageFacts
    change: Change
    links: list[Link]
    refused_links: list[tuple[str, Reason]]
    former: StoredPage | None = None
    """What a changed page replaces."""


class PageSource:
    """`counts` holds the named counters that are not committed yet.

    Once there is a recipe, a crawl sets `reader`, `read_ahead`, and `count_values`, which measures what rendering adds.
    """

    def __init__(self, site: Site, run: Run, fetcher: Fetcher, journal: CrashJournal, max_pages: int | None) -> None:
        self.site = site
        self.run = run
        self.fetcher = fetcher
        self.counts = Counter[str]()
        # Examples and marks are of pages as they look.
        is_new = site.schema is not None and site.recipe is None and not site.examples
        self.rendering = RenderChoice(site.state.rendering, site.api_calls, may_learn_api=is_new)
        self.count_values: Callable[[Page], int] | None = None
        self.reader = PageReader(None, site.settings.model)
        self.read_ahead: Callable[[PageReading, PageFacts, Change], Awaitable[None]] | None = None
        self.journal = journal
        with site.database.reading() as connection:
            self.dictionary = dictionary_of(connection, site.id)
            self.trusts_dates = site.settings.trust_sitemap_dates and _WRONG_DATES not in counts_of(connection, run)
        self._max_pages = max_pages
        self._saved_calls = site.api_calls
        self._admitted = 0
        self._dated = 0
        self._held: dict[int, Fetched | Unchanged] = {}

    def admit(self, entry: Entry) -> bool:
        """Count the entry among the most pages allowed, if it is within them. What this run has stored is free."""
        if entry.fetched_run == self.run.number:
            return True
        self._admitted += 1
        return self._max_pages is None or self._admitted <= self._max_pages

    def save_rendering(self, connection: Connection) -> None:
        """Store which pages need the browser, and the API calls that stand in for it."""
        site, memory, calls = self.site, self.rendering.memory(), self.rendering.api.calls
        if calls != self._saved_calls and site.recipe:
            changed = {shape: call for shape, call in calls.items() if call != self._saved_calls.get(shape)}
            site.save_recipe(connection, replace(site.recipe, api=site.recipe.api | changed), "repaired")
        elif calls and not site.recipe:
            memory["api"] = {shape: call.model_dump(mode="json") for shape, call in calls.items()}
        self._saved_calls = dict(calls)
        if memory != site.state.rendering:
            site.save_state(connection, site.state.chose_rendering(memory))

    async def reach(self, url: str, known: StoredPage | None) -> str:
        """Where the start page is, after redirects. The page is held until it is asked for."""
        if self.journal.is_guilty(url):
            raise GleaneryError(f"{url}: this page crashed the parser. Start from another page of the site.")
        with self.journal.holding(url):
            result = await self._request(url, known)
        if isinstance(result, Failure):
            raise GleaneryError(result.message)
        self._held[key_of(url)] = result
        return result.url

    async def get(self, entry: Entry, known: StoredPage | None, use: Callable[[Entry, FetchedPage], None]) -> None:
        """Hand the entry's page to `use`, or else write into the entry why there is none."""
        if self.journal.is_guilty(entry.url):
            entry.fail("parser_crash", "it crashed the parser in an earlier run")
        else:
            async with self.journal.turn_of(entry.url):
                with self.journal.holding(entry.url):
                    await self._get(entry, known, use)
        entry.fetched_run = self.run.number

    async def _get(self, entry: Entry, known: StoredPage | None, use: Callable[[Entry, FetchedPage], None]) -> None:
        try:
            result = await self._arrival(entry, known)
            if isinstance(result, Failure):
                entry.state = "refused" if result.reason.is_refusal else "failed"
                entry.reason, entry.detail = result.reason.value, storable(result.detail)
            else:
                entry.page_key = result.facts.key
                use(entry, result)
        except PAGE_FAULTS as error:
            entry.fail("unreadable", unreadable(error))
        except ParserCrash:
            entry.fail("parser_crash", "it crashes the parser")

    async def _arrival(self, entry: Entry, known: StoredPage | None) -> FetchedPage | Failure:
        if known and entry.fetched_run == self.run.number:
            return await self._read(*_as_before(known, known.facts))
        has_same_date = known is not None and self.trusts_dates and _has_same_date(entry, known.facts)
        self._dated += has_same_date
        result: Fetched | Unchanged | Failure
        if entry.key in self._held:
            result = self._held.pop(entry.key)
        elif has_same_date and self._dated > _FIRST_CHECKS and (entry.key + self.run.number) % _CHECK_EVERY:
            entry.reason, result = BY_SITEMAP, Unchanged(entry.url)
        else:
            result = await self._request(entry.url, known)
        if isinstance(result, Failure):
            return result
        if isinstance(result, Unchanged):
            assert known
            facts = replace(known.facts, seen_at=datetime.now(UTC), sitemap_date=entry.sitemap_date)
            arrival = await self._read(*_as_before(known, facts))
        else:
            arrival = await self._read(*self._fresh(entry, result, known))
            if arrival.change == "changed" and known and known.facts.key == arrival.facts.key:
                arrival.former = known
        self.counts[arrival.change] += 1
        if has_same_date and arrival.change == "changed":
            self.trusts_dates = False
            self.counts[_WRONG_DATES] += 1
        return arrival

    async def _request(self, url: str, known: StoredPage | None) -> Fetched | Unchanged | Failure:
        # Scripts may bring new content to a page whose HTML is the same, and a notice may hide a page of the same date.
        facts = known.facts if known and not known.facts.rendered and known.facts.kind != "empty" else None
        etag, modified = (facts.etag, facts.last_modified) if facts else (None, None)
        result = await self.rendering.later_page(self.fetcher, url) or await self.fetcher.fetch(url, etag, modified)
        if not (isinstance(result, Failure) and result.reason in _WITHOUT_REQUEST):
            self.counts["requests"] += 1
        if self.fetcher.login_is_in_doubt:
            self.counts[DOUBTFUL_LOGIN] += 1
        if isinstance(result, Fetched):
            return await self.rendering.best(self.fetcher, result, self.count_values)
        return result

    def _fresh(self, entry: Entry, fetched: Fetched, known: StoredPage | None) -> tuple[Fetched, PageFacts, Change]:
        key, now, content_hash = key_of(fetched.url), datetime.now(UTC), digest_of(fetched.body)
        before = known.facts if known and known.facts.key == key else None
        if before is None and (known or key != entry.key):
            with self.site.database.reading() as connection:
                before = facts_at(connection, self.site.id, [key]).get(key)
        facts = PageFacts(
            self.site.id, key, fetched.url, "other", content_hash, fetched.content_type, fetched.etag,
            fetched.last_modified, entry.sitemap_date, fetched.nofollow, fetched.rendered, now, now,
        )  # fmt: skip
        if before is None:
            return fetched, facts, "new"
        # A page keeps the spelling of its address that its records were stored under.
        fetched = fetched if fetched.url == before.url else replace(fetched, url=before.url)
        facts = replace(facts, url=before.url, kind=before.kind, fingerprint=before.fingerprint, same_as=before.same_as)
        if content_hash != before.content_hash:
            return fetched, facts, "changed"
        facts.fetched_at, facts.extracted_with = before.fetched_at, before.extracted_with
        return fetched, facts, "unchanged"

    async def _read(self, fetched: Fetched, facts: PageFacts, change: Change) -> FetchedPage:
        if fetched.has_more:
            self.counts[CUT_BY_LIMIT] += 1
        reading = PageReading(fetched.page, self.reader, self.dictionary)
        if self.read_ahead:
            await self.read_ahead(reading, facts, change)
        links, refused = self.fetcher.sort_links(reading.links, follow_none=fetched.nofollow)
        return FetchedPage(reading, facts, change, links, refused)


def _as_before(known: StoredPage, facts: PageFacts) -> tuple[Fetched, PageFacts, Change]:
    return Fetched(facts.url, known.body, facts.content_type, nofollow=facts.nofollow), facts, "unchanged"


def _has_same_date(entry: Entry, facts: PageFacts) -> bool:
    """Only for targets: a list changes with each new record, whatever its date says."""
    date = entry.sitemap_date
    if not date or date != facts.sitemap_date or facts.kind != "target":
        return False
    # A date with no time says nothing about a second change on the day of our last look.
    return len(date) > len("2000-01-01") or date < facts.seen_at.date().isoformat()
