"""How well what a column gives on a page agrees with an example of that page."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gleanery.learn.columns import Column
from gleanery.learn.matching import comparable, plain
from gleanery.learn.sample import Sample
from gleanery.recipe.reading import Months
from gleanery.schema import Field

AGREES = 0.8
"""From this grade on, a column has the example's value and nothing else."""

_ROUNDING = Decimal("0.01")  # areas are converted between units


def grade(sample: Sample, field: Field, column: Column, at: int, shown: Sequence[Any]) -> float:
    """1 for the very same, 0 for unrelated, and between for a value with a little more or less around it."""
    format = sample.format_of(field, column)
    texts = [cell.text for cell in column.cells.get(at, ())]
    got = [(value, text) for text in texts if (value := sample.read(field, text, format, at)) is not None]
    if not got or not shown:
        return 0
    is_text = field.type in ("text", "address")
    wanted = [
        (
            sample.read(field, str(example), sample.plain_format, at)
            if is_text or isinstance(example, str)
            else example,
            str(example),
        )
        for example in shown
    ]
    if not field.many or len(got) == len(wanted) == 1:
        return max(_grade_value(field, *got[0], *example) for example in wanted)
    mine, theirs = {comparable(value) for value, _ in got}, {comparable(value) for value, _ in wanted}
    common = len(mine & theirs)
    overlap = 2 * common / (len(mine) + len(theirs))
    if common == len(theirs) and len(theirs) <= 2 and comparable(got[0][0]) in theirs:  # only the first few were given
        return max(overlap, 0.6)
    return overlap**2 if overlap >= 0.9 else overlap**4 / 2


def _grade_value(field: Field, value: Any, text: str, wanted: Any, shown: str) -> float:
    if plain(text) == plain(shown):
        return 1
    if isinstance(value, Months) or wanted is None:
        return float(value == wanted)
    value, wanted = comparable(value), comparable(wanted)
    if value == wanted or (field.type == "area" and abs(value - wanted) <= _ROUNDING * wanted):
        # The first number of a long text is right by luck.
        return 0.95 if len(text) <= len(shown) + 35 else 0.7 if len(text) <= 80 else 0.4
    if field.type in ("text", "address") and value and wanted:
        if value in wanted and 2 * len(value) >= len(wanted):
            return 0.35
        if wanted in value and len(value) - len(wanted) <= min(25, len(wanted)):
            return 0.4
    if field.type == "date" and (value.startswith(wanted) or wanted.startswith(value)):
        return 0.9 if min(len(value), len(wanted)) >= len("2024-03-07") else 0.4
    return 0
