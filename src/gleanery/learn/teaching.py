"""Brings examples into a sample: the columns that hold them, cut to fit where they are only part of a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gleanery.learn.columns import Column, Source
from gleanery.learn.grading import AGREES, grade
from gleanery.learn.matching import plain
from gleanery.learn.sample import Sample
from gleanery.page.text import squeeze
from gleanery.recipe.cutting import matched
from gleanery.schema import Field

Shown = Mapping[int, Sequence[Any]]
"""One field's example values, for each outline that has some."""

_MOST_CUT = 12
_MOST_AROUND = 150


def columns_showing(sample: Sample, field: Field, shown: Shown) -> np.ndarray:
    """Which of the sample's columns agree with an example. If none does, some are added that cut the example out."""
    marked = _agreeing(sample, field, shown)
    if not marked.any():
        sample.add(list(_cut_to_fit(sample, shown)))
        marked = _agreeing(sample, field, shown)
    return marked


def _agreeing(sample: Sample, field: Field, shown: Shown) -> np.ndarray:
    def agrees(column: Column, at: int, given: Sequence[Any]) -> bool:
        if at not in column.cells or (column.is_list and not field.many):
            return False
        if field.type not in ("text", "address") and len(column.cells[at][0].text) > 2 * _MOST_AROUND:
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
        and example in (text := column.cells[at][0].text)
        and len(text) < len(example) + _MOST_AROUND
    ]
    holding.sort(key=lambda column: (column.first.source > Source.PART, len(column.cells[at][0].text)))
    for column in holding[:_MOST_CUT]:
        before, _, after = column.cells[at][0].text.partition(example)
        for pattern in patterns_around(before, example, after):
            cells = {
                page: [replace(cell, text=part, whole=cell.text)]
                for page, (cell,) in column.cells.items()
                if (part := matched(pattern, cell.text))
            }
            if at in cells and plain(cells[at][0].text) == plain(example):
                yield Column(cells, [locator._replace(pattern=pattern) for locator in column.locators])
                break


def patterns_around(before: str, example: str, after: str) -> Iterator[str]:
    """From those that lean on punctuation, which other pages share, to those that lean on words or their number."""
    mark_before, mark_after = re.search(r"[^\w\s]\s*$", before), re.match(r"\s*[^\w\s]", after)
    starts = [re.escape(mark_before[0].strip()) + r"\s*"] if mark_before else []
    starts += [re.escape(word) + r"\s*" for word in before.split()[-1:]] or ["^"]
    ends = [rf"\s*(?:{re.escape(mark_after[0].strip())}|$)"] if mark_after else [] if after.strip() else ["$"]
    bodies = [f"(.+?){end}" for end in ends]
    if example[0].isdigit() and example[-1].isdigit():
        yield r"(\d[\d.,]*\d|\d)"
        bodies.append(r"(\d[\d.,]*\d|\d)")
    bodies += [rf"(\S+(?: \S+){{{example.count(' ')}}})" if " " in example else r"(\S+)"]
    bodies += [rf"(.+?)\s*{re.escape(after.strip()[:1])}"]
    yield from (start + body for body in bodies for start in starts)
