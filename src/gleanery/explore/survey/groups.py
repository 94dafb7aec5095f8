"""A survey's pages, in groups that are judged as one."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log10
from statistics import fmean

import numpy as np

from gleanery.explore.pages.schema_fit import Vector
from gleanery.explore.pages.score import MIN_FIT, PageEvidence, PageScore, PageScorer
from gleanery.explore.pages.segments import Zone
from gleanery.explore.pages.templates import Skeleton
from gleanery.explore.state import GroupVerdict
from gleanery.page import Page

MIN_SCORE = 0.1
FEW = 3

_CLEARLY_APART = 0.3


@dataclass(frozen=True)
class Sampled:
    url: str
    key: str
    links: tuple[str, ...]
    """The keys of the addresses that it links to."""
    skeleton: Skeleton
    opinion: PageEvidence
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
    merits: list[PageScore]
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


def groups_of(
    templates: list[list[Sampled]], chrome: set[tuple[int, str]], shapes: dict[str, str], judge: PageScorer
) -> list[Group]:
    """A group for each template, or several where one template serves several kinds of page."""
    groups = (Group(pages, _merits(pages, chrome, judge)) for pages in templates)
    return [
        part for group in groups for shaped in _split_by_shape(group, shapes) for part in _split_by_fit(shaped, judge)
    ]


def site_chrome(templates: list[list[Sampled]]) -> set[tuple[int, str]]:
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


def _merits(pages: list[Sampled], chrome: set[tuple[int, str]], judge: PageScorer) -> list[PageScore]:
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
    top = max((means[shape] for shape in means if len(scores[shape]) >= FEW), default=group.score)
    return group.split([top >= MIN_SCORE and means[shapes[page.key]] < top - _CLEARLY_APART for page in group.pages])


def _split_by_fit(group: Group, judge: PageScorer) -> list[Group]:
    """Where not even the addresses differ, many pages may still hold the fields and many others none."""
    lacking = [
        merit.fit < MIN_FIT and judge.can_tell(page.opinion)
        for page, merit in zip(group.pages, group.merits, strict=True)
    ]
    parts = group.split(lacking)
    return parts if (judge.wants_lists or fmean(lacking) >= 0.2) and parts[0].fit - parts[-1].fit > 0.4 else [group]
