"""The survey: which of a site's pages to sample, when that is enough, and what the sample shows."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gleanery.explore.listings import (
    ItemFinder,
    folder_of,
    further_pages,
    is_one_of_several,
    list_of,
    looks_filtered,
    names_a_part,
)
from gleanery.explore.novelty import Novelty
from gleanery.explore.options import CrawlOptions
from gleanery.explore.pages.segments import Segments, segments_of
from gleanery.explore.pages.soft_errors import emptiness_of
from gleanery.explore.pages.templates import skeleton_of, template_of
from gleanery.explore.state import PageGroup, SurveyState, is_translation, text_hash
from gleanery.explore.survey.doubts import (
    doubts_about_fields,
    doubts_about_languages,
    doubts_about_pages,
    doubts_about_rest,
    doubts_about_scope,
    doubts_about_sections,
    doubts_about_unlisted,
)
from gleanery.explore.survey.groups import Sampled
from gleanery.explore.survey.hypotheses import Layout
from gleanery.explore.survey.outcome import (
    boilerplate_of,
    first_recipe,
    pages_to_learn_from,
    summary_of,
    with_main_content,
)
from gleanery.explore.survey.reader import FAIRLY_COMPLETE, SampleReader
from gleanery.explore.survey.report import why_no_records
from gleanery.explore.survey.sampler import Sampler
from gleanery.explore.survey.translations import translation_marks
from gleanery.explore.survey.verdict import Decision, decide
from gleanery.explore.urls.classifier import Role, learn_patterns
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.scope import is_under
from gleanery.explore.urls.traps import filters_of, is_reordered
from gleanery.page import Page
from gleanery.page.links import Link
from gleanery.page.paging import next_page
from gleanery.page.urls import host_of, url_key
from gleanery.recipe import Recipe
from gleanery.recipe.pages import PagePatterns
from gleanery.schema import Schema

_SAMPLE_SIZE = 200
_SAMPLE_OF_LISTS = 40
_SAMPLE_FOR_A_DRAFT = 36  # a smaller site is soon done anyway
_TRIAL_ITEMS = 6
_ITEMS_OF_AN_INDEX = 25  # more than a record's page recommends
_SHELL = 300  # characters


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
    recipe: Recipe | None = None
    """A first one, from a few of the targets. It has the site's shape."""


def _own_links(page: Page, segments: Segments) -> set[str]:
    references = (piece.href for piece in segments.pieces if piece.href and piece.zone != "boilerplate")
    return {url_key(url) for url in map(page.link_to, references) if url}


class Survey:
    """Ask for `next_urls`, fetch them, and `add` each outcome, until there are no more. Then take the `verdict`."""

    def __init__(
        self,
        schema: Schema,
        start_urls: Sequence[str],
        options: CrawlOptions | None = None,
        model: Path | None = None,
        budget: int = 600,
    ) -> None:
        self._reader = SampleReader(schema, model)
        self._options = options or CrawlOptions()
        self._start_urls = list(start_urls)
        self._starts = {url_key(url) for url in start_urls}
        self._liked = {url_key(url) for url in self._options.like}
        self._model, self._budget = model, budget
        self._sampler = Sampler([*start_urls, *self._options.like], self._options, self._reader.kind.likeness)
        self._listed: set[str] = set()
        self._indexed: set[str] = set()
        self._sample: dict[str, Sampled] = {}
        self._landings: dict[str, str] = {}
        self._folder = () if self._options.list_only is False or self._options.like else folder_of(start_urls[0])
        self._translations: tuple[str, ...] = ()
        self._wanted = _SAMPLE_SIZE
        self._shared: dict[Any, Any] = {}
        self._dead = self._listed_items = 0
        self._warnings: list[str] = []
        self._decision: Decision | None = None
        self._drafted: Decision | None = None
        self._decided_at, self._is_final = 0, False
        self._list_only = self._options.list_only
        self._is_filtered = all(map(looks_filtered, start_urls))
        self._is_section = self._reader.kind.in_folders(self._folder) == "ours"
        if self._list_only is None and not (self._is_filtered or self._is_section or names_a_part(self._folder)):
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
        if not urls and not self._sampler.is_waiting:
            self._decide(finally_=True)
            urls = self._sampler.take(count, self._budget, self._wanted)
        return urls

    def add(self, url: str, page: Page | None, links: Sequence[Link] = ()) -> None:
        """The outcome of one request. There is no page if it was dead, refused or not HTML."""
        asked, landed = url_key(url), url_key(page.url or url) if page else ""
        depth = self._sampler.done(url, page.url if page else None)
        self._landings[asked] = landed
        if page is None:
            self._dead += 1
            if asked in self._liked:
                self._warnings.append(f"{url}: this --like address gave no page, so it was not used.")
            return
        if landed in self._sample and asked not in self._liked:
            return
        segments = segments_of(page)
        empty = emptiness_of(page, segments)
        said = [piece.text for piece in segments.pieces if piece.zone != "boilerplate"]
        if sum(map(len, said)) < _SHELL and (scripts := page.embedded.json_ld | page.embedded.state):
            said.append(repr(scripts))  # the record may stand only there
            empty = None if empty == "blank" else empty
        keys = tuple(url_key(link.url) for link in links)
        sampled = self._sample[landed] = Sampled(
            page.url or url,
            landed,
            keys,
            skeleton_of(page),
            segments,
            empty,
            hash(tuple(said)),
            zlib.compress(page.body, 1),
            page.content_type,
            asked in self._liked,
        )
        if self._reader.is_index(sampled):
            self._indexed |= _own_links(page, segments)
        if asked in self._starts:
            self._starts.add(landed)
            self._listed |= _own_links(page, segments)
            if self._list_only is None and not self._picks_its_items(page, segments, [link.url for link in links]):
                self._settle_list_only(False)
        links = self._before_the_end(page.url or url, segments, links)
        if self._list_only is not False and asked in self._list_pages:
            urls = [link.url for link in links]
            further = further_pages(page, urls)
            self._list_pages.update(map(url_key, further))
            items = [] if self._reader.schema.per_page == "many" else self._items.items_of(page, segments, urls)
            self._listed_items += len(items)
            self._discover([Link(url) for url in (*items, *further)], depth + 1, in_list=True)
        self._discover(list(links), depth + 1, in_list=False)
        segments.slim(self._shared)

    def draft(self) -> Verdict | None:
        """Return a verdict on the sample so far, if there is a new one and it is fairly sure.

        Asking changes nothing of what the survey does next.
        """
        decision, is_new = self._decision, self._decision is not self._drafted
        if not decision or not is_new or self._decided_at < _SAMPLE_FOR_A_DRAFT:
            return None
        self._drafted, best = decision, decision.best
        if not best or not best.is_well_read:
            return None
        return self._verdict_of(decision, is_final=False) if best.is_list or len(best.pages) >= _TRIAL_ITEMS else None

    def verdict(self) -> Verdict:
        return self._verdict_of(self._decide(finally_=True), is_final=True)

    def _verdict_of(self, decision: Decision, *, is_final: bool) -> Verdict:
        roles: dict[str, Role] = {
            page.url: group.verdict for group in decision.groups if group.verdict != "empty" for page in group.pages
        }
        roles |= {page.url: "other" for page in self._sample.values() if self._is_translation(page)}
        patterns = learn_patterns(roles)
        patterns = with_main_content(patterns, decision, self._model) if is_final else patterns
        groups = [summary_of(group, patterns) for group in decision.groups]
        memory = SurveyState(
            groups=groups,
            templates=[
                template_of([page.skeleton for page in group.pages], decision.weights).features
                for group in decision.groups
            ],
            weights=decision.weights,
            chrome=sorted(map(text_hash, boilerplate_of(decision))),
            found={name: round(share, 2) for name, share in decision.best.found.items()} if decision.best else {},
            scope=self._scope(decision),
            translations=self._translations,
            runner_up=summary_of(decision.runner_up, patterns) if decision.runner_up else None,
            doubts=tuple(self._doubts(decision)),
            admits_layouts=not self._liked,
            roles=roles,
            learned=patterns,
            list_only=bool(self._list_only),
        )
        targets = pages_to_learn_from(decision, _SAMPLE_SIZE)
        reason = (
            ""
            if targets
            else why_no_records(host_of(self._start_urls[0]), self._reader.schema, decision.groups, self._dead)
        )
        recipe = first_recipe(decision, patterns)
        stored, warnings = memory.model_dump(mode="json"), tuple(self._warnings)
        return Verdict(targets, patterns, groups, memory.list_only, stored, reason, warnings, recipe)

    def _doubts(self, decision: Decision) -> Iterator[str]:
        of_pages = [*doubts_about_pages(decision, self._starts, len(self._sample) + self._sampler.untried)]
        yield from of_pages or (() if self._liked else doubts_about_fields(decision))
        yield from doubts_about_languages(decision)
        if not (self._list_only or self._liked):
            yield from doubts_about_sections(decision, self._reader.kind)
        if decision.best and decision.best.trial and decision.best.is_list:
            yield from doubts_about_rest(decision.best.trial.recipe, decision.best.pages[0])
        if not (self._sampler.untried or self._list_only or self._folder):
            yield from doubts_about_unlisted(decision, self._landings)
        if self._is_filtered and self._options.list_only is None and not (self._list_only or self._scope(decision)):
            yield from doubts_about_scope(decision, self._starts, self._listed)

    def _scope(self, decision: Decision) -> tuple[str, ...]:
        """Return the start URL's folder if all the targets are under it."""
        pages = [page for group in decision.groups if group.verdict == "target" for page in group.pages]
        return self._near_folder(decision) if all(is_under(parse_url(page.url), self._folder) for page in pages) else ()

    def _near_folder(self, decision: Decision) -> tuple[str, ...]:
        """A start at one record's page asks for more like it, wherever they are. One above those is their index."""
        singles = (group for group in decision.groups if group.verdict == "target" and not group.is_list)
        alike = [page for group in singles if not self._starts.isdisjoint(group.keys) for page in group.pages]
        is_above = any(parse_url(url).segments == self._folder for url in self._start_urls)
        under = sum(is_under(parse_url(page.url), self._folder) for page in alike if page.key not in self._starts)
        return self._folder if not alike or (is_above and 2 * under > len(alike)) else ()

    def _picks_its_items(self, start: Page, segments: Segments, urls: list[str]) -> bool:
        """Whether only the start page's list can tell what is meant.

        It is a filter; or a category, whose items stand elsewhere; or a section whose items' URLs don't show it.
        """
        if self._is_filtered and is_one_of_several(start, urls):
            return True
        items = [parse_url(url) for url in ItemFinder().items_of(start, segments, urls)]
        if len(items) < (2 if self._is_section and next_page(start) else _TRIAL_ITEMS):
            return False
        if self._is_section:
            is_flat = all(len(item.segments) == 1 and not item.parameters for item in items)
            is_unnamed = not any(self._reader.kind.in_folders(item.segments[:-1]) for item in items)
            # A short list with no further pages may show only a few of the records.
            is_whole = len(items) >= _ITEMS_OF_AN_INDEX or next_page(start) is not None
            return not self._is_filtered and (is_flat or (is_unnamed and is_whole))
        lists = {list_of(parse_url(url)) for url in urls}
        # A section is divided in two or more. One such link may be a relative one that is broken.
        has_subsections = sum(is_under(each, self._folder) and each.segments != self._folder for each in lists) > 1
        return names_a_part(self._folder) and (not has_subsections or next_page(start) is not None)

    def _before_the_end(self, url: str, segments: Segments, links: Sequence[Link]) -> Sequence[Link]:
        """The links, without a list's further pages if this one only repeats the one before."""
        address = parse_url(url)
        others = [link for link in links if list_of(parse_url(link.url)) != list_of(address)]
        shown = {piece.text for piece in segments.pieces}
        shown |= {link.url for link in others if not is_reordered(parse_url(link.url))}
        return others if self._novelty.repeats(address, shown, leeway=1) and address != list_of(address) else links

    def _discover(self, links: list[Link], depth: int, *, in_list: bool) -> None:
        if in_list or self._list_only is False:
            self._sampler.discover(links, depth)
        elif self._list_only is None:
            self._held_back.append((links, depth))

    def _decide(self, *, finally_: bool = False) -> Decision:
        finally_ |= self._list_only is None and len(self._sample) > _TRIAL_ITEMS
        if self._decision is None or self._decided_at < len(self._sample) or finally_ > self._is_final:
            self._translations = self._translation_marks()
            self._decision = self._decide_near(self._folder, is_final=finally_)
            if self._near_folder(self._decision) != self._folder:
                self._decision = self._decide_near((), is_final=finally_)
            self._decided_at, self._is_final = len(self._sample), finally_
            self._wanted = _SAMPLE_OF_LISTS if self._decision.best and self._decision.best.is_list else _SAMPLE_SIZE
            verdicts = {page.key: group.verdict for group in self._decision.groups for page in group.pages}
            self._sampler.note_verdicts({key: verdicts.get(key, "other") for key in self._sample})
        if self._list_only is None and finally_:
            self._settle_list_only(self._starts_list_targets(self._decision))
        return self._decision

    def _translation_marks(self) -> tuple[str, ...]:
        starts = [page for key, page in self._sample.items() if key in self._starts]
        if len(starts) != 1 or self._liked or self._options.list_only is False:
            return ()
        return translation_marks(starts[0], self._sample.values(), self._landings)

    def _is_translation(self, page: Sampled) -> bool:
        return is_translation(parse_url(page.url), self._translations)

    def _decide_near(self, folder: tuple[str, ...], *, is_final: bool) -> Decision:
        sample = {key: page for key, page in self._sample.items() if not self._is_translation(page)}
        layout = Layout(
            shapes={key: self._sampler.shapes.of(parse_url(page.url)) for key, page in sample.items()},
            weights={key: self._sampler.weight_of(page.url) for key, page in sample.items()},
            landings=self._landings,
            starts=self._starts,
            folder=folder,
            near={key for key, page in sample.items() if folder and is_under(parse_url(page.url), folder)},
            listed={self._landings.get(key, key) for key in self._listed},
            indexed={self._landings.get(key, key) for key in self._indexed},
            is_specific=bool(folder) or self._is_filtered,
        )
        return decide(list(sample.values()), layout, self._reader, is_final=is_final)

    def _starts_list_targets(self, decision: Decision) -> bool:
        """So far only the start pages' lists were followed."""
        targets = {page.key for group in decision.groups if group.verdict == "target" for page in group.pages}
        has_filters = any(filters_of(parse_url(url)) for url in self._start_urls)
        best = decision.best
        # An index may list only further indexes, which have a title and a text too.
        if not best or not (has_filters or best.telling_fields or best.completeness >= FAIRLY_COMPLETE):
            return False
        if best.is_list:
            return not targets.isdisjoint(self._starts)
        # A manual's table of contents has the template of its chapters, and passes for one.
        return targets.isdisjoint(self._starts) or self._listed_items >= _ITEMS_OF_AN_INDEX

    def _settle_list_only(self, list_only: bool) -> None:
        self._list_only = list_only
        for links, depth in self._held_back:
            self._discover(links, depth, in_list=False)
        self._held_back = []
