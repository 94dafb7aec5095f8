"""One text such as "24-26 July" holds both a start date and an end date, and seldom has a label for the second."""

from collections.abc import Mapping
from dataclasses import replace

from gleanery.learn.features.sample import Sample
from gleanery.learn.rank.candidate import Candidate
from gleanery.schema import Field
from gleanery.values.dates import names_an_end


def with_range_ends(
    chosen: Mapping[str, list[Candidate]], fields: Mapping[str, Field], sample: Sample
) -> dict[str, list[Candidate]]:
    """Give an end date that has no column those of another date, if some of their texts are ranges."""
    dates = {name: field for name, field in fields.items() if field.type == "date" and not field.many}
    result = dict(chosen)
    for name, field in dates.items():
        if chosen[name] or not names_an_end(field.name):
            continue
        for starts in (chosen[other] for other in dates):
            ends = [replace(start, found=sample.values_of(field, start.column)) for start in starts]
            if any(end.found != start.found for end, start in zip(ends, starts, strict=True)):
                result[name] = ends
                break
    return result
