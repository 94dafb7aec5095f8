"""One text such as "24-26 July" or "$50-70" holds both ends of a range, and seldom has a label for each."""

from collections.abc import Mapping
from dataclasses import replace

from gleanery.learn.features.sample import Sample
from gleanery.learn.rank.candidate import Candidate
from gleanery.schema import Field
from gleanery.values.dates import names_an_end
from gleanery.values.ranges import AMOUNTS, end_named


def with_range_ends(
    chosen: Mapping[str, list[Candidate]], fields: Mapping[str, Field], sample: Sample
) -> dict[str, list[Candidate]]:
    """Give a field for one end of a range the columns of that for the other, if some of their texts are ranges."""
    result = dict(chosen)
    for name, field in fields.items():
        pairs = ((other, result[other_name]) for other_name, other in fields.items())
        for theirs in (theirs for other, theirs in pairs if _may_share(field, other, chosen[name], theirs)):
            own = [replace(candidate, found=sample.values_of(field, candidate.column)) for candidate in theirs]
            if any(mine.found != other.found for mine, other in zip(own, theirs, strict=True)):
                result[name] = own
                break
    return result


def _may_share(field: Field, other: Field, own: list[Candidate], theirs: list[Candidate]) -> bool:
    """An end date does if it has no column. One of two amounts also does if its own column is the less likely."""
    if field is other or field.type != other.type or field.many or other.many or not theirs:
        return False
    if field.type in ("date", "year"):
        return not own and names_an_end(field.name)
    (end, rest), (their_end, their_rest) = end_named(field.name), end_named(other.name)
    is_pair = field.type in AMOUNTS and rest == their_rest and end != their_end
    return is_pair and not (own and (own[0].is_shown or own[0].confidence > theirs[0].confidence))
