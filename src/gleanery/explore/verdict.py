"""Decides, template by template, which of a site's sampled pages are targets and which lead to them."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log10
from statistics import fmean

import numpy as np

from gleanery.explore.fit import Vector
from gleanery.explore.judging import LEAST_FIT, Judge, Merit, Opinion
from gleanery.explore.memory import GroupVerdict
from gleanery.explore.sketch import HEADINGS, Zone
from gleanery.explore.templates import Skeleton, group_by_template, weigh_features
from gleanery.page import Page

GOOD_FIT = 0.5

_LEAST_SCORE = 0.1
_SURE = 0.75
_MARGIN = 0.25
_CLEARLY_APART = 0.3
_FEW = 3
_NOTICE = 200  # characters


@dataclass(frozen=True)
class Sampled:
    url: str
    key: str
    links: tuple[str, ...]
    """The keys of the addresses that it links to."""
    skeleton: Skeleton
    opinion: Opinion
    content: int
    """A hash of what it says outside its chrome."""
    packed_body: bytes
    content_type: str | None
    liked: bool

    def reread(self) -> Page:
        return Page(zlib.decompress(self.packed_body), self.url, content_type=self.content_type)


@dataclass
class Group:
    pages: list[Sampled]
    merits: list[Merit]
    verdict: GroupVerdict = "other"
    note: str = ""

    @property
    def score(self) -> float:
        return fmean(merit.score for merit in self.merits)

    @property
    def fit(self) -> float:
        return fmean(merit.fit for merit in self.merits)

    @property
    def probability(self) -> float:
        return fmean(page.opinion.probability for page in self.pages)

    @property
    def named(self) -> float:
        """How plainly the pages' addresses or declared types name the schema's kind of record."""
        return fmean(max(page.opinion.clues.named_by[source] for source in ("url", "type")) for page in self.pages)

    @property
    def held(self) -> Vector:
        return np.asarray(np.mean([merit.held for merit in self.merits], axis=0))

    @property
    def standing(self) -> float:
        """Records come in numbers: a single page that fits well is more often a form or a front page."""
        return self.score + 0.15 * self.named + 0.2 * log10(min(len(self.pages), 20))

    def split(self, apart: Sequence[bool]) -> list["Group"]:
        """The other pages, and then those marked. An empty part is left out."""
        parts = ([at for at, mark in enumerate(apart) if mark == wanted] for wanted in (False, True))
        return [Group([self.pages[at] for at in part], [self.merits[at] for at in part]) for part in parts if part]


@dataclass(frozen=True)
class Decision:
    groups: list[Group]
    weights: dict[int, float]
    best: Group | None
    chrome: set[str]
    """The texts that are only ever the site's furniture."""


def decide(sample: Sequence[Sampled], shapes: dict[str, str], judge: Judge) -> Decision:
    """`shapes` has the shape of each page's URL."""
    empty = _empty_pages(sample)
    pages = [page for page in sample if page.key not in empty]
    skeletons, page_shapes = [page.skeleton for page in pages], [shapes[page.key] for page in pages]
    weights = weigh_features(skeletons, page_shapes)
    templates = [[pages[at] for at in members] for members in group_by_template(skeletons, page_shapes, weights)]
    chrome = _site_chrome(templates)
    groups = [Group(members, _merits(members, chrome, judge)) for members in templates]
    groups = [
        part for group in groups for shaped in _split_by_shape(group, shapes) for part in _split_by_fit(shaped, judge)
    ]
    best = _choose_targets(groups, shapes, judge)
    _mark_leads(groups)
    for reason in dict.fromkeys(empty.values()):
        members = [page for page in sample if empty.get(page.key) == reason]
        groups.append(
            Group(members, [judge.merit(page.opinion) for page in members], "empty", reason.replace("_", " "))
        )
    order = ("target", "lead", "other", "empty")
    groups.sort(key=lambda group: (order.index(group.verdict), -len(group.pages)))
    pieces = (piece for page in (best.pages[:20] if best else ()) for piece in page.opinion.sketch.pieces)
    also_content = {piece.text for piece in pieces if (piece.place, piece.text) not in chrome}
    return Decision(groups, weights, best, {text for _, text in chrome} - also_content)


def is_as_good(held: Vector, score: float, best_held: Vector, best_score: float, judge: Judge) -> bool:
    """Whether pages are another layout of the best group's records: they score nearly as well, on the same fields."""
    weights = judge.probe.weights
    wanted = float(best_held @ weights)
    shared = float(np.minimum(held, best_held) @ weights) / wanted if wanted else 1.0
    return score >= max(_LEAST_SCORE, best_score - _MARGIN) and shared >= 0.6


def _empty_pages(sample: Sequence[Sampled]) -> dict[str, str]:
    """In a language that has no word table, a notice still shows by being the same short text at many addresses."""
    copies = Counter(page.content for page in sample)
    empty: dict[str, str] = {}
    for page in sample:
        sketch = page.opinion.sketch
        if page.opinion.empty and not page.liked:
            empty[page.key] = page.opinion.empty
        elif copies[page.content] > _FEW and not sketch.card_counts and not page.opinion.clues.embedded.own.any():
            empty |= {page.key: "blank"} if 0 < sum(map(len, sketch.lines())) < _NOTICE else {}
    return empty


def _site_chrome(templates: list[list[Sampled]]) -> set[tuple[int, str]]:
    """The texts that stand in the same place in most templates, the one with most links among them."""
    if len(templates) < 2:
        return set()
    usual = []
    for pages in templates:
        counts = Counter(
            text for page in pages[:20] for text in {(p.place, p.text) for p in page.opinion.sketch.pieces}
        )
        usual.append({text for text, count in counts.items() if count > len(pages[:20]) / 2})
    spread = Counter(text for texts in usual for text in texts)
    hub = max(range(len(templates)), key=lambda at: fmean(len(page.links) for page in templates[at]))
    return {text for text in usual[hub] if spread[text] >= max(2, 0.6 * len(templates))}


def _merits(pages: list[Sampled], chrome: set[tuple[int, str]], judge: Judge) -> list[Merit]:
    """A list with one item shows no repetition, but the template's other pages show where its cards stand."""
    in_cards, outside = Counter[int](), Counter[int]()
    for page in pages:
        if page.opinion.sketch.card_counts:
            for counts, zone in ((in_cards, "card"), (outside, "own")):
                counts.update({piece.place for piece in page.opinion.sketch.pieces if piece.zone == zone})
    cards = {place for place, count in in_cards.items() if count > 2 * outside[place]}
    merits = []
    for page in pages:
        zones: list[Zone] = [
            "chrome"
            if (piece.place, piece.text) in chrome
            else "card"
            if piece.zone == "own" and piece.place in cards
            else piece.zone
            for piece in page.opinion.sketch.pieces
        ]
        merits.append(judge.merit(page.opinion, zones))
    return merits


def _split_by_shape(group: Group, shapes: dict[str, str]) -> list[Group]:
    """One bare template may serve several kinds of page. Then their addresses and their merits both differ."""
    scores = defaultdict(list)
    for page, merit in zip(group.pages, group.merits, strict=True):
        scores[shapes[page.key]].append(merit.score)
    means = {shape: fmean(found) for shape, found in scores.items()}
    top = max((means[shape] for shape in means if len(scores[shape]) >= _FEW), default=group.score)
    return group.split([top >= _LEAST_SCORE and means[shapes[page.key]] < top - _CLEARLY_APART for page in group.pages])


def _split_by_fit(group: Group, judge: Judge) -> list[Group]:
    """Where not even the addresses differ, many pages may still hold the fields and many others none."""
    lacking = [
        merit.fit < LEAST_FIT and judge.can_tell(page.opinion)
        for page, merit in zip(group.pages, group.merits, strict=True)
    ]
    parts = group.split(lacking)
    return parts if (judge.wants_lists or fmean(lacking) >= 0.2) and parts[0].fit - parts[-1].fit > 0.4 else [group]


def _choose_targets(groups: list[Group], shapes: dict[str, str], judge: Judge) -> Group | None:
    liked = [group for group in groups if any(page.liked for page in group.pages)]
    for group in liked:
        group.verdict, group.note = "target", "has a page given with --like"
    fitting = [group for group in groups if _may_hold_records(group, len(shapes), judge)]
    if judge.wants_lists:
        fitting = [group for group in fitting if not _are_items(group, fitting)] or fitting
    best = max(liked or fitting, key=lambda group: group.standing, default=None)
    if best is None:
        return None
    usual_shapes = {shapes[page.key] for page in best.pages}
    for group in fitting:
        is_alike = sum(shapes[page.key] in usual_shapes for page in group.pages) > len(group.pages) / 2
        is_no_stray = is_alike or (not liked and (len(group.pages) >= _FEW or group.fit >= GOOD_FIT))
        if is_no_stray and is_as_good(group.held, group.score, best.held, best.score, judge):
            group.verdict = "target"
    best.verdict = "target"
    return best


def _may_hold_records(group: Group, sample_size: int, judge: Judge) -> bool:
    if group.score < _LEAST_SCORE:
        return False
    is_series = len(group.pages) >= min(_FEW, sample_size / 10)
    if not judge.wants_lists:
        if (judge.knows_kind and group.probability >= _SURE) or (group.named >= _SURE and is_series):
            return True
        if not is_series and group.probability < 0.5:  # among many pages, one or two fit by chance
            return False
    # Of a schema with several telling fields, one alone proves nothing: any shop has a sum of money.
    telling = judge.probe.weights >= 0.35
    has_several = (group.held[telling] >= 0.5).sum() >= min(2, telling.sum() - 1)
    return bool(group.fit >= LEAST_FIT and (has_several or fmean(merit.named for merit in group.merits) >= _SURE))


def _are_items(group: Group, lists: list[Group]) -> bool:
    """Pages whose headings head the cards of other lists are those cards' own pages, whatever they recommend."""
    pages = (page for other in lists if other is not group for page in other.pages)
    titles = {
        p.text
        for page in pages
        for p in page.opinion.sketch.pieces
        if p.zone == "card" and p.href and p.tag in HEADINGS
    }
    return fmean(page.opinion.sketch.heading in titles for page in group.pages) > 0.3


def _mark_leads(groups: list[Group]) -> None:
    """A lead links to targets, or to other leads, that most other pages don't link to."""
    pages = [page for group in groups for page in group.pages]
    linked = Counter(key for page in pages for key in page.links)
    for _ in range(3):
        wanted = {page.key for group in groups if group.verdict != "other" for page in group.pages}
        wanted = {key for key in wanted if linked[key] <= max(2, len(pages) / 2)}
        for group in groups:
            if group.verdict == "other" and fmean(not wanted.isdisjoint(page.links) for page in group.pages) >= 0.2:
                group.verdict = "lead"
