"""The guide of a crawl: which addresses to fetch first, which never, and what each fetched page turned out to be."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from gleanery.explore.guide.budgets import Outcome, Yields
from gleanery.explore.guide.page_check import Expectation, PageCheck
from gleanery.explore.guide.url_learner import UrlLearner
from gleanery.explore.listings import ItemFinder, further_pages, list_of
from gleanery.explore.novelty import Novelty, texts_of
from gleanery.explore.options import CrawlOptions
from gleanery.explore.pages.segments import segments_of
from gleanery.explore.pages.soft_errors import SoftError, emptiness_of, may_be_empty
from gleanery.explore.state import read_survey_state
from gleanery.explore.urls.classifier import Role
from gleanery.explore.urls.patterns import ParsedUrl, PatternSet, parse_url
from gleanery.explore.urls.traps import is_dated, is_reordered, is_variant, trap_in
from gleanery.page import Page
from gleanery.page.links import Link
from gleanery.page.urls import url_key
from gleanery.recipe import Recipe
from gleanery.recipe.pages import PagePatterns

_START, _TARGET, _LIKELY, _LEAD, _UNKNOWN, _OTHER, _VARIANT = 100, 80, 70, 60, 40, 20, 10
_EXPLORED = 25  # one in so many unpromising addresses is fetched as early as a lead
_DEEPEST_HUB = 8
_ROUTINE_LESSON = 10
_TEXTS_OF_A_RECORD = 3  # fewer new texts than this are a page number and a heading


class Placement(NamedTuple):
    url: str
    depth: int
    role: Role
    priority: int
    """From 0 to 100. The highest is fetched first."""
    dropped: str | None = None
    """The reason not to fetch it at all."""

    @property
    def is_ruled_out(self) -> bool:
        """It is dropped by the user's options or patterns, and not on a guess."""
        return self.dropped in ("too_deep", "excluded", "not_included", "skipped")


class Appraisal(NamedTuple):
    is_target: bool
    empty: SoftError | None
    links: list[Placement]


class _Look(NamedTuple):
    """What an address says by itself."""

    address: ParsedUrl
    role: Role
    priority: int
    dropped: str | None


class Guide:
    """`revision` grows when it has changed its mind: then the waiting and dropped URLs need placing again."""

    def __init__(
        self,
        recipe: Recipe | None,
        start_urls: Sequence[str],
        options: CrawlOptions | None = None,
        memory: dict[str, Any] | None = None,
        model: Path | None = None,
    ) -> None:
        self.revision = 0
        self._options = options or CrawlOptions()
        self._memory = read_survey_state(memory)
        self.list_only = self._memory.list_only if self._options.list_only is None else self._options.list_only
        self._starts = {url_key(url) for url in (*start_urls, *self._options.like)}
        self._wants_details = recipe is not None and not recipe.is_list
        self._check = PageCheck(recipe, self._memory, model) if recipe else None
        self._urls = UrlLearner(recipe.pages if recipe else PagePatterns(), self._memory)
        self._own_pages = PatternSet(self._urls.patterns.own_pages)
        self._skipped = PatternSet(self.patterns.skip)
        self._yields, self._novelty = Yields(), Novelty()
        self._items = ItemFinder()
        self._routine_pages = 0
        self._look = lru_cache(maxsize=2048)(self._look_at)

    @property
    def patterns(self) -> PagePatterns:
        return self._urls.patterns

    def memory(self) -> dict[str, Any]:
        """To be stored together with `patterns`, and given to the next run's guide."""
        return self._memory.model_dump(mode="json")

    def place(self, url: str, depth: int) -> Placement:
        address, role, priority, dropped = self._look(url)
        if priority == _START:
            return Placement(url, 0, role, priority)
        dropped = self._options.refusal(url, depth) or dropped
        # A plain address of a detail page is never given up: that others were empty or copies says nothing about it.
        if dropped or self.list_only or (self._wants_details and priority == _TARGET and not address.parameters):
            return Placement(url, depth, role, priority, dropped)
        if role == "lead" and self._yields.is_dry(address):
            priority = min(priority, _OTHER)
        return Placement(url, depth, role, priority, self._yields.exhaustion(address))

    def stands_by(self, url: str, priority: int) -> bool:
        """Whether a waiting address would be placed as it was, for as long as `revision` stays."""
        return priority == _TARGET and self._wants_details and "?" not in url

    def expects_target(self, url: str) -> bool:
        """Only targets have had addresses like this one."""
        return self._check is not None and self._urls.expectation(url) is Expectation.TARGET

    def expects_own_page(self, url: str) -> bool:
        """Where the targets are lists: only their records' own pages have had addresses like this one."""
        return bool(self._own_pages.match(parse_url(url))) and self._look(url).role != "target"

    def is_in_scope(self, url: str) -> bool:
        return self._memory.covers(parse_url(url))

    def see_routine(self, page: Page, depth: int) -> Appraisal:
        """For a page that surely holds one record. Of many with plain addresses, a few teach as much as all."""
        self._routine_pages += 1
        if self._routine_pages % _ROUTINE_LESSON and "?" not in (page.url or ""):
            return Appraisal(True, None, [])
        return self._learn_from(page, (), depth, is_target=True, empty=None)

    def see(self, page: Page, links: Sequence[Link], depth: int) -> Appraisal:
        """Judge a fetched page, learn from it, and place its links."""
        is_target, empty = self._judge(page, parse_url(page.url or ""))
        return self._learn_from(page, links, depth, is_target=is_target, empty=empty)

    def _learn_from(
        self, page: Page, links: Sequence[Link], depth: int, *, is_target: bool, empty: SoftError | None
    ) -> Appraisal:
        url = page.url or ""
        address, urls = parse_url(url), [link.url for link in links]
        is_record = is_target and self._wants_details
        if self.list_only and empty != "moved":
            urls = [] if is_record else self._within_list(page, urls, depth)
        texts = texts_of(page) if not self._wants_details or (is_record and address.parameters) else set()
        if is_record:
            outcome = Outcome.RECORD if not texts or self._novelty.count_new(texts) else Outcome.NOTHING
        elif self._check is None:
            outcome = Outcome.NEWS if self._novelty.count_new_texts(texts, address, depth) else Outcome.NOTHING
        elif is_target:
            is_new = self._novelty.count_new_texts(texts, address, depth) >= _TEXTS_OF_A_RECORD
            outcome = Outcome.NEWS if is_new else Outcome.KNOWN_TARGETS
        else:
            outcome = self._leads_on(address, urls, depth)
        self.revision += self._yields.note(address, outcome)
        role: Role = "target" if is_target else "lead" if outcome is Outcome.NEWS else "other"
        teaches = self._check and not empty and (self._wants_details or not is_variant(address))
        if teaches and self._urls.observe(url, role):
            self._look.cache_clear()
            self.revision += 1
        placements = [self.place(url, depth + 1) for url in urls]
        return Appraisal(is_target, empty, placements if is_record else self._end_list(address, placements, texts))

    def _judge(self, page: Page, address: ParsedUrl) -> tuple[bool, SoftError | None]:
        if self._check is None:
            return False, emptiness_of(page, segments_of(page)) if may_be_empty(page) else None
        ruling = self._urls.ruling(address)
        is_target, empty = self._check.check(page, self._urls.expectation(page.url or ""))
        return (ruling == "target" and not empty if ruling else is_target), empty

    def _within_list(self, page: Page, urls: list[str], depth: int) -> list[str]:
        """Only the list's pages and its items are ever fetched, so any page but an item is one of the list's."""
        further = further_pages(page, urls)
        if self._check is None:
            if depth and list_of(parse_url(page.url or "")) not in {list_of(parse_url(url)) for url in self._starts}:
                return []
        elif not self._wants_details:
            return further
        targets = [url for url in urls if self._look(url).role == "target"]
        return list(dict.fromkeys([*self._items.items_of(page, segments_of(page), urls, targets), *further]))

    def _leads_on(self, address: ParsedUrl, urls: list[str], depth: int) -> Outcome:
        """News are links to targets, or near the top to other lists, that no such page before it had."""
        looks = [look for url in urls if not (look := self._look(url)).dropped and look.priority > _VARIANT]
        targets = {look.address for look in looks if look.role == "target" or self._urls.is_in_doubt(look.address)}
        leads = [look.address for look in looks if look.role == "lead" and depth <= _DEEPEST_HUB]
        self._novelty.count_new({address, list_of(address)})
        if self._novelty.count_new(targets | {list_of(lead) for lead in leads if not is_dated(lead)}):
            return Outcome.NEWS
        return Outcome.KNOWN_TARGETS if len(targets) > 1 else Outcome.NOTHING

    def _end_list(self, address: ParsedUrl, placements: list[Placement], texts: set[str]) -> list[Placement]:
        """Drop a list's further pages once one of them shows what the one before did."""
        this = list_of(address)
        # An item's URL may look like a page number, as `/p/7` does.
        pages = [p.url for p in placements if not (self._wants_details and p.role == "target")]
        further = {url for url in pages if list_of(self._look(url).address) == this}
        if not further:
            return placements
        shown = texts or {p.url for p in placements if p.url not in further and not is_reordered(parse_url(p.url))}
        if not self._novelty.repeats(address, shown, leeway=int(bool(texts and self._check))) or address == this:
            return placements
        return [p._replace(dropped="list_repeats") if p.url in further and not p.dropped else p for p in placements]

    def _look_at(self, url: str) -> _Look:
        address = parse_url(url)
        role, priority = self._rank(address)
        if url_key(url) in self._starts:
            return _Look(address, role, _START, None)
        if self._skipped.match(address):
            return _Look(address, role, priority, "skipped")
        if priority in (_UNKNOWN, _OTHER) and self._check and crc32(address.text.encode()) % _EXPLORED == 0:
            priority = _LEAD
        return _Look(address, role, priority, trap_in(address, is_target=priority == _TARGET))

    def _rank(self, address: ParsedUrl) -> tuple[Role, int]:
        classifier = self._urls.classifier
        found = classifier.match(address)
        role = self._urls.ruling(address) or (found[1] if found else None)
        if is_variant(address) and not (role == "target" and self._wants_details):
            return role or "other", _VARIANT
        if role:
            return role, {"target": _TARGET, "lead": _LEAD, "other": _OTHER}[role]
        likelihood = classifier.likelihood(address)
        return ("target", _LIKELY) if likelihood > 0.5 else ("other", _UNKNOWN + round(30 * likelihood))
