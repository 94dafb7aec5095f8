"""Ranks a sample's columns for one field."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from gleanery.learn.columns import Column
from gleanery.learn.evidence import Evidence
from gleanery.learn.features import FEATURES, Found, measure
from gleanery.learn.grading import AGREES, grade
from gleanery.learn.layers import narrow
from gleanery.learn.sample import Sample
from gleanery.learn.teaching import Shown, columns_showing
from gleanery.schema import Field

_UNSURE = 0.45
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
    if has["cards"] or has["in_aside"] or has["in_furniture_tag"]:
        return has
    if field.choices:  # on a site of rentals, every page says "rent", and in several places
        sign = (0.5 + 0.5 * has["vote"]) * (has["agreeing"] > 0 and has["length"] < 6)
    elif (
        has["constant"]
        or has["is_its_label"]
        or has["label_rival"]
        or (has["share_of_whole"] < 1 and has["label_strength"] < 0.7)
    ):
        return has
    else:
        sign = max(
            has["label"] * (has["label_strength"] >= 0.7), has["text_word"] * (has["digits"] > 0), has["example"]
        )
    floor = _UNSURE * (sign + 0.5 * has.confidence) * has["yield"] ** 0.5 * (sign >= 0.45)
    return replace(has, confidence=max(has.confidence, floor))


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
    return judged
