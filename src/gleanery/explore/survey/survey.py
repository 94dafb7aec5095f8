"""The survey: which of a site's pages to sample, when that is enough, and what the sample shows."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from gleanery.explore.listings import ItemFinder, further_pages, is_one_of_several, list_of, looks_filtered
from gleanery.explore.novelty import Novelty
from gleanery.explore.options import CrawlOptions
from gleanery.explore.pages.main_text import PAGES_OF_A_TEMPLATE, distil_templates
from gleanery.explore.pages.score import PageScorer
from gleanery.explore.pages.segments import Segments
from gleanery.explore.pages.templates import skeleton_of, template_of
from gleanery.explore.state import PageGroup, SurveyState, text_hash
from gleanery.explore.survey.groups import Group, Sampled
from gleanery.explore.survey.report import why_no_records
from gleanery.explore.survey.sampler import Sampler
from gleanery.explore.survey.verdict import Decision, decide
from gleanery.explore.urls.classifier import Role, describe_addresses, learn_patterns
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.traps import is_reordered
from gleanery.page import Page
from gleanery.page.links import Link
from gleanery.page.urls import host_of, url_key
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import Schema

_SAMPLE_SIZE = 200
_SAMPLE_OF_LISTS = 40
_TRIAL_ITEMS = 6


@dataclass(frozen=True)
class Verdict:
    targets: list[str]
    """The URLs of the pages to learn from. If there are none, `reason` says why."""
    patterns: PagePatterns
    groups: list[PageGroup]
    list_only: bool
    memory: dict[str, Any]
    reason: str = ""
    warnings: tuple[str, ...] = ()


class Survey:
    """Ask for `next_urls`, fetch them, and `add` each outcome, until there are no more. Then take the `verdict`."""

    def __init__(
        self,
        schema: Schema,
        start_urls: Sequence[str],
        steering: CrawlOptions | None = None,
        model: Path | None = None,
        budget: int = 600,
    ) -> None:
        self._judge = PageScorer(schema, model)
        self._steering = steering or CrawlOptions()
        self._start_urls = list(start_urls)
        self._starts = {url_key(url) for url in start_urls}
        self._liked = {url_key(url) for url in self._steering.like}
        self._model, self._budget = model, budget
        self._sampler = Sampler([*start_urls, *self._steering.like], self._steering, self._judge.probe.kind_likeness)
        self._sample: dict[str, Sampled] = {}
        self._wanted = _SAMPLE_OF_LISTS if self._judge.wants_lists else _SAMPLE_SIZE
        self._shared: dict[Any, Any] = {}
        self._dead = 0
        self._warnings: list[str] = []
        self._decision: Decision | None = None
        self._decided_at = 0
        self._list_only = self._steering.list_only
        if self._list_only is None and not all(map(looks_filtered, start_urls)):
            self._list_only = False
        self._list_pages = set(self._starts)
        self._items, self._novelty = ItemFinder(), Novelty()
        self._held_back: list[tuple[list[Link], int]] = []

    def offer(self, urls: Iterable[str]) -> None:
        """Addresses from a sitemap."""
        self._discover([Link(url) for url in urls], 1, in_list=False)

    def next_urls(self, count: int) -> list[str]:
        """None while pages are in flight means wait; with none in flight, the survey is over."""
        if len(self._sample) >= max(self._decided_at + 8, 1.3 * self._decided_at):
            self._decide()
        urls = self._sampler.take(count, self._budget, self._wanted)
        if (
            not urls
            and not self._sampler.is_waiting
            and (self._decided_at < len(self._sample) or self._list_only is None)
        ):
            self._decide(finally_=True)
            urls = self._sampler.take(count, self._budget, self._wanted)
        return urls

    def add(self, url: str, page: Page | None, links: Sequence[Link] = ()) -> None:
        """The outcome of one request. There is no page if it was dead, refused or not HTML."""
        asked, landed = url_key(url), url_key(page.url or url) if page else ""
        depth = self._sampler.done(url, page.url if page else None)
        if page is None:
            self._dead += 1
            if asked in self._liked:
                self._warnings.append(f"{url}: this --like address gave no page, so it was not used.")
            return
        if landed in self._sample and asked not in self._liked:
            return
        opinion = self._judge.opinion(page)
        opinion.sketch.slim(self._shared)
        content = hash(tuple(piece.text for piece in opinion.sketch.pieces if piece.zone != "chrome"))
        keys = tuple(url_key(link.url) for link in links)
        self._sample[landed] = Sampled(
            page.url or url,
            landed,
            keys,
            skeleton_of(page),
            opinion,
            content,
            zlib.compress(page.body, 1),
            page.content_type,
            asked in self._liked,
        )
        if asked in self._starts:
            self._starts.add(landed)
            if self._list_only is None and not is_one_of_several(page, [link.url for link in links]):
                self._settle_list_only(False)
        links = self._before_the_end(page.url or url, opinion.sketch, links)
        if self._list_only is not False and asked in self._list_pages:
            urls = [link.url for link in links]
            further = further_pages(page, urls)
            self._list_pages.update(map(url_key, further))
            items = [] if self._judge.wants_lists else self._items.items_of(page, opinion.sketch, urls)
            self._discover([Link(url) for url in (*items, *further)], depth + 1, in_list=True)
        self._discover(list(links), depth + 1, in_list=False)

    def verdict(self) -> Verdict:
        decision = self._decide(finally_=True)
        roles: dict[str, Role] = {
            page.url: group.verdict for group in decision.groups if group.verdict != "empty" for page in group.pages
        }
        patterns = learn_patterns(roles).model_copy(update={"main_content": self._distil(decision)})
        groups = [self._summary(group, patterns) for group in decision.groups]
        memory = SurveyState(
            groups=groups,
            templates=[
                template_of([page.skeleton for page in group.pages], decision.weights).features
                for group in decision.groups
            ],
            weights=decision.weights,
            chrome=sorted(map(text_hash, decision.chrome)),
            held=decision.best.held.round(2).tolist() if decision.best else [],
            score=decision.best.score if decision.best else 0.0,
            admits_layouts=not self._liked,
            roles=roles,
            learned=patterns,
            list_only=bool(self._list_only),
        )
        targets = _pages_to_learn_from(decision)
        reason = (
            ""
            if targets
            else why_no_records(host_of(self._start_urls[0]), self._judge.probe.schema, decision.groups, self._dead)
        )
        return Verdict(
            targets, patterns, groups, memory.list_only, memory.model_dump(mode="json"), reason, tuple(self._warnings)
        )

    def _before_the_end(self, url: str, sketch: Segments, links: Sequence[Link]) -> Sequence[Link]:
        """The links, without a list's further pages if this one only repeats the one before."""
        address = parse_url(url)
        others = [link for link in links if list_of(parse_url(link.url)) != list_of(address)]
        shown = {piece.text for piece in sketch.pieces}
        shown |= {link.url for link in others if not is_reordered(parse_url(link.url))}
        return others if self._novelty.repeats(address, shown, leeway=1) and address != list_of(address) else links

    def _discover(self, links: list[Link], depth: int, *, in_list: bool) -> None:
        if in_list or self._list_only is False:
            self._sampler.discover(links, depth)
        elif self._list_only is None:
            self._held_back.append((links, depth))

    def _decide(self, *, finally_: bool = False) -> Decision:
        if self._decision is None or self._decided_at < len(self._sample):
            shapes = {key: self._sampler.shapes.of(parse_url(page.url)) for key, page in self._sample.items()}
            self._decision = decide(list(self._sample.values()), shapes, self._judge)
            self._decided_at = len(self._sample)
            self._sampler.steer({page.key: group.verdict for group in self._decision.groups for page in group.pages})
        if self._list_only is None and (finally_ or len(self._sample) > _TRIAL_ITEMS):
            self._settle_list_only(self._starts_list_targets(self._decision))
        return self._decision

    def _starts_list_targets(self, decision: Decision) -> bool:
        """So far only the start pages' lists were followed."""
        targets = {page.key for group in decision.groups if group.verdict == "target" for page in group.pages}
        starts_are_targets = not targets.isdisjoint(self._starts)
        return starts_are_targets if self._judge.wants_lists else bool(targets) and not starts_are_targets

    def _settle_list_only(self, list_only: bool) -> None:
        self._list_only = list_only
        for links, depth in self._held_back:
            self._discover(links, depth, in_list=False)
        self._held_back = []

    def _distil(self, decision: Decision) -> tuple[str, ...]:
        layouts = [group.pages for group in decision.groups if group.verdict == "target"]
        return distil_templates(
            ([page.reread() for page in pages[:PAGES_OF_A_TEMPLATE]] for pages in layouts), self._model
        )

    def _summary(self, group: Group, patterns: PagePatterns) -> PageGroup:
        urls = [page.url for page in group.pages]
        probe = self._judge.probe
        return PageGroup(
            verdict=group.verdict,
            pages=len(urls),
            patterns=tuple(describe_addresses(urls, patterns)),
            examples=tuple(urls[:3]),
            probability=round(group.probability, 2),
            fit=round(group.fit, 2),
            fields=tuple(
                field.name
                for field, held in zip(probe.fields, group.held * (probe.weights > 0), strict=True)
                if held >= 0.4
            ),
            note=group.note,
        )


def _pages_to_learn_from(decision: Decision) -> list[str]:
    """From each layout in turn, and no page's copy."""
    layouts = [group.pages for group in decision.groups if group.verdict == "target"]
    pages = sorted(filter(None, chain.from_iterable(zip_longest(*layouts))), key=lambda page: not page.liked)
    distinct: dict[object, str] = {}
    for page in pages:
        distinct.setdefault(page.content if page.opinion.sketch.lines() else page.key, page.url)
    return list(distinct.values())[:_SAMPLE_SIZE]
