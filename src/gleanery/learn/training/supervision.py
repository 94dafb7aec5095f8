"""Gives each offered column a target, from the examples and the votes of the labelling functions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gleanery.errors import GleaneryError, InputError
from gleanery.learn.features import FEATURES
from gleanery.learn.matching import plain
from gleanery.learn.training.cases import AS_IS, Case
from gleanery.learn.training.functions import LabellingFunction, Offer, unnamed
from gleanery.learn.training.label_model import NO, SILENT, YES, FunctionReport, report_on, weigh

_WEAK_WEIGHT = 0.25
_LABEL = FEATURES.index("label")


@dataclass(frozen=True)
class Labelled:
    case: Case
    targets: np.ndarray
    weights: np.ndarray


def label(
    cases: Sequence[Case], functions: Mapping[str, LabellingFunction]
) -> tuple[list[Labelled], list[FunctionReport]]:
    families = _families_with_values(cases)
    votes = np.concatenate([_votes(case, functions, families) for case in cases])
    known = np.concatenate([case.shown for case in cases])
    right = weigh(votes, np.where(np.isnan(known), np.nan, known >= 0.5))
    edges = np.cumsum([len(case.rows) for case in cases])[:-1]
    labelled = []
    for case, guessed, voted in zip(cases, np.split(right, edges), np.split(votes, edges), strict=True):
        is_shown = ~np.isnan(case.shown)
        # Where nothing is voted for, the field may be absent or only unrecognised: that teaches nothing.
        is_guessed = (voted != SILENT).any(axis=1) & (guessed.max() > 0.7) & (not is_shown.any())
        weights = np.where(is_shown, 1, _WEAK_WEIGHT * is_guessed)
        if weights.any():
            labelled.append(Labelled(case, np.where(is_shown, case.shown, guessed), weights))
    if not labelled:
        raise GleaneryError(
            "No labelling function voted for any column. Add labels to the schema, examples, or a function."
        )
    return labelled, report_on(list(functions), votes, right)


def _votes(
    case: Case, functions: Mapping[str, LabellingFunction], families: Mapping[tuple[str, str], set[str]]
) -> np.ndarray:
    votes = np.zeros((len(case.rows), len(functions)), dtype=np.int8)
    # Rounded, or a single-precision 0.7 would fall short of the 0.7 that a function compares it with.
    for at, row in enumerate(case.rows.astype(np.float64).round(6).tolist()):
        texts, declared = case.texts[at], case.declared[at]
        features = dict(zip(FEATURES, row, strict=True))
        features["declared"], features["contradicted"] = (0, 0) if np.isnan(declared) else (declared, 1 - declared)
        elsewhere = [bool(families.get((case.field.name, plain(text)), set()) - {case.family}) for text in texts]
        features["known"] = sum(elsewhere) / len(texts)
        offer = Offer(case.site, case.field, case.labels[at], texts, case.values[at], features)
        for column, (name, function) in enumerate(functions.items()):
            try:
                vote = function(offer)
            except Exception as error:
                where = f'{name} failed on the field "{case.field.name}" of {case.site}'
                raise InputError(f"{where}: {type(error).__name__}: {error}") from error
            votes[at, column] = SILENT if vote is None else YES if vote else NO
    for column, function in enumerate(functions.values()):
        if function is unnamed:  # it speaks from a lack of evidence, which any yes ends
            votes[(votes == YES).any(axis=1), column] = SILENT
    return votes


def _families_with_values(cases: Sequence[Case]) -> dict[tuple[str, str], set[str]]:
    """For each field and text, the sites that plainly have it as a value. Numbers recur by chance, so only words."""
    families: dict[tuple[str, str], set[str]] = defaultdict(set)
    for case in cases:
        if case.view == AS_IS and case.field.type == "text":
            for at in np.flatnonzero((case.shown >= 0.8) | (case.declared >= 0.8) | (case.rows[:, _LABEL] == 1)):
                for text in case.texts[at]:
                    if len(text) > 2 and not text.isdigit():
                        families[case.field.name, plain(text)].add(case.family)
    return families
