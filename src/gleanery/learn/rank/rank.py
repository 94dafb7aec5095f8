"""Ranks a sample's columns for one field."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from gleanery.learn.features.layers import narrow
from gleanery.learn.features.matrix import measure
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.features.sample import Sample
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.example_match import AGREES, Shown, columns_showing, grade
from gleanery.learn.vocabulary import EXACT
from gleanery.schema import Field


class Scorer(Protocol):
    def confidences(self, rows: np.ndarray) -> np.ndarray: ...

    def reasons(self, row: np.ndarray) -> dict[str, float]: ...


@dataclass(frozen=True)
class Ranking:
    field: Field
    candidates: list[Candidate]
    """Best first."""
    left_after: dict[str, int]
    """How many columns each layer left."""


def rank(sample: Sample, field: Field, ranker: Scorer, shown: Shown | None = None) -> Ranking:
    showing = columns_showing(sample, field, shown) if shown and any(shown.values()) else None
    evidence = FieldFeatures(sample, field, showing)
    narrowing = narrow(evidence, showing)
    measured = measure(evidence, narrowing)
    confidences = ranker.confidences(measured.rows).tolist()
    candidates = list(map(Candidate, measured.columns, measured.found, confidences, measured.rows))
    candidates = [c for c in candidates if c.column.is_open_to(field)]
    candidates = in_light_of(shown, candidates, sample, field) if shown else _without_unlike(candidates)
    return Ranking(field, sorted(candidates, key=lambda candidate: -candidate.confidence), narrowing.left_after)


def _without_unlike(candidates: list[Candidate]) -> list[Candidate]:
    """Leave out what stands under a label that the schema says is not the field's, by whatever way it is reached."""
    unlike = [c for c in candidates if c["label_unlike"] >= EXACT > c["label"] and c["label_strength"] >= 0.7]
    refused = {(at, c.column.cells[at][0].box, str(values)) for c in unlike for at, values in c.found.items()}
    return [
        c
        for c in candidates
        if not all((at, c.column.cells[at][0].box, str(values)) in refused for at, values in c.found.items())
    ]


def in_light_of(shown: Shown, candidates: list[Candidate], sample: Sample, field: Field) -> list[Candidate]:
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
            judged.append(replace(candidate, confidence=confidence, grade=mean))
    return judged
