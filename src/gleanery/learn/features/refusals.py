"""Columns whose own texts show that they are not a field's, whatever else speaks for them."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from gleanery.learn.columns import CellSource, Column, is_long_text
from gleanery.learn.features.of_column import probes_of
from gleanery.learn.features.of_meaning import expected_sorts
from gleanery.learn.features.sample import LONGEST_TYPED, Sample
from gleanery.learn.vocabulary import meanings_of
from gleanery.recipe.reading import role_of
from gleanery.schema import Field
from gleanery.values import Format
from gleanery.values.folding import fold
from gleanery.values.prices import names_a_price, prices_in

_LONGEST_VALUE = 100
_FIRST_COUNT = re.compile(r"[^\d★⭐]*?(?:(?P<closed>\(\d+\))|\d+ (?P<word>[^\W\d]+))")


def refusals_for(field: Field, sample: Sample, *, is_name: bool) -> Iterator[tuple[Callable[[Column], bool], bool]]:
    """Yield each test for such a column, and whether the field's own label or class outweighs it."""
    if field.type == "money" and names_a_price(field.name) and not role_of(field):
        yield partial(_is_a_charge, format=sample.plain_format), False
    if "rating" in meanings_of(field.name):
        yield _counts_votes, False
    if field.type == "text" and not (field.many or is_name or is_long_text(field)):
        yield _runs_tags_together, True
    if expected_sorts(sample, field).max() == 1 and not is_long_text(field):
        yield _is_prose, True


def _is_a_charge(column: Column, format: Format) -> bool:
    """The words before its amount say that it is paid beside the price."""
    texts = (f"{cell.label.text * (cell.label.strength >= 0.7)} {cell.text}" for _, cell in probes_of(column, 2))
    found = (prices_in(fold(text[:LONGEST_TYPED]), format) for text in texts)
    return all(prices and prices[0].role == "charge" for prices in found)


def _runs_tags_together(column: Column) -> bool:
    """Its text is that of like elements, which only the style sheet sets apart: "Full-timeRemote"."""
    cell = column.first
    kids = cell.box.kids if cell.box and cell.source == CellSource.NODE else []
    are_words = len(kids) > 1 and all(len(kid.text) > 2 and kid.text[0].isupper() for kid in kids)
    return are_words and len({kid.tag for kid in kids}) == 1 and cell.text == "".join(kid.text for kid in kids)


def _counts_votes(column: Column) -> bool:
    """The first number of each text is a whole one in brackets, or before a word such as "reviews"."""
    found = (_FIRST_COUNT.match(cell.box.text if cell.box else "") for cell, *_ in column.cells.values())
    return column.first.source <= CellSource.PART and all(
        count and (count["closed"] or not {"review", "votes"}.isdisjoint(meanings_of(count["word"]))) for count in found
    )


def _is_prose(column: Column) -> bool:
    return not column.is_list and all(len(text) > _LONGEST_VALUE and text[-1] in ".。!" for text in column.texts)
