"""Weighs the votes of labelling functions by how they agree, with each other and with any examples."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gleanery.errors import GleaneryError, InputError
from gleanery.learn.features.matrix import FEATURES
from gleanery.learn.normalise import plain
from gleanery.learn.training.dataset import AS_IS, Case
from gleanery.learn.training.labelling_functions import LabellingFunction, Offer, unnamed

YES, NO, SILENT = 1, -1, 0

_ROUNDS = 25
# How often an offer is taken to be right, before the votes have said otherwise.
_RIGHT_AFTER_YES, _RIGHT_AFTER_NO, _RIGHT_AT_ALL = 0.85, 0.05, 0.1
_PRIOR_VOTES = 20
_WEAK_WEIGHT = 0.25
_ECHO = 0.3
_MOST_OWN_LABELS = 8
_LABEL = FEATURES.index("label")


@dataclass(frozen=True)
class FunctionReport:
    name: str
    coverage: float
    """The share of offers that it voted on."""
    conflicts: float
    """The share of its votes that another function opposed."""
    accuracy: float | None
    """The estimated share of its votes that are right; None if it never voted."""


def weigh(votes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The probability that each offer is right. `votes` has a column for each function; `known` is NaN where unknown.

    This is naive Bayes, fitted by expectation maximisation. A function's yes and its no are weighed apart. Silence is
    no evidence: it tells more of which field an offer is for than of whether it is right.
    """
    is_known = ~np.isnan(known)
    cast = np.hstack([votes == YES, votes == NO]).astype(float)
    at_first = np.repeat([_RIGHT_AFTER_YES, _RIGHT_AFTER_NO], votes.shape[1])
    right_after, base = at_first, _RIGHT_AT_ALL
    for _ in range(_ROUNDS):
        odds = _logit(base) + cast @ (_logit(right_after) - _logit(base))
        right = np.where(is_known, known, 1 / (1 + np.exp(-odds)))
        right_after = (right @ cast + _PRIOR_VOTES * at_first) / (cast.sum(axis=0) + _PRIOR_VOTES)
        base = float(np.clip(right.mean(), _RIGHT_AT_ALL, 0.5))
    return right


def _logit(share: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.log(share / (1 - share)))


def report_on(names: list[str], votes: np.ndarray, right: np.ndarray) -> list[FunctionReport]:
    reports = []
    for name, own in zip(names, votes.T, strict=True):
        voted = own != SILENT
        if not voted.any():
            reports.append(FunctionReport(name, 0, 0, None))
            continue
        opposed = (votes[voted] == -own[voted, None]).any(axis=1)
        accuracy = np.where(own[voted] == YES, right[voted], 1 - right[voted]).mean()
        reports.append(FunctionReport(name, float(voted.mean()), float(opposed.mean()), float(accuracy)))
    return reports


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
        weights = np.where(is_shown, 1, _WEAK_WEIGHT * is_guessed) * ~_agree_by_chance(case)
        if weights.any():
            labelled.append(Labelled(case, np.where(is_shown, _without_echoes(case), guessed), weights))
    if not labelled:
        raise GleaneryError(
            "No labelling function voted for any column. Add labels to the schema, examples, or a function."
        )
    return labelled, report_on(list(functions), votes, right)


def _without_echoes(case: Case) -> np.ndarray:
    """Return the agreement with the examples, less for a column that only echoes the record's own.

    A related product is "In stock" too, on the few pages of a sample.
    """
    has = dict(zip(FEATURES, case.rows.T, strict=True))
    is_anothers = has["cards"] + has["in_aside"] > 0
    own = np.nan_to_num(case.shown)[(has["is_apart"] == 0) & (has["yield"] > 0.5)].max(initial=0)
    return np.where(is_anothers & (case.shown <= own), _ECHO * case.shown, case.shown)


def _agree_by_chance(case: Case) -> np.ndarray:
    """Which amounts equal the examples though they are another field's or record's: a deposit of a month's rent."""
    has = dict(zip(FEATURES, case.rows.T, strict=True))
    is_anothers = np.maximum(has["label_rival"], has["text_word_rival"]) >= 0.5
    is_in_table = (has["label_repeats"] > _MOST_OWN_LABELS) & (has["label_strength"] >= 0.7) & (has["is_many"] == 0)
    is_doubtful = (is_anothers & (has["naming"] < 0.5) & (has["names_the_record"] == 0)) | is_in_table
    return np.asarray((case.shown > 0.5) & is_doubtful & (has["is_money"] > 0))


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
