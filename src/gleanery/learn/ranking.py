"""Ranks a sample's columns for one field."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from gleanery.learn.columns import Column, Hold, Source
from gleanery.learn.evidence import Evidence
from gleanery.learn.features import FEATURES, Found, measure
from gleanery.learn.grading import AGREES, grade
from gleanery.learn.layers import narrow
from gleanery.learn.sample import Sample
from gleanery.learn.teaching import Shown, columns_showing
from gleanery.learn.vocabulary import words_of
from gleanery.schema import Field

_UNSURE = 0.45
_OFFERED = 0.4
_PLACE_OF = {name: at for at, name in enumerate(FEATURES)}


class Scorer(Protocol):
    def confidences(self, rows: np.ndarray) -> np.ndarray: ...

    def reasons(self, row: np.ndarray) -> dict[str, float]: ...


@dataclass(frozen=True, eq=False)
class Candidate:
    column: Column
    found: Found
    confidence: float
    features: np.ndarray[Any, Any]
    is_shown: bool = False
    """It agrees with the examples."""

    def __getitem__(self, feature: str) -> float:
        return float(self.features[_PLACE_OF[feature]])

    @property
    def is_apart(self) -> bool:
        """It is in another record's card or in site furniture."""
        return self["cards"] + self["in_aside"] + self["in_furniture_tag"] > 0

    @property
    def is_labelled(self) -> bool:
        """It plainly has the field's own label."""
        return self["label"] >= 0.8 and self["label_strength"] >= 0.7 and not (self.is_apart or self["label_rival"])


@dataclass(frozen=True)
class Ranking:
    field: Field
    candidates: list[Candidate]
    """Best first."""
    left_after: dict[str, int]
    """How many columns each layer left."""


def rank(sample: Sample, field: Field, ranker: Scorer, shown: Shown | None = None) -> Ranking:
    showing = columns_showing(sample, field, shown) if shown and any(shown.values()) else None
    evidence = Evidence(sample, field, showing)
    narrowing = narrow(evidence, showing)
    measured = measure(evidence, narrowing)
    confidences = ranker.confidences(measured.rows).tolist()
    candidates = list(map(Candidate, measured.columns, measured.found, confidences, measured.rows))
    candidates = [candidate for candidate in candidates if not sample.strays(candidate.column)]
    if field.type == "text":
        candidates = [_by_plain_signs(candidate, field) for candidate in candidates]
    if shown:
        candidates = _in_light_of(shown, candidates, sample, field)
    return Ranking(field, sorted(candidates, key=lambda candidate: -candidate.confidence), narrowing.left_after)


def _by_plain_signs(has: Candidate, field: Field) -> Candidate:
    """The ranker has seen few kinds of text. Where it is at a loss, the schema's own words and examples decide."""
    if field.choices and _only_offers_choice(has):
        return replace(has, confidence=_OFFERED * has.confidence)
    sign = 0 if has.is_apart else _sign_of_choice(has) if field.choices else _sign_of_text(has)
    floor = _UNSURE * (sign + 0.5 * has.confidence) * has["yield"] ** 0.5 * (sign >= 0.45)
    return replace(has, confidence=max(has.confidence, floor))


def _only_offers_choice(has: Candidate) -> bool:
    """A menu says "rent" on the pages of sales too, and so may a script's setting or an advertisement."""
    is_offer = has["in_link"] or has["in_control"] or has["in_furniture"] or has["source"] > Source.PART
    return bool(is_offer) and has["naming"] < 0.5 and has["in_headline"] < 0.9


def _sign_of_choice(has: Candidate) -> float:
    """On a site of rentals, every page says "rent", and in several places."""
    return (0.5 + 0.5 * has["vote"]) * (has["agreeing"] > 0 and has["length"] < 6)


def _sign_of_text(has: Candidate) -> float:
    is_labelled = has["label_strength"] >= 0.7
    if has["constant"] or has["is_its_label"] or has["label_rival"] or (has["share_of_whole"] < 1 and not is_labelled):
        return 0
    return max(has["label"] * is_labelled, has["text_word"] * (has["digits"] > 0), has["example"])


def _in_light_of(shown: Shown, candidates: list[Candidate], sample: Sample, field: Field) -> list[Candidate]:
    """A column that agrees with the examples outranks all that do not. The ranker orders those that agree."""
    grades = [
        [grade(sample, field, candidate.column, at, given) for at, given in shown.items() if at in candidate.found]
        for candidate in candidates
    ]
    means = [sum(on_pages) / len(on_pages) if on_pages else None for on_pages in grades]
    best = max((mean for mean in means if mean is not None), default=0)
    if best < 0.5 and any(shown.values()):  # the examples are not on their pages, which is reported
        return candidates
    judged = []
    for candidate, mean in zip(candidates, means, strict=True):
        if mean is None:  # it may serve another layout
            judged.append(replace(candidate, confidence=0.8 * candidate.confidence))
        elif mean >= max(0.5, min(best, AGREES + 0.1)):
            confidence = 0.6 + 0.39 * candidate.confidence**0.5 * mean
            judged.append(replace(candidate, confidence=confidence, is_shown=True))
    labelled = [c for c in judged if c.is_shown and c.column.locators[0].hold <= Hold.STEADY_TEXT]
    return [candidate for candidate in judged if not any(_counts_rows(candidate, other) for other in labelled)]


def _counts_rows(indexed: Candidate, labelled: Candidate) -> bool:
    """Where a page lacks the label of the example's value, it reads the value of the next label."""
    column, label = indexed.column, labelled.column.first.label
    if column.locators[0].hold < Hold.NEIGHBOUR or not labelled.column.locators[0].label or label.strength < 0.9:
        return False
    others = [cells[0].label for at, cells in column.cells.items() if at not in labelled.column.cells]
    return any(other.strength >= 0.9 and words_of(other.text) != words_of(label.text) for other in others)
