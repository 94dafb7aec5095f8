"""Weighs the votes of labelling functions by how they agree, with each other and with any examples."""

from dataclasses import dataclass

import numpy as np

YES, NO, SILENT = 1, -1, 0

_ROUNDS = 25
# How often an offer is taken to be right, before the votes have said otherwise.
_RIGHT_AFTER_YES, _RIGHT_AFTER_NO, _RIGHT_AT_ALL = 0.85, 0.05, 0.1
_PRIOR_VOTES = 20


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
