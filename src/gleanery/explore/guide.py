"""The guide of a crawl: which addresses to fetch first, which never, and what each fetched page turned out to be."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gleanery.explore.addresses import Address, PatternSet, address_of
from gleanery.explore.checking import PageCheck
from gleanery.explore.emptiness import Emptiness, emptiness_of, may_be_empty
from gleanery.explore.judging import Judge
from gleanery.explore.memory import read_memory
from gleanery.explore.sketch import sketch_of
from gleanery.explore.steering import Steering
from gleanery.explore.traps import filters_of, is_reordered, trap_in
from gleanery.explore.url_classifier import Role, UrlClassifier
from gleanery.explore.yields import Yields
from gleanery.page import Page
from gleanery.page.links import Link
from gleanery.page.urls import url_key
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import Schema

_START, _TARGET, _LIKELY, _LEAD, _UNKNOWN, _OTHER, _VARIANT = 100, 80, 70, 60, 40, 20, 10


class Placement(NamedTuple):
    url: str
    depth: int
    role: Role
    priority: int
    """From 0 to 100. The highest is fetched first."""
    dropped: str | None = None
    """The reason not to fetch it at all."""


class Visit(NamedTuple):
    is_target: bool
    empty: Emptiness | None
    links: list[Placement]


class Guide:
    """`revision` grows when it has changed its mind: then the waiting and dropped URLs need placing again."""

    def __init__(
        self,
        schema: Schema | None,
        patterns: PagePatterns | None,
        start_urls: Sequence[str],
        steering: Steering | None = None,
        memory: dict[str, Any] | None = None,
        model: Path | None = None,
    ) -> None:
        self.patterns = patterns or PagePatterns()
        self.revision = 0
        self._steering = steering or Steering()
        self._memory = read_memory(memory)
        self._starts = {url_key(url) for url in (*start_urls, *self._steering.like)}
        self._wants_lists = schema is not None and schema.per_page == "many"
        self._check = PageCheck(Judge(schema, model), self._memory) if schema else None
        self._classifier = UrlClassifier(self.patterns)
        self._skipped = PatternSet(self.patterns.skip)
        self._yields = Yields()
        self.list_only = self._memory.list_only if self._steering.list_only is None else self._steering.list_only

    def memory(self) -> dict[str, Any]:
        return self._memory.model_dump(mode="json")

    def place(self, url: str, depth: int) -> Placement:
        address = address_of(url)
        role, priority = self._rank(address)
        if url_key(url) in self._starts:
            return Placement(url, 0, role, _START)
        dropped = (
            self._steering.refusal(url, depth)
            or ("skipped" if self._skipped.match(address) else None)
            or (None if role == "target" and not self._wants_lists and not address.parameters else trap_in(address))
            or self._yields.exhaustion(address)
        )
        return Placement(url, depth, role, priority, dropped)

    def see(self, page: Page, links: Sequence[Link], depth: int) -> Visit:
        address = address_of(page.url or "")
        found = self._classifier.match(address)
        if self._check:
            is_target, empty = self._check.check(page, found[1] == "target" if found else None)
        else:
            is_target, empty = False, emptiness_of(page, sketch_of(page)) if may_be_empty(page) else None
        placements = [self.place(link.url, depth + 1) for link in links]
        news = [placement.url for placement in placements if placement.role == "target"]
        self._yields.note(address, {hash(url) for url in news}, is_target)
        return Visit(is_target, empty, placements)

    def _rank(self, address: Address) -> tuple[Role, int]:
        found = self._classifier.match(address)
        if found and found[1] == "target":
            return "target", _TARGET
        if not found and self._classifier.likelihood(address) > 0.5:
            return "target", _LIKELY
        if is_reordered(address) or len(filters_of(address)) > 1:
            return "other", _VARIANT
        if found:
            return found[1], _LEAD if found[1] == "lead" else _OTHER
        return "other", _UNKNOWN
