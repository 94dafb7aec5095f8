"""Gives each sampled page its verdict: a target, a lead, empty or none of these."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from gleanery.explore.pages.templates import group_by_template, weigh_features
from gleanery.explore.survey.choice import Choice
from gleanery.explore.survey.groups import FEW, Group, Sampled
from gleanery.explore.survey.hypotheses import SAME_RECORDS, Layout, hypotheses
from gleanery.explore.survey.lone_lists import with_lone_lists
from gleanery.explore.survey.reader import SampleReader
from gleanery.learn.trials import share_of

_NOTICE = 200  # characters
_CLOSE = 0.7


@dataclass(frozen=True)
class Decision:
    groups: list[Group]
    weights: dict[int, float]
    best: Group | None = None
    own_pages: Group | None = None
    """Where the targets are lists, the pages that complete their records."""
    runner_up: Group | None = None
    """The likeliest of the groups that were not taken."""
    is_close: bool = False
    """The runner-up is nearly as likely as the targets."""


def decide(sample: Sequence[Sampled], layout: Layout, reader: SampleReader, *, is_final: bool) -> Decision:
    empty = _empty_pages(sample)
    pages = [page for page in sample if page not in empty]
    skeletons, shapes = [page.skeleton for page in pages], [layout.shapes[page.key] for page in pages]
    weights = weigh_features(skeletons, shapes)
    templates = [[pages[at] for at in members] for members in group_by_template(skeletons, shapes, weights)]
    groups = hypotheses(templates, layout, reader, is_final=is_final)
    groups = with_lone_lists(groups, layout, reader) if is_final else groups
    choice = Choice(groups, layout, reader, len(sample))
    best, own_pages, runner_up = choice.make()
    is_close = bool(best and runner_up and choice.standing(runner_up) >= _CLOSE * choice.standing(best))
    _mark_leads(groups)
    if best and best.trial:
        # A record may be called "Sign in".
        results = {page: reader.result(page, best.trial).found for page in empty}
        holding = [page for page in empty if share_of(reader.schema, results[page], best.found) >= SAME_RECORDS]
        best.pages += holding if best.telling_fields else []
    for reason in dict.fromkeys(empty.values()):
        members = [page for page in empty if empty[page] == reason and not (best and page in best.pages)]
        groups += [Group(members, verdict="empty", note=reason.replace("_", " "))] if members else []
    order = ("target", "lead", "other", "empty")
    groups.sort(key=lambda group: (order.index(group.verdict), group is not best, -len(group.pages)))
    return Decision(groups, weights, best, own_pages, runner_up, is_close)


def _empty_pages(sample: Sequence[Sampled]) -> dict[Sampled, str]:
    """In a language that has no word table, a notice still shows by being the same short text at many URLs."""
    copies = Counter(page.content for page in sample)
    empty: dict[Sampled, str] = {}
    for page in sample:
        if page.empty and not page.liked:
            empty[page] = page.empty
        elif copies[page.content] > FEW and not page.segments.card_counts:
            empty |= {page: "blank"} if 0 < sum(map(len, page.segments.lines())) < _NOTICE else {}
    return empty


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
