"""Decides, template by template, which of a site's sampled pages are targets and which lead to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from gleanery.explore.pages.schema_fit import Vector
from gleanery.explore.pages.score import MIN_FIT, PageScorer
from gleanery.explore.pages.segments import HEADINGS
from gleanery.explore.pages.templates import group_by_template, weigh_features
from gleanery.explore.survey.groups import FEW, MIN_SCORE, Group, Sampled, groups_of, site_chrome

GOOD_FIT = 0.5

_SURE = 0.75
_RULED_OUT = 0.02
_LONG_PAGE = 60  # pieces of text
_MARGIN = 0.25
_NOTICE = 200  # characters


@dataclass(frozen=True)
class Decision:
    groups: list[Group]
    weights: dict[int, float]
    best: Group | None
    chrome: set[str]
    """The texts that are only ever the site's furniture."""


def decide(sample: Sequence[Sampled], shapes: dict[str, str], judge: PageScorer) -> Decision:
    """`shapes` has the shape of each page's URL."""
    empty = _empty_pages(sample)
    pages = [page for page in sample if page.key not in empty]
    skeletons, page_shapes = [page.skeleton for page in pages], [shapes[page.key] for page in pages]
    weights = weigh_features(skeletons, page_shapes)
    templates = [[pages[at] for at in members] for members in group_by_template(skeletons, page_shapes, weights)]
    chrome = site_chrome(templates)
    groups = groups_of(templates, chrome, shapes, judge)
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


def is_as_good(held: Vector, score: float, best_held: Vector, best_score: float, judge: PageScorer) -> bool:
    """Whether pages are another layout of the best group's records: they score nearly as well, on the same fields."""
    weights = judge.probe.weights
    wanted = float(best_held @ weights)
    shared = float(np.minimum(held, best_held) @ weights) / wanted if wanted else 1.0
    return score >= max(MIN_SCORE, best_score - _MARGIN) and shared >= 0.6


def _empty_pages(sample: Sequence[Sampled]) -> dict[str, str]:
    """In a language that has no word table, a notice still shows by being the same short text at many addresses."""
    copies = Counter(page.content for page in sample)
    empty: dict[str, str] = {}
    for page in sample:
        sketch = page.opinion.sketch
        if page.opinion.empty and not page.liked:
            empty[page.key] = page.opinion.empty
        elif copies[page.content] > FEW and not sketch.card_counts and not page.opinion.clues.embedded.own.any():
            empty |= {page.key: "blank"} if 0 < sum(map(len, sketch.lines())) < _NOTICE else {}
    return empty


def _choose_targets(groups: list[Group], shapes: dict[str, str], judge: PageScorer) -> Group | None:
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
        is_no_stray = is_alike or (not liked and (len(group.pages) >= FEW or group.fit >= GOOD_FIT))
        if is_no_stray and is_as_good(group.held, group.score, best.held, best.score, judge):
            group.verdict = "target"
    best.verdict = "target"
    return best


def _may_hold_records(group: Group, sample_size: int, judge: PageScorer) -> bool:
    if group.score < MIN_SCORE:
        return False
    is_series = len(group.pages) >= min(FEW, sample_size / 10)
    is_named = fmean(merit.named for merit in group.merits) >= _SURE
    if not judge.wants_lists:
        if (judge.knows_kind and group.probability >= _SURE) or (group.named >= _SURE and is_series):
            return True
        if not is_series and group.probability < 0.5:  # among many pages, one or two fit by chance
            return False
        # A long page has something like most fields: a shop has an address, and a sum that might be a salary.
        if fmean(len(page.opinion.sketch.pieces) for page in group.pages) >= _LONG_PAGE:
            is_plainly_ours = is_named or group.fit >= _SURE
            is_other = fmean(page.opinion.of_other_kind for page in group.pages) >= 0.5 and not is_plainly_ours
            if is_other or (judge.knows_kind and group.probability < _RULED_OUT):
                return False
    # Of a schema with several telling fields, one alone proves nothing.
    telling = judge.probe.weights >= 0.35
    has_several = (group.held[telling] >= 0.5).sum() >= min(2, telling.sum() - 1)
    return bool(group.fit >= MIN_FIT and (has_several or is_named))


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
