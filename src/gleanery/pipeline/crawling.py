"""Recipe to stored pages and records: work through the queue, best first."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from gleanery.crawl import Reason
from gleanery.page import Page
from gleanery.pipeline.batch import Batch
from gleanery.pipeline.extracting import Extraction
from gleanery.pipeline.frontier import Frontier
from gleanery.pipeline.indexing import Indexing
from gleanery.pipeline.judging import guide_for, patterns_digest
from gleanery.pipeline.noting import is_settled
from gleanery.pipeline.progress import Progress
from gleanery.pipeline.recipe_copy import publish
from gleanery.pipeline.source import BY_SITEMAP, Arrival, Source
from gleanery.pipeline.tasks import stop
from gleanery.store import queue
from gleanery.store.follows import unfetched_follows
from gleanery.store.pages import StoredPage
from gleanery.store.queue import DEMANDED, Entry
from gleanery.store.runs import add_counts, counts_of

STOPS = "stops"
"""The counter of the times that a run was taken up after the site had stopped it."""

_SECOND_TRIES = "second_tries"
_PASSING = ("rate_limit", *(reason.value for reason in Reason if reason.is_transient))
_SECONDS_BETWEEN_REPORTS = 0.5
_FOLLOWS_AT_ONCE = 5000


class Crawl:
    def __init__(self, source: Source, report: Callable[[Progress], None]) -> None:
        self._source, self._site, self._report = source, source.site, report
        site = source.site
        recipe = site.recipe if site.schema else None
        self._guide = guide_for(site)
        self._extraction = Extraction(site, recipe) if recipe else None
        self._batch = Batch(source, self._extraction, Indexing(site, source.run))
        self._frontier = Frontier(source, self._guide, self._batch)
        self._revision, self._patterns = self._guide.revision, recipe.pages if recipe else None
        self._is_one_a_page = bool(recipe and recipe.schema.per_page == "one")
        self._is_revisit = source.run.number > 1 and is_settled(site)
        self._is_misled = False
        self._pages = 0
        self._reported_at = 0.0
        source.count_values = self._count_values
        self._frontier.place_again()

    async def run(self) -> bool:
        """False if it stopped at the most pages allowed, and True if nothing is left."""
        self._between_pages()
        try:
            if not await self._drain():
                return False
            self._frontier.add_unlinked_pages()
            while await self._drain():
                if not (self._reopen_dated() or self.demand_followed() or self._reopen_after_stop()):
                    return True
            return False
        finally:
            self._save_guide()

    async def _drain(self) -> bool:
        tasks: set[asyncio.Task[None]] = set()
        try:
            while True:
                is_allowed = True
                while is_allowed and len(tasks) < self._site.settings.concurrency and (taken := self._frontier.take()):
                    if is_allowed := self._source.admit(taken[0]):
                        self._frontier.in_flight.add(taken[0].key)
                        tasks.add(asyncio.create_task(self._visit(*taken)))
                if not tasks:
                    return is_allowed
                when = asyncio.FIRST_COMPLETED if is_allowed else asyncio.ALL_COMPLETED
                done, _ = await asyncio.wait(tasks, timeout=1 if is_allowed else None, return_when=when)
                for task in done:
                    task.result()
                tasks -= done
                if not is_allowed:
                    return False
                self._between_pages()
        finally:
            await stop(tasks)
            self._batch.commit()

    async def _visit(self, entry: Entry, known: StoredPage | None) -> None:
        await self._source.get(entry, known, self._use)
        self._batch.settled[entry.key] = entry
        self._frontier.in_flight.discard(entry.key)
        self._pages += 1

    def _use(self, entry: Entry, arrival: Arrival) -> None:
        facts, depth = arrival.facts, entry.depth
        is_expected = self._guide.place(facts.url, depth).role == "target"
        # The guide reads a list's links as a whole, but those of a record's page matter only if they are new.
        links = self._frontier.unmet(arrival.links, depth + 1) if is_expected and self._is_one_a_page else arrival.links
        visit = self._guide.see(arrival.page, links, depth)
        if not (self._guide.list_only and entry.priority == DEMANDED):
            self._frontier.add(visit.links, facts.key)
        self._frontier.refuse(arrival.refused_links, depth + 1, facts.key)
        if entry.fetched_run != entry.run:
            self._source.fetcher.note_page(facts.url, visit.empty == "rate_limit")
        entry.state = "done"
        if visit.empty:
            had_content = arrival.change == "changed" and facts.kind != "empty"
            if had_content or is_expected:
                entry.state, entry.reason, entry.detail = "failed", visit.empty, "it answers, but holds nothing"
            if had_content:
                return  # the stored page and its records stay
        # A redesign can make a record's page look like any other, so on a revisit it stays a target.
        is_target = visit.is_target or (self._is_revisit and facts.kind == "target" and not visit.empty)
        self._is_misled |= is_target and not visit.is_target and facts.extracted_with is None
        if self._extraction and self._is_revisit and is_target and facts.extracted_with != self._extraction.rules:
            self._batch.unchecked.add(facts.key)
        elif self._extraction:
            has_changed = arrival.change == "changed"
            followed = self._extraction.add(facts, arrival.page, is_target=is_target, has_changed=has_changed)
            self._frontier.demand(followed, depth + 1, facts.key)
        facts.kind = "empty" if visit.empty else "target" if is_target else "other"
        self._batch.keep(arrival)
        if facts.key != entry.key:
            self._frontier.forget(facts.key)
            self._batch.settled[facts.key] = replace(entry, key=facts.key, url=facts.url, fetched_run=entry.run)

    def _count_values(self, page: Page) -> int:
        """None on a page that is no target: what a list gains is links, and what the rules read there is chance."""
        if not self._extraction or self._guide.place(page.url or "", 0).role != "target":
            return 0
        return sum(len(record.text) for record in self._extraction.extractor.records(page))

    def _between_pages(self) -> None:
        if self._guide.revision != self._revision:
            self._revision = self._guide.revision
            self._save_guide()
            self._frontier.place_again()
        elif self._batch.is_due:
            self._batch.commit()
        if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            started = time.monotonic()
            with self._site.database.reading() as connection:
                waiting = queue.count_waiting(connection, self._source.run)
            self._report(Progress(self._site.name, "crawling", self._pages, max(0, waiting - len(self._batch.settled))))
            # Counting a long queue takes a while, and is then done less often.
            self._reported_at = time.monotonic() + 50 * (time.monotonic() - started)

    def _reopen_dated(self) -> bool:
        """Once a sitemap's date has proved wrong, ask for the pages that were passed over on its word."""
        if self._source.trusts_dates:
            return False
        with self._site.database.transaction() as connection:
            return queue.reopen(connection, self._source.run, "done", BY_SITEMAP) > 0

    def _reopen_after_stop(self) -> bool:
        """Pages that failed as the site began to block us get a second try: last and once, as it may be them."""
        run = self._source.run
        with self._site.database.transaction() as connection:
            counts = counts_of(connection, run)
            if STOPS not in counts or _SECOND_TRIES in counts:
                return False
            reopened = queue.reopen(connection, run, "failed", *_PASSING)
            add_counts(connection, run, {_SECOND_TRIES: reopened})
        return reopened > 0

    def demand_followed(self) -> bool:
        """The followed links of records whose own pages have not changed."""
        paths = list(self._site.schema.followed()) if self._site.schema else []
        with self._site.database.transaction() as connection:
            run = self._source.run
            urls = unfetched_follows(connection, run.site_id, paths, run.number, _FOLLOWS_AT_ONCE) if paths else []
            queue.demand(connection, run, urls)
        return bool(urls)

    def _save_guide(self) -> None:
        site = self._site
        if not self._extraction or site.database.trouble:
            return
        publish(site)  # an edit made during the crawl goes in first, so that the two don't conflict
        if site.recipe is None or site.recipe.pages != self._patterns:
            return  # the user's patterns stand
        if self._is_misled:
            return  # the guide has learned from a block page or a redesign that targets are none
        recipe = replace(site.recipe, pages=self._guide.patterns)
        site.memory.guide, site.memory.judged_with = self._guide.memory(), patterns_digest(recipe)
        with site.database.transaction() as connection:
            if recipe.pages != self._patterns:
                site.save_recipe(connection, recipe)
            site.save_memory(connection)
        self._patterns = site.recipe.pages
        publish(site)
