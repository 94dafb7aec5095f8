"""Gives each field its columns, all fields together, or none where no column is likely enough."""

from collections.abc import Iterable, Sequence

from gleanery.learn.matching import comparable
from gleanery.learn.ranking import Candidate, Ranking
from gleanery.schema import Field

LEAST_CONFIDENCE = 0.2
_LEAST_FOR_ALTERNATIVE = 0.3
_SURE_ENOUGH_TO_SHARE = 0.6
_MOST_LAYOUTS = 5


def assign(
    rankings: Sequence[Ranking], least_confidence: float = LEAST_CONFIDENCE, *, sharing: bool = True
) -> dict[str, list[Candidate]]:
    """For each field, the columns to try in turn. The surest field chooses first, and others keep off its values.

    With `sharing`, a field that is sure enough may have another's value: a listing's title is often its address.
    """
    chosen: dict[str, list[Candidate]] = {}
    taken: list[tuple[Field, Candidate]] = []
    for ranking in sorted(rankings, key=lambda ranking: -max((c.confidence for c in ranking.candidates), default=0)):
        field = ranking.field
        free = [
            candidate
            for candidate in ranking.candidates
            if candidate.confidence >= least_confidence
            and (
                (sharing and candidate.confidence >= _SURE_ENOUGH_TO_SHARE)
                or candidate.is_shown
                or not _is_taken(field, candidate, taken)
            )
        ]
        chosen[field.name] = _layouts(free) if free else []
        taken += [(field, candidate) for candidate in chosen[field.name]]
    return {ranking.field.name: chosen[ranking.field.name] for ranking in rankings}


def _is_taken(field: Field, candidate: Candidate, taken: Iterable[tuple[Field, Candidate]]) -> bool:
    """Fields of different types may read one text: a publisher and a date, an address and a title."""
    numeric = {"integer", "number"}
    return any(
        (field.type == other.type or {field.type, other.type} == numeric)
        and _agreement(candidate, theirs) == 1
        and (field.type in ("text", "url", "image") or _same_place(candidate, theirs))
        for other, theirs in taken
    )


def _layouts(candidates: list[Candidate]) -> list[Candidate]:
    """The best column, then others for the pages that it leaves empty."""
    leading = [candidate for candidate in candidates if candidate.is_shown] or candidates
    best = max(leading, key=lambda candidate: candidate.confidence * len(candidate.found) ** 0.5)
    chosen = [_sturdiest(best, leading)]
    covered = set(best.found)
    for candidate in candidates:
        if candidate.confidence < _LEAST_FOR_ALTERNATIVE or len(chosen) == _MOST_LAYOUTS:
            break
        if candidate.found.keys() - covered and all(_agreement(candidate, other, 1) >= 0.6 for other in chosen):
            chosen.append(_sturdiest(candidate, candidates))
            covered |= candidate.found.keys()
    return chosen


def _sturdiest(best: Candidate, candidates: list[Candidate]) -> Candidate:
    """Of the columns that give just what the best gives, the one whose rule is the least likely to slip."""
    equals = [
        candidate
        for candidate in candidates
        if candidate.found.keys() == best.found.keys()
        and _agreement(candidate, best) == 1
        and (candidate.confidence >= 0.8 * best.confidence or _same_place(candidate, best))
    ]
    sturdiest = min(equals, key=lambda candidate: candidate.column.locators[0].hold // 2)
    return Candidate(sturdiest.column, sturdiest.found, best.confidence, sturdiest.features, best.is_shown)


def _agreement(one: Candidate, other: Candidate, if_apart: float = 0) -> float:
    shared = one.found.keys() & other.found.keys()
    same = sum([*map(comparable, one.found[at])] == [*map(comparable, other.found[at])] for at in shared)
    return same / len(shared) if shared else if_apart


def _same_place(one: Candidate, other: Candidate) -> bool:
    at = min(one.found.keys() & other.found.keys())
    mine, theirs = one.column.cells[at][0].box, other.column.cells[at][0].box
    if mine is None or theirs is None:
        return one.column is other.column
    return mine.order < theirs.order + max(1, theirs.leaves) and theirs.order < mine.order + max(1, mine.leaves)
