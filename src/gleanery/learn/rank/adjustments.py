"""Corrects the ranker where its training sites had too few cases to teach it."""

import re
from dataclasses import replace

from gleanery.learn.columns import CellSource
from gleanery.learn.features.of_field import FieldFeatures
from gleanery.learn.rank.candidate import Candidate
from gleanery.schema import Field

_UNSURE = 0.45
_DOUBTED = 0.4
_NEAR_HEADLINE = 5  # the logarithm of a number of texts
_MAX_DOUBT = 0.3
_REBATE = re.compile(r"[-−–] ?\d\d? ?%")


def corrected(candidates: list[Candidate], evidence: FieldFeatures, *, has_examples: bool) -> list[Candidate]:
    sample, field = evidence.sample, evidence.field
    candidates = [candidate for candidate in candidates if not sample.strays(candidate.column)]
    if field.type == "text":
        candidates = [_by_plain_signs(candidate, field) for candidate in candidates]
    if field.type == "money" and not has_examples:  # an example says which price is meant
        candidates = _doubting_other_prices(candidates)
    if evidence.describes_the_record:
        candidates = _doubting_loose_prose(candidates)
    return candidates


def _by_plain_signs(has: Candidate, field: Field) -> Candidate:
    """The ranker has seen few kinds of text. Where it is at a loss, the schema's own words and examples decide."""
    if field.choices and _only_offers_choice(has):
        return replace(has, confidence=_DOUBTED * has.confidence)
    sign = 0 if has.is_apart else _sign_of_choice(has) if field.choices else _sign_of_text(has)
    floor = _UNSURE * (sign + 0.5 * has.confidence) * has["yield"] ** 0.5 * (sign >= 0.45)
    return replace(has, confidence=max(has.confidence, floor))


def _only_offers_choice(has: Candidate) -> bool:
    """A menu says "rent" on the pages of sales too, and so may a script's setting or an advertisement."""
    is_offer = has["in_link"] or has["in_control"] or has["in_furniture"] or has["source"] > CellSource.PART
    return bool(is_offer) and has["naming"] < 0.5 and has["in_headline"] < 0.9


def _sign_of_choice(has: Candidate) -> float:
    """On a site of rentals, every page says "rent", and in several places."""
    return (0.5 + 0.5 * has["vote"]) * (has["agreeing"] > 0 and has["length"] < 6)


def _sign_of_text(has: Candidate) -> float:
    # What follows the heading of a list is often its toolbar, or the whole list as one text.
    is_labelled = has["label_strength"] > 0.7 if has["is_many"] else has["label_strength"] >= 0.7
    if has["constant"] or has["is_its_label"] or has["label_rival"] or (has["share_of_whole"] < 1 and not is_labelled):
        return 0
    return max(has["label"] * is_labelled, has["text_word"] * (has["digits"] > 0), has["example"])


def _doubting_loose_prose(candidates: list[Candidate]) -> list[Candidate]:
    """Prose that nothing names is the description only right after the headline, and if no label names another."""
    has_label = any(has["label"] >= 0.8 and has["yield"] >= 0.5 and _sign_of_text(has) for has in candidates)

    def is_loose(has: Candidate) -> bool:
        is_named = max(has["agreeing_naming"], has["outer_name"], has["outer_label"]) >= 0.5
        return not is_named and (has_label or has["headline_distance"] > _NEAR_HEADLINE)

    return [replace(c, confidence=_DOUBTED * c.confidence) if is_loose(c) else c for c in candidates]


def _doubting_other_prices(candidates: list[Candidate]) -> list[Candidate]:
    """A former price or another seller's equals the price on most pages, so the few where it differs must decide."""
    declared = max((has["agreeing_json_ld"] * has["agreeing_seen"] for has in candidates), default=0)

    def doubt(has: Candidate) -> float:
        has_rebate = any(map(_REBATE.search, has.column.texts))
        return max(has["agreeing_against"], has_rebate / 2, (declared - has["agreeing_json_ld"]) * (declared >= 1), 0)

    return [replace(c, confidence=c.confidence * (1 - _MAX_DOUBT * min(1, doubt(c)))) for c in candidates]
