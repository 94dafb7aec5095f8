"""Tries a rule on the sample: whether it agrees with the clicks, and how well it carries over to the other pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from gleanery.annotator.marks.locate import Hit, Scope, hits_of, records_in
from gleanery.annotator.marks.node_paths import is_within, path_of
from gleanery.annotator.marks.rules.locators import Alignment
from gleanery.learn.align.choose_pages import spread
from gleanery.learn.columns import Robustness
from gleanery.learn.columns.column import Label
from gleanery.recipe import Rule

Hits = dict[Scope, list[Hit]]

_STURDINESS = {Robustness.NAME: 0.1, Robustness.SCOPED_NAME: 0.06, Robustness.NEIGHBOUR: 0.02}
_ONLY_ONE_SO_FAR = re.compile(r"\.//(?:div|span|p|td)(?:/|$)")
_COUNTING = re.compile(r"\[\d+\]")
_MAX_OTHERS = 12
_CLEAR = 0.7  # the strength from which markup shows a text to be a label


@dataclass(frozen=True, eq=False)
class Trial:
    rule: Rule
    hits: Hits
    """For each scope in which it finds anything."""
    hold: Robustness
    label: Label
    tests: int = 0
    """How many tests it needs to leave out what was excluded."""
    name: str = ""
    """Of its locator, by which an answer to a question picks it."""


@dataclass(frozen=True)
class Constraints:
    """What was asked of one mark on one kind of page."""

    alignment: Alignment
    clicked: Hits
    excluded: Hits
    many: bool
    is_record: bool
    former: Hits
    """What its saved rule finds."""

    def hits_of(self, rule: Rule) -> Hits:
        found = {scope: hits_in(rule, scope, self.many, self.is_record) for scope in self.alignment.scopes}
        return {scope: hits for scope, hits in found.items() if hits}

    def has(self, hits: Sequence[Hit], wanted: Hit) -> bool:
        """For a value, a wrapper with the same text is as good as the node."""
        return any(
            hit.path == wanted.path
            or (
                not self.is_record
                and hit.text == wanted.text
                and (is_within(hit.path, wanted.path) or is_within(wanted.path, hit.path))
            )
            for hit in hits
        )

    def is_met(self, trial: Trial, scope: Scope) -> bool:
        return all(self.has(trial.hits.get(scope, ()), click) for click in self.clicked[scope])


def hits_in(layout: Rule, scope: Scope, many: bool, is_record: bool) -> list[Hit]:
    if not is_record:
        return hits_of(layout, scope, many=many)
    records = records_in(layout, scope, many=many) if layout.xpath else []
    return [Hit(path_of(record.node) or record.paths[0], "") for record in records]


def merits(trials: Sequence[Trial], wish: Constraints, seeds: Hits) -> dict[Trial, float]:
    """`seeds` are the nodes that the trials were made for."""
    scope, (seed, *_) = next(iter(seeds.items()))
    others = [other for other in wish.alignment.scopes if other not in wish.clicked]
    labelled = [trial for trial in trials if trial.rule.label and 4 * len(trial.hits) > len(others) + 4]
    guide = max(labelled, key=lambda trial: (trial.label.strength, -trial.hold, len(trial.hits)), default=None)
    return {
        trial: _sturdiness(trial)
        + 0.05 * (not wish.many and (trial.rule.xpath or "").startswith("//h1"))
        + (fmean(_likenesses(trial, guide, wish, scope, seed, others)) if others else 0)
        + (2 * _extent(trial, wish, seeds) + _extent_elsewhere(trial, wish, others) if wish.many else 0)
        for trial in trials
    }


def _sturdiness(trial: Trial) -> float:
    xpath = trial.rule.xpath or ""
    if trial.rule.label:
        worth = (0.12 if trial.label.strength >= _CLEAR else 0.04) + 0.02 * bool(trial.rule.side)
    elif _ONLY_ONE_SO_FAR.match(xpath):
        worth = 0.03
    else:
        worth = _STURDINESS.get(trial.hold, 0.05 / len(_COUNTING.findall(xpath) or " "))
    return worth - 0.05 * trial.tests - len(xpath) / 20_000


def _likenesses(
    trial: Trial, guide: Trial | None, wish: Constraints, scope: Scope, seed: Hit, others: Sequence[Scope]
) -> list[float]:
    """For each of the other scopes: 1 if it finds the clicked node's like, 0 for nothing, and -1 for a neighbour."""
    alignment = wish.alignment
    clicked = alignment.box_at(scope, seed.path)
    label = alignment.label_of(scope, clicked) if clicked else Label()
    counts_rows = not trial.rule.label and trial.hold > Robustness.NAME
    is_labelled = label.strength >= 0.9 or (label.strength >= _CLEAR and guide is not None and not wish.many)
    slips = counts_rows and guide is not None and _disagree(trial, guide, wish)
    found = []
    for other in others:
        hits = trial.hits.get(other)
        if not hits or not clicked or not (box := alignment.box_at(other, hits[0].path)):
            found.append(0.0)
            continue
        its_label = alignment.label_of(other, box) if counts_rows and is_labelled else label
        is_anothers = its_label.text != label.text and its_label.strength >= _CLEAR
        if (is_anothers and alignment.are_labels(label, its_label)) or (
            slips and guide and not wish.has(guide.hits.get(other, ()), hits[0])
        ):
            found.append(-1.0)
            continue
        likeness = 1.0 if box.core.shape == clicked.core.shape else 0.8 if box.core.step == clicked.core.step else 0.6
        likeness -= 0.5 * (_is_numeric(seed.text) and not any(map(str.isdigit, hits[0].text)))
        found.append(likeness + 0.2 * wish.has(wish.former.get(other, ()), hits[0]) + 0.05 * (len(hits) > 1))
    return found


def _disagree(trial: Trial, guide: Trial, wish: Constraints) -> bool:
    """Somewhere the label stands by another node, so the rows come and go."""
    return any(not wish.has(hits, trial.hits[scope][0]) for scope, hits in guide.hits.items() if scope in trial.hits)


def _is_numeric(text: str) -> bool:
    return 4 * sum(map(str.isdigit, text)) > len(text)


def _extent_elsewhere(trial: Trial, wish: Constraints, others: Sequence[Scope]) -> float:
    """The clicked list may have one item. So on the other pages, what is found first has to bring its siblings too."""
    firsts = {scope: trial.hits[scope][:1] for scope in spread(others, _MAX_OTHERS) if scope in trial.hits}
    return _extent(trial, wish, firsts) if firsts else 1


def _extent(trial: Trial, wish: Constraints, seeds: Hits) -> float:
    """How well a list agrees with the clicked nodes' siblings. Further items with the same name belong to it."""
    shares = []
    for scope, hits in seeds.items():
        boxes = [box for hit in hits[:8] if (box := wish.alignment.box_at(scope, hit.path))]
        siblings = {box: wish.alignment.repeats.siblings_of(box, are_records=wish.is_record) for box in boxes}
        meant = {sibling.core for alike, _ in siblings.values() for sibling in alike}
        meant -= {box.core for hit in wish.excluded.get(scope, ()) if (box := wish.alignment.box_at(scope, hit.path))}
        found = [box for hit in trial.hits.get(scope, ()) if (box := wish.alignment.box_at(scope, hit.path))]
        shapes = {box.core.shape for box, (_, is_labelled) in siblings.items() if "'" in box.step and not is_labelled}
        right = sum(box.core in meant or box.core.shape in shapes for box in found)
        missed = len(meant - {box.core for box in found})
        shares.append(right / max(len(found) + missed, 1) + 0.02 * (right > len(meant)))
    return fmean(shares)
