"""Columns that only stand in for a plainer one. Few sites have both with other values, so training can't tell."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gleanery.learn.rank.boundaries import NEARLY_AS_LIKELY
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.vocabulary import EXACT
from gleanery.recipe.expect.price import UNITS

_AS_LIKELY = 0.7
_PLAIN_NAME = 0.6
_FEWEST_INSTALMENTS = 12


class _StandIn(NamedTuple):
    has_flaw: Callable[[Candidate], object]
    is_plainer: Callable[[Candidate, Candidate], bool]
    """Whether the first is what the second stands in for."""
    share: float
    """Of the stand-in's confidence, which the plainer one must have."""


def without_stand_ins(candidates: list[Candidate], least_confidence: float) -> list[Candidate]:
    """Leave out the best column and its like if it only stands in for another that is nearly as likely."""
    for has_flaw, is_plainer, share in _STAND_INS:
        if candidates and has_flaw(best := candidates[0]) and not best.is_shown:
            bar = max(least_confidence, share * best.confidence)
            if any(c.confidence >= bar and is_plainer(c, best) for c in candidates):
                candidates = [c for c in candidates if not has_flaw(c)]
    return candidates


def _is_an_unseen_amount(candidate: Candidate) -> bool:
    return bool(candidate["is_money"]) and candidate.is_embedded and candidate["agreeing_seen"] < 0.5


def _is_a_rate(candidate: Candidate) -> bool:
    """It is an amount per m² or per month, for a field that is called just "price"."""
    is_asked_for = candidate.is_labelled or candidate["plainness"] < _PLAIN_NAME
    return bool(candidate["is_money"]) and not is_asked_for and all("per" in money for money in _amounts(candidate))


def _is_the_whole_price(candidate: Candidate, rate: Candidate) -> bool:
    """A rent is per month too, and its deposit is not many times as high."""
    whole, part = _amounts(candidate)[0], _amounts(rate)[0]
    return "per" not in whole and (part["per"] in UNITS or whole["amount"] >= _FEWEST_INSTALMENTS * part["amount"])


def _amounts(candidate: Candidate) -> list[dict[str, Any]]:
    """An amount in months of another field has none yet."""
    return [values[0] if isinstance(values[0], dict) else {"amount": 0} for values in candidate.found.values()]


_STAND_INS = (
    _StandIn(lambda c: c["text_for_machines"], lambda c, _: c.is_seen, NEARLY_AS_LIKELY),
    _StandIn(_is_an_unseen_amount, lambda c, _: c.is_seen, _AS_LIKELY),
    _StandIn(_is_a_rate, _is_the_whole_price, NEARLY_AS_LIKELY),
    _StandIn(lambda c: c["label_is_qualified"], lambda c, _: c["label"] >= EXACT, _AS_LIKELY),  # "Total price"
)
