"""Brings examples into a sample: the columns that hold them, cut to fit where they are only part of a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import compress
from typing import Any

import numpy as np

from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.sample import Sample
from gleanery.learn.normalise import comparable, plain
from gleanery.page.text import squeeze
from gleanery.recipe.cutting import matched
from gleanery.recipe.reading import Months
from gleanery.schema import Field

Shown = Mapping[int, Sequence[Any]]
"""One field's example values, for each outline that has some."""

_MAX_CUT = 12
_MAX_AROUND = 150
AGREES = 0.8
"""From this grade on, a column has the example's value and nothing else."""

_QUANTITY = re.compile(r"\d[\d.,]*( ?[^\d\s]{1,4})")
_ROUNDING = Decimal("0.01")  # areas are converted between units


def columns_showing(sample: Sample, field: Field, shown: Shown) -> np.ndarray:
    """Which of the sample's columns agree with an example.

    If none does that most pages have, some are added that cut the example out.
    """
    marked = _agreeing(sample, field, shown)
    if not any(2 * len(column.cells) >= len(sample.outlines) for column in compress(sample.columns, marked)):
        sample.add(list(_cut_to_fit(sample, shown)))
        marked = _agreeing(sample, field, shown)
    for column in compress(sample.columns, marked):
        if column.shown_for is not None:
            column.shown_for.add(field.name)
    return marked


def _agreeing(sample: Sample, field: Field, shown: Shown) -> np.ndarray:
    def agrees(column: Column, at: int, given: Sequence[Any]) -> bool:
        if at not in column.cells or (column.is_list and not field.many):
            return False
        if field.type not in ("text", "address") and len(column.cells[at][0].text) > 2 * _MAX_AROUND:
            return False
        return grade(sample, field, column, at, given) >= (0.6 if field.many else AGREES)

    return np.array([any(agrees(column, *pair) for pair in shown.items()) for column in sample.columns], dtype=bool)


def _cut_to_fit(sample: Sample, shown: Shown) -> Iterator[Column]:
    at, example = next((at, squeeze(str(given[0]))) for at, given in shown.items() if given)
    holding = [
        column
        for column in sample.columns
        if at in column.cells
        and not column.is_list
        and not column.locators[0].pattern
        and example in (text := column.cells[at][0].text)
        and len(text) < len(example) + _MAX_AROUND
    ]
    holding.sort(key=lambda column: (column.first.source > CellSource.PART, len(column.cells[at][0].text)))
    for column in holding[:_MAX_CUT]:
        before, _, after = column.cells[at][0].text.partition(example)
        for pattern in patterns_around(before, example, after):
            cells = {
                page: [replace(cell, text=part, whole=cell.text)]
                for page, (cell,) in column.cells.items()
                if (part := matched(pattern, cell.text))
            }
            if at in cells and plain(cells[at][0].text) == plain(example):
                yield Column(cells, [locator._replace(pattern=pattern) for locator in column.locators], shown_for=set())
                break


def patterns_around(before: str, example: str, after: str) -> Iterator[str]:
    """From those that lean on punctuation, which other pages share, to those that lean on words or their number."""
    mark_before, mark_after = re.search(r"[^\w\s]\s*$", before), re.match(r"\s*[^\w\s]", after)
    starts = [re.escape(mark_before[0].strip()) + r"\s*"] if mark_before else []
    starts += [re.escape(word) + r"\s*" for word in before.split()[-1:]] or ["^"]
    ends = [rf"\s*(?:{re.escape(mark_after[0].strip())}|$)"] if mark_after else [] if after.strip() else ["$"]
    bodies = ["(.+)"] if after.startswith("\n") else [f"(.+?){end}" for end in ends]
    if example[0].isdigit() and example[-1].isdigit():
        yield r"(\d[\d.,]*\d|\d)"
        bodies.append(r"(\d[\d.,]*\d|\d)")
    elif quantity := _QUANTITY.fullmatch(example):
        yield rf"(\d[\d.,]*{re.escape(quantity[1])})"
    bodies += [rf"(\S+(?: \S+){{{example.count(' ')}}})" if " " in example else r"(\S+)"]
    bodies += [rf"(.+?)\s*{re.escape(after.strip()[:1])}"]
    yield from (start + body for body in bodies for start in starts)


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
