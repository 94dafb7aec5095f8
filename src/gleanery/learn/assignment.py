"""Gives each field its columns, all fields together, or none where no column is likely enough."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gleanery.learn.columns import Hold, Source
from gleanery.learn.matching import comparable
from gleanery.learn.ranking import Candidate, Ranking
from gleanery.schema import Field

LEAST_CONFIDENCE = 0.15
_LEAST_FOR_ALTERNATIVE = 0.4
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
    """The column that is expected to be right on the most pages, then others for the pages that it leaves empty."""
    given = {c: {at: tuple(map(comparable, values)) for at, values in c.found.items()} for c in candidates}
    belief: dict[int, dict[object, float]] = defaultdict(dict)
    for candidate in reversed(candidates):
        for at, value in given[candidate].items():
            belief[at][value] = candidate.confidence

    def gain(candidate: Candidate, bar: float) -> float:
        """Less what is lost where a likelier column gives something else."""
        return sum(
            (belief[at][value] + candidate.confidence) / 2 - bar - (max(belief[at].values()) - belief[at][value])
            for at, value in given[candidate].items()
            if at not in covered
        )

    covered: set[int] = set()
    leading = [candidate for candidate in candidates if candidate.is_shown] or candidates
    chosen = [_sturdiest(max(leading, key=lambda candidate: gain(candidate, 0)), leading)]
    while len(chosen) < _MOST_LAYOUTS:
        covered |= chosen[-1].found.keys()
        fitting = [c for c in candidates if all(_agreement(c, other, 1) >= 0.5 for other in chosen)]
        best = max(fitting, key=lambda candidate: gain(candidate, _LEAST_FOR_ALTERNATIVE), default=None)
        if best is None or gain(best, _LEAST_FOR_ALTERNATIVE) <= 0:
            break
        chosen.append(_sturdiest(best, fitting))
    return chosen


def _sturdiest(best: Candidate, candidates: list[Candidate]) -> Candidate:
    """Of the columns that give just what the best gives, the one whose rule is the least likely to slip."""

    def frailty(candidate: Candidate) -> tuple[bool, int]:
        cell, hold = candidate.column.first, candidate.column.locators[0].hold
        is_shown_text = cell.source <= Source.PART and cell.box is not None and cell.box.tag != "title"
        is_loose = len(cell.text) > len(best.column.first.text) + 10
        return is_loose, 0 if hold <= Hold.SCOPED_LABEL else 1 if is_shown_text and hold <= Hold.SCOPED_NAME else hold

    equals = [
        candidate
        for candidate in candidates
        if candidate.found.keys() == best.found.keys()
        and _agreement(candidate, best) == 1
        and (candidate.confidence >= 0.6 * best.confidence or _same_place(candidate, best))
    ]
    return replace(min(equals, key=frailty), confidence=best.confidence, is_shown=best.is_shown)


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
