"""Recipe to stored pages and records: work through the queue, best first."""

import time
from collections.abc import Callable
from dataclasses import replace

from gleanery.crawl import Reason
from gleanery.heap import free_learning_caches
from gleanery.logs import logger
from gleanery.pipeline.fetch.page_handler import PageHandler
from gleanery.pipeline.fetch.page_source import BY_SITEMAP, PageSource
from gleanery.pipeline.process.classify import guide_for
from gleanery.pipeline.process.inputs import patterns_digest
from gleanery.pipeline.runtime.async_tasks import Tasks
from gleanery.pipeline.runtime.progress import Progress
from gleanery.project.recipe_files import publish
from gleanery.store import queue
from gleanery.store.follows import unfetched_follows
from gleanery.store.keys import digest_of
from gleanery.store.pages import StoredPage
from gleanery.store.queue import Entry
from gleanery.store.runs import add_counts, counts_of

STOPS = "stops"
"""The counter of the times that a run was taken up after the site had stopped it."""

_SECOND_TRIES = "second_tries"
_PASSING = ("rate_limit", *(reason.value for reason in Reason if reason.is_transient))
_REPORTS_IN_A_COMMIT = 4
_LONG_CRAWL = 500  # pages; after a shorter one, the next site would only fill the learner's caches again
_FOLLOW_BATCH_SIZE = 5000
_log = logger(__name__)


class Crawl:
    def __init__(self, source: PageSource, report: Callable[[Progress], None]) -> None:
        self._source, self._site, self._report = source, source.site, report
        recipe = source.site.recipe if source.site.schema else None
        self._guide = guide_for(source.site)
        self._revision, self._patterns = self._guide.revision, recipe.pages if recipe else None
        self._handler = handler = PageHandler(source, self._guide)
        self._batch, self._frontier, self._ahead = handler.batch, handler.frontier, handler.ahead
        self._pages = 0
        self._reported_at = 0.0
        self._has_placed = False
        # A run that is taken up finds its queue in order, however long that is.
        if source.site.state.placed_with != self._placing_inputs():
            self._place_again()

    async def run(self) -> bool:
        """False if it stopped at the most pages allowed, and True if nothing is left."""
        self._between_pages()
        try:
            if not await self._drain():
                return False
            self._frontier.add_unlinked_pages()
            while await self._drain():
                if not self._has_placed:
                    self._place_again()  # what was dropped before the pause may deserve another try
                elif not (self._reopen_dated() or self.demand_followed() or self._reopen_after_stop()):
                    return True
            return False
        finally:
            self._ahead.close()
            self._save_guide()

    async def _drain(self) -> bool:
        tasks, is_allowed = Tasks(), True
        try:
            while True:
                room = self._site.settings.concurrency + self._ahead.room
                while is_allowed and len(tasks) < room and (taken := self._frontier.take()):
                    if is_allowed := self._source.admit(taken[0]):
                        self._frontier.in_flight.add(taken[0].key)
                        tasks.start(self._visit(*taken))
                if not tasks:
                    return is_allowed
                await tasks.any_ended(at_most=1)
                self._between_pages()
        finally:
            await tasks.stop()
            self._frontier.commit()

    async def _visit(self, entry: Entry, known: StoredPage | None) -> None:
        await self._source.get(entry, known, self._handler.take_in)
        _log.debug("%s: %s", entry.url, ", ".join(filter(None, (entry.state, entry.reason, entry.detail))))
        self._batch.settled[entry.key] = entry
        self._frontier.in_flight.discard(entry.key)
        self._pages += (is_done := entry.state == "done")
        if is_done and self._pages == _LONG_CRAWL:
            free_learning_caches()

    def _between_pages(self) -> None:
        if self._guide.revision != self._revision:
            self._revision = self._guide.revision
            self._save_guide()
            self._place_again()
        elif self._batch.is_due:
            self._frontier.commit()
        if time.monotonic() - self._reported_at > self._site.database.seconds_between_commits / _REPORTS_IN_A_COMMIT:
            started = time.monotonic()
            with self._site.database.reading() as connection:
                waiting = max(0, queue.count_waiting(connection, self._source.run) - len(self._batch.settled))
            self._report(Progress(self._site.name, "crawling", self._pages, waiting))
            self._ahead.note_progress(self._pages, waiting)
            self._frontier.is_fast = self._ahead.room > 0
            # Counting a long queue takes a while, and is then done less often.
            self._reported_at = time.monotonic() + 50 * (time.monotonic() - started)

    def _place_again(self) -> None:
        self._frontier.place_again()
        self._has_placed = True
        with self._site.database.transaction() as connection:
            self._site.save_state(connection, self._site.state.ordered_queue(self._placing_inputs()))

    def _placing_inputs(self) -> str:
        site, run = self._site, self._source.run
        inputs = (run.number, site.start_urls, site.crawl_options, site.state.surveyed_with, self._guide.patterns)
        return digest_of(repr(inputs).encode())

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
        recipe = self._site.recipe if self._site.schema else None
        paths = list(recipe.site_schema.followed()) if recipe else []
        with self._site.database.transaction() as connection:
            run = self._source.run
            urls = unfetched_follows(connection, run.site_id, paths, run.number, _FOLLOW_BATCH_SIZE) if paths else []
            queue.demand(connection, run, urls)
        return bool(urls)

    def _save_guide(self) -> None:
        site = self._site
        if self._patterns is None or site.database.last_error:
            return
        publish(site)  # an edit made during the crawl goes in first, so that the two don't conflict
        if site.recipe is None or site.recipe.pages != self._patterns:
            return  # the user's patterns stand
        if self._handler.is_misled:
            return
        recipe = replace(site.recipe, pages=self._guide.patterns)
        with site.database.transaction() as connection:
            if recipe.pages != self._patterns:
                site.save_recipe(connection, recipe)
            site.save_state(connection, site.state.learned_patterns(patterns_digest(recipe), self._guide.memory()))
        self._patterns = site.recipe.pages
        publish(site)
