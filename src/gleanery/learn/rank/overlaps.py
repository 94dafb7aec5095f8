"""A block or a line may hold the values of two fields. Each field's value is then only its own part."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gleanery.learn.columns import Cell
from gleanery.learn.normalise import plain
from gleanery.learn.rank.boundaries import NEARLY_AS_LIKELY
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking

_MOST = 0.7
_LEAST_LIKELY = 0.1  # against the whole; the ranker doubts any piece of a line
_JOINTS = "()[]…./—:|,;-–·•"


def without_others_values(ranking: Ranking, chosen: Mapping[str, Sequence[Candidate]]) -> list[Candidate]:
    """Return the field's columns. The first gives way to one that is just what other fields leave of it."""
    field, own = ranking.field, list(chosen[ranking.field.name])
    if not own or field.many or own[0].is_shown or own[0].is_labelled:
        return own
    whole, others = own[0], [each[0] for name, each in chosen.items() if each and name != field.name]
    if shifted := _without_shared_parts(whole, ranking, others):
        return [replace(shifted, confidence=whole.confidence)]
    if field.type != "text":
        return own
    others = [other for other in others if other.confidence >= NEARLY_AS_LIKELY * whole.confidence]
    rests = {at: _rest_of(whole.column.cells[at][0], at, others) for at in whole.found}
    if 2 * sum(rest != _bare(whole.column.cells[at][0].text) for at, rest in rests.items()) <= len(rests):
        return own
    for part in ranking.candidates:
        is_rest = [at in part.found and _is_all_of(rest, part.column.cells[at][0].text) for at, rest in rests.items()]
        if part.confidence >= _LEAST_LIKELY * whole.confidence and sum(is_rest) >= _MOST * len(is_rest):
            return [replace(part, confidence=whole.confidence), *own[1:]]
    return own


def _without_shared_parts(own: Candidate, ranking: Ranking, others: Sequence[Candidate]) -> Candidate | None:
    """Where a line lacks a part, another field's stands in its place. Return the column that skips those pages."""

    def is_theirs(other: Candidate, at: int) -> bool:
        return other.found.get(at) == own.found[at] and other.column.cells[at][0].box is own.column.cells[at][0].box

    if not own.column.locators[0].position:
        return None
    rest = {at: values for at, values in own.found.items() if not any(is_theirs(other, at) for other in others)}
    is_mixed = len(rest) < len(own.found)
    return next((other for other in ranking.candidates if is_mixed and other.found == rest), None)


def _rest_of(cell: Cell, at: int, others: Sequence[Candidate]) -> str:
    rest = _bare(cell.text)
    inners = [other.column.cells[at][0] for other in others if at in other.found]
    for inner in inners * 2:  # one may come to the edge only when another has gone
        is_within = cell.box and inner.box and cell.box.order <= inner.box.order < cell.box.end
        if is_within and (text := _bare(inner.text)) != rest:
            rest = _bare(rest.removeprefix(text).removesuffix(text))
    return rest


def _is_all_of(rest: str, text: str) -> bool:
    """A word such as "as" or "by" may have joined the two values."""
    part = _bare(text)
    return part == rest or (0 < len(rest) - len(part) <= 2 and part in (rest[:-2], rest[2:]) and rest.isascii())


def _bare(text: str) -> str:
    return plain(text).strip(_JOINTS)
