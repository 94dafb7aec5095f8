"""What becomes of a page that a crawl has got: its links are queued, its records extracted, and it is kept."""

from dataclasses import replace

from gleanery.explore.guide.guide import Appraisal, Guide
from gleanery.explore.guide.page_check import SpotCheck
from gleanery.explore.pages.same_record import record_fingerprint
from gleanery.logs import logger
from gleanery.page import Page
from gleanery.page.markup.layout import adds_to_layout
from gleanery.pipeline.fetch.batch import Batch
from gleanery.pipeline.fetch.frontier import Frontier
from gleanery.pipeline.fetch.list_check import ListCheck
from gleanery.pipeline.fetch.page_source import Change, FetchedPage, PageSource
from gleanery.pipeline.process.extract import Extraction
from gleanery.pipeline.process.index import Indexing
from gleanery.pipeline.process.inputs import is_settled
from gleanery.pipeline.runtime.page_reader import PageReading
from gleanery.pipeline.runtime.reader_pool import ReadingAhead
from gleanery.repair.compare import page_values
from gleanery.repair.routine import all_text_of, is_routine_change
from gleanery.store.pages import PageFacts, offer_dictionary
from gleanery.store.queue import DEMANDED, Entry

_PAGES_IN_A_DICTIONARY = 10
_log = logger(__name__)
_WALLS = ("login", "consent", "rate_limit")


class PageHandler:
    """`is_misled`: the guide has taken a known target for none, as it does with a block page or after a redesign."""

    def __init__(self, source: PageSource, guide: Guide) -> None:
        site = source.site
        recipe = site.recipe if site.schema else None
        self._source, self._guide, self._routine = source, guide, SpotCheck()
        self._extraction = Extraction(site, recipe) if recipe else None
        self._is_one_a_page = bool(recipe and not recipe.is_list)
        self._follows_links = bool(recipe and recipe.site_schema.followed())
        self._is_revisit = source.run.number > 1 and is_settled(site.state, site.recipe)
        self._lists = ListCheck(guide, self._extraction.extractor) if self._extraction else None
        self._for_dictionary: list[bytes] = []
        self.is_misled = False
        self.batch = Batch(source, self._extraction, Indexing(site, source.run) if site.settings.index else None)
        self.frontier = Frontier(source, guide, self.batch)
        if self._extraction:
            source.reader = self._extraction.reader
        self.ahead = ReadingAhead(source.reader, self.frontier.in_flight)
        if self._is_one_a_page:
            source.rendering.is_record_page = self._is_placed_as_target
        source.count_values, source.read_ahead = self._count_values, self._read_ahead

    def take_in(self, entry: Entry, arrival: FetchedPage) -> None:
        facts, depth = arrival.facts, entry.depth
        appraisal = self._judge(entry, arrival)
        self.frontier.refuse(arrival.refused_links, depth + 1, facts.key)
        if entry.fetched_run != entry.run:
            self._source.fetcher.note_page(facts.url, appraisal.empty == "rate_limit")
        entry.state = "done"
        failure = self._lists.failure_of(entry, arrival, appraisal) if self._lists else None
        if failure := failure or self._notice_failure(entry, arrival, appraisal):
            entry.fail(*failure)
            entry.page_key = entry.key
            if arrival.change == "changed" and facts.kind != "empty":
                return  # the stored page and its records stay
        # A redesign can make a record's page look like any other, so on a revisit it stays a target.
        is_target = appraisal.is_target or (self._is_revisit and facts.kind == "target" and not appraisal.empty)
        self.is_misled |= is_target and not appraisal.is_target and facts.extracted_with is None
        needs_check = (
            self._extraction and self._is_revisit and is_target and facts.extracted_with != self._extraction.rules
        )
        if needs_check and not self._passes_as_before(arrival):
            self.batch.unchecked.add(facts.key)
        elif self._extraction:
            has_changed = arrival.change == "changed"
            followed = self._extraction.add(facts, arrival.reading, is_target=is_target, has_changed=has_changed)
            self.frontier.demand(followed, depth + 1, facts.key)
        if arrival.former and self._follows_links and not is_target:
            self.batch.followed.append(arrival.former)
        facts.kind = "empty" if appraisal.empty else "target" if is_target else "other"
        _log.debug("%s: %s, judged as %s", facts.url, arrival.change, facts.kind)
        self.batch.keep(arrival)
        if self._source.dictionary is None and self._is_usual_page(facts):
            self._consider_as_dictionary(arrival.reading.page)
        if facts.key != entry.key:
            self.frontier.forget(facts.key)
            reached = replace(entry, key=facts.key, url=facts.url, fetched_run=entry.run, page_key=facts.key)
            self.batch.settled[facts.key] = replace(reached, state="done", reason=None, detail=None)

    def _notice_failure(self, entry: Entry, arrival: FetchedPage, appraisal: Appraisal) -> tuple[str, str] | None:
        """Return the reason and the detail, if a notice stands where content was or should be."""
        facts = arrival.facts
        if not appraisal.empty:
            return None
        had_content = arrival.change == "changed" and facts.kind != "empty"
        roles = {self._guide.place(url, 1).role for url in (entry.url, facts.url)}
        if not (had_content or "target" in roles or ("lead" in roles and appraisal.empty in _WALLS)):
            return None
        is_own = facts.key == entry.key
        return appraisal.empty, "it answers, but holds nothing" if is_own else f"it redirects to {facts.url}"

    def _passes_as_before(self, arrival: FetchedPage) -> bool:
        """Tell whether the page plainly shows no drift. Many change at each visit, by a token, a date or a price."""
        former, reading = arrival.former, arrival.reading
        if not (former and self._extraction and former.facts.extracted_with == self._extraction.rules):
            return False
        if not (self._is_one_a_page and reading.records):
            return False
        former_page = former.page()
        if adds_to_layout(reading.page.body, former_page.body):  # one new tag may strike a price out
            return False
        if former.facts.fingerprint != record_fingerprint(reading.records[0]):
            before = page_values(self._extraction.extractor.records(former_page))
            if not is_routine_change(page_values(reading.records), reading.all_text, before, all_text_of(former_page)):
                return False
        self.batch.replaced.append(former)
        return True

    def _is_usual_page(self, facts: PageFacts) -> bool:
        """Tell whether it is of the kind that most of the site's stored pages will be."""
        if self._guide.patterns.own_pages:
            return facts.kind == "other" and self._guide.expects_own_page(facts.url)
        return facts.kind == ("target" if self._extraction else "other")

    def _consider_as_dictionary(self, page: Page) -> None:
        self._for_dictionary.insert(0, page.body)  # its end may be cut off, and the first pages are the least typical
        if len(self._for_dictionary) == _PAGES_IN_A_DICTIONARY:
            site = self._source.site
            with site.database.transaction() as connection:
                dictionary = offer_dictionary(connection, site.id, b"".join(self._for_dictionary))
            self._source.dictionary, self._for_dictionary = dictionary, []

    def _judge(self, entry: Entry, arrival: FetchedPage) -> Appraisal:
        """What the page is. Its links go to the frontier."""
        facts, reading, links, depth = arrival.facts, arrival.reading, arrival.links, entry.depth
        fields = None
        if self._is_one_a_page and self._guide.expects_target(facts.url):
            if not (is_sure := _is_same_target(facts, arrival.change)) and not reading.may_be_empty:
                fields = sum(len(record.text) for record in reading.records)
                is_sure = self._routine.passes(fields)
            if is_sure:
                self.frontier.add_later(() if self._guide.list_only else links, depth + 1, facts.key)
                return self._guide.see_routine(reading.page, depth)
        elif self._guide.expects_own_page(facts.url) and not reading.may_be_empty:
            self.frontier.add_later(() if self._guide.list_only else links, depth + 1, facts.key)
            return Appraisal(False, None, [])
        # The guide reads a list's links as a whole, but those of a record's page matter only if they are new.
        if self._is_one_a_page and self._is_placed_as_target(facts.url):
            links = self.frontier.unmet(links, depth + 1)
        appraisal = self._guide.see(reading.page, links, depth)
        if fields is not None:
            self._routine.note(fields, is_target=appraisal.is_target)
        if not (self._guide.list_only and entry.priority == DEMANDED):
            self.frontier.add(appraisal.links, facts.key)
        return appraisal

    async def _read_ahead(self, reading: PageReading, facts: PageFacts, change: Change) -> None:
        """Asks for what `take_in` will probably need, unless that includes the tree itself."""
        if not self.ahead.room or reading.page.is_parsed:
            return
        is_indexed = self._source.site.settings.index
        parts: tuple[str, ...] = ("links",) if change == "unchanged" else ("links", "title", "language", "compressed")
        if self._is_one_a_page and self._guide.expects_target(facts.url):
            text = ("target_text",) * is_indexed + ("all_text",) * (change == "changed")
            of_a_target = () if _is_same_target(facts, change) else ("records", "may_be_empty", *text)
            await self.ahead.supply(reading, parts + of_a_target)
        elif self._guide.expects_own_page(facts.url):
            text = ("other_text",) * (is_indexed and change != "unchanged")
            await self.ahead.supply(reading, (*parts, "may_be_empty", *text))
        elif is_indexed and not self._extraction and change != "unchanged":
            await self.ahead.supply(reading, (*parts, "other_text"))  # the model costs far more than a second parse

    def _is_placed_as_target(self, url: str) -> bool:
        return self._guide.place(url, 0).role == "target"

    def _count_values(self, page: Page) -> int:
        """None on a page that is no target: what a list gains is links, and what the rules read there is chance."""
        if not self._extraction or not self._is_placed_as_target(page.url or ""):
            return 0
        return sum(len(record.text) for record in self._extraction.extractor.records(page))


def _is_same_target(facts: PageFacts, change: Change) -> bool:
    return change == "unchanged" and facts.kind == "target" and facts.extracted_with is not None
