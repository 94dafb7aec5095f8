"""Weighs the votes of labelling functions by how they agree, with each other and with any examples."""

from dataclasses import dataclass

import numpy as np

YES, NO, SILENT = 1, -1, 0

_ROUNDS = 25
_TRUST = 0.8  # at first, a function's votes are taken to be right this often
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

    This is Dawid and Skene's model, fitted by expectation maximisation. Silence is no evidence: it tells more of which
    field an offer is for than of whether it is right.
    """
    is_known = ~np.isnan(known)
    answers = np.stack([votes == answer for answer in (YES, NO, SILENT)], axis=2).astype(float)
    lean = votes.sum(axis=1)
    right = np.where(
        is_known, known, np.where((votes == YES).any(axis=1) & (lean >= 0), _TRUST, np.where(lean < 0, 0.01, 0.1))
    )
    prior = np.array([_TRUST, 1 - _TRUST, 1]) * _PRIOR_VOTES * answers.mean(axis=0) + 1e-3
    for _ in range(_ROUNDS):
        if_right = np.tensordot(right, answers, 1) + prior
        if_wrong = np.tensordot(1 - right, answers, 1) + prior[:, [1, 0, 2]] + prior
        evidence = np.log(
            if_right / if_right.sum(axis=1, keepdims=True) * if_wrong.sum(axis=1, keepdims=True) / if_wrong
        )
        evidence[:, -1] = 0
        base = np.clip(right.mean(), 0.01, 0.5)
        odds = np.log(base / (1 - base)) + (answers * evidence).sum(axis=(1, 2))
        right = np.where(is_known, known, 1 / (1 + np.exp(-odds)))
    return right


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
