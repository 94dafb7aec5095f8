"""The survey: which of a site's pages to sample, when that is enough, and what the sample shows."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from statistics import fmean
from typing import Any

from gleanery.explore.addresses import address_of
from gleanery.explore.content import PAGES_OF_A_TEMPLATE, distil_templates
from gleanery.explore.judging import Judge
from gleanery.explore.lists import further_pages, is_filtered, items_of
from gleanery.explore.memory import Memory, PageGroup
from gleanery.explore.sampler import Sampler
from gleanery.explore.steering import Steering
from gleanery.explore.templates import skeleton_of, template_of
from gleanery.explore.url_classifier import Role, describe_addresses, learn_patterns
from gleanery.explore.verdict import Decision, Group, Sampled, decide
from gleanery.page import Page
from gleanery.page.links import Link
from gleanery.page.urls import host_of, url_key
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import Schema

SAMPLE_SIZE = 200

_FEW_WORDS = 50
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


class Survey:
    """Ask for `next_urls`, fetch them, and `add` each outcome, until there are no more. Then take the `verdict`."""

    def __init__(
        self,
        schema: Schema,
        start_urls: Sequence[str],
        steering: Steering | None = None,
        model: Path | None = None,
        budget: int = 600,
    ) -> None:
        self._judge = Judge(schema, model)
        self._steering = steering or Steering()
        self._start_urls = list(start_urls)
        self._starts = {url_key(url) for url in start_urls}
        self._liked = {url_key(url) for url in self._steering.like}
        self._model, self._budget = model, budget
        self._sampler = Sampler([*start_urls, *self._steering.like], self._steering, self._judge.probe.kind_likeness)
        self._sample: dict[str, Sampled] = {}
        self._dead = 0
        self._decision: Decision | None = None
        self._decided_at = 0
        self._list_only = self._steering.list_only
        if self._list_only is None and not all(map(is_filtered, start_urls)):
            self._list_only = False
        self._list_pages = set(self._starts)
        self._held_back: list[tuple[list[Link], int]] = []

    def offer(self, urls: Iterable[str]) -> None:
        """Addresses from a sitemap."""
        self._discover([Link(url) for url in urls], 1, in_list=False)

    def next_urls(self, count: int) -> list[str]:
        """None while pages are in flight means wait; with none in flight, the survey is over."""
        if len(self._sample) >= max(self._decided_at + 8, 1.3 * self._decided_at):
            self._decide()
        urls = self._sampler.take(count, self._budget, SAMPLE_SIZE)
        if (
            not urls
            and not self._sampler.is_waiting
            and (self._decided_at < len(self._sample) or self._list_only is None)
        ):
            self._decide(finally_=True)
            urls = self._sampler.take(count, self._budget, SAMPLE_SIZE)
        return urls

    def add(self, url: str, page: Page | None, links: Sequence[Link] = ()) -> None:
        """The outcome of one request. There is no page if it was dead, refused or not HTML."""
        asked, landed = url_key(url), url_key(page.url or url) if page else ""
        depth = self._sampler.done(url, page.url if page else None)
        if page is None:
            self._dead += 1
            return
        if landed in self._sample and asked not in self._liked:
            return
        opinion = self._judge.opinion(page)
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
        if self._list_only is not False and asked in self._list_pages:
            urls = [link.url for link in links]
            further = further_pages(page, urls)
            self._list_pages.update(map(url_key, further))
            items = [] if self._judge.wants_lists else items_of(page, opinion.sketch, set(urls))
            self._discover([Link(url) for url in (*items, *further)], depth + 1, in_list=True)
        self._discover(list(links), depth + 1, in_list=False)

    def verdict(self) -> Verdict:
        decision = self._decide(finally_=True)
        roles: dict[str, Role] = {
            page.url: group.verdict for group in decision.groups if group.verdict != "empty" for page in group.pages
        }
        patterns = learn_patterns(roles).model_copy(update={"main_content": self._distil(decision)})
        groups = [self._summary(group) for group in decision.groups]
        memory = Memory(
            groups=groups,
            templates=[
                template_of([page.skeleton for page in group.pages], decision.weights).features
                for group in decision.groups
            ],
            weights=decision.weights,
            held=decision.best.held.round(2).tolist() if decision.best else [],
            score=decision.best.score if decision.best else 0.0,
            admits_layouts=not self._liked,
            roles=roles,
            learned=patterns,
            list_only=bool(self._list_only),
        )
        targets = _pages_to_learn_from(decision)
        reason = "" if targets else self._why_none(decision)
        return Verdict(targets, patterns, groups, memory.list_only, memory.model_dump(mode="json"), reason)

    def _discover(self, links: list[Link], depth: int, *, in_list: bool) -> None:
        if in_list or self._list_only is False:
            self._sampler.discover(links, depth)
        elif self._list_only is None:
            self._held_back.append((links, depth))

    def _decide(self, *, finally_: bool = False) -> Decision:
        if self._decision is None or self._decided_at < len(self._sample):
            shapes = {key: self._sampler.shapes.of(address_of(page.url)) for key, page in self._sample.items()}
            self._decision = decide(list(self._sample.values()), shapes, self._judge)
            self._decided_at = len(self._sample)
            self._sampler.steer({page.key: group.verdict for group in self._decision.groups for page in group.pages})
        if self._list_only is None and (finally_ or len(self._sample) > _TRIAL_ITEMS):
            self._settle_list_only(self._decision)
        return self._decision

    def _settle_list_only(self, decision: Decision) -> None:
        """So far only the start pages' lists were followed. If they are no lists of targets, open up the site."""
        targets = {page.key for group in decision.groups if group.verdict == "target" for page in group.pages}
        starts_are_targets = not targets.isdisjoint(self._starts)
        self._list_only = starts_are_targets if self._judge.wants_lists else bool(targets) and not starts_are_targets
        for links, depth in self._held_back:
            self._discover(links, depth, in_list=False)
        self._held_back = []

    def _distil(self, decision: Decision) -> tuple[str, ...]:
        layouts = [group.pages for group in decision.groups if group.verdict == "target"]
        return distil_templates(
            ([page.reread() for page in pages[:PAGES_OF_A_TEMPLATE]] for pages in layouts), self._model
        )

    def _summary(self, group: Group) -> PageGroup:
        urls = [page.url for page in group.pages]
        probe = self._judge.probe
        return PageGroup(
            verdict=group.verdict,
            pages=len(urls),
            patterns=tuple(describe_addresses(urls)),
            examples=tuple(urls[:3]),
            probability=round(fmean(page.opinion.probability for page in group.pages), 2),
            fit=round(group.fit, 2),
            fields=tuple(field.name for field, held in zip(probe.fields, group.held, strict=True) if held >= 0.4),
            note=group.note,
        )

    def _why_none(self, decision: Decision) -> str:
        site, total = host_of(self._start_urls[0]), len(self._sample)
        bare = sum(
            sum(len(p.text) for p in page.opinion.sketch.pieces) < 5 * _FEW_WORDS for page in self._sample.values()
        )
        largest = max(decision.groups, key=lambda group: len(group.pages), default=None)
        if largest is None:
            return f"{site}: no records. None of the {self._dead} addresses tried gave a page."
        if largest.verdict == "empty" and largest.note != "blank" and len(largest.pages) > total / 2:
            return f"{site}: no records. {len(largest.pages)} of {total} pages show only a notice ({largest.note})."
        if largest.verdict == "empty" and bare > total / 2:
            cause = f"{bare} of {total} pages have under {_FEW_WORDS} words without JavaScript"
            return f"{site}: no records. {cause}; try --render."
        return (
            f"{site}: no records. None of the {total} pages sampled fits the schema "
            f'"{self._judge.probe.schema.name}". '
            "If the site has such pages, give one with --like URL."
        )


def _pages_to_learn_from(decision: Decision) -> list[str]:
    """From each layout in turn, and no page's copy."""
    layouts = [group.pages for group in decision.groups if group.verdict == "target"]
    pages = sorted(filter(None, chain.from_iterable(zip_longest(*layouts))), key=lambda page: not page.liked)
    distinct: dict[object, str] = {}
    for page in pages:
        distinct.setdefault(page.content if page.opinion.sketch.lines() else page.key, page.url)
    return list(distinct.values())[:SAMPLE_SIZE]
