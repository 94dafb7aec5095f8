"""A block or a line may hold the values of two fields. Each field's value is then only its own part."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gleanery.learn.columns import Cell
from gleanery.learn.normalise import plain
from gleanery.learn.rank.boundaries import NEARLY_AS_LIKELY
from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.rank.rank import Ranking

_MOST = 0.7


def without_others_values(ranking: Ranking, chosen: Mapping[str, Sequence[Candidate]]) -> list[Candidate]:
    """Return the field's columns. The first gives way to one that is just what other fields leave of it."""
    field, own = ranking.field, list(chosen[ranking.field.name])
    if not own or field.type != "text" or field.many or own[0].is_shown or own[0].is_labelled:
        return own
    whole, others = own[0], [each[0] for name, each in chosen.items() if each and name != field.name]
    rests = {at: _rest_of(whole.column.cells[at][0], at, others) for at in whole.found}
    if 2 * sum(rest != plain(whole.column.cells[at][0].text) for at, rest in rests.items()) <= len(rests):
        return own
    for part in ranking.candidates:
        is_rest = [at in part.found and plain(part.column.cells[at][0].text) == rest for at, rest in rests.items()]
        if part.confidence >= NEARLY_AS_LIKELY * whole.confidence and sum(is_rest) >= _MOST * len(is_rest):
            return [replace(part, confidence=whole.confidence), *own[1:]]
    return own


def _rest_of(cell: Cell, at: int, others: Sequence[Candidate]) -> str:
    rest = plain(cell.text)
    for inner in (other.column.cells[at][0] for other in others if at in other.found):
        is_within = cell.box and inner.box and cell.box.order <= inner.box.order < cell.box.end
        if is_within and (text := plain(inner.text)) != rest:
            rest = plain(rest.removeprefix(text).removesuffix(text))
    return rest
