"""How plainly a column's values are of another kind than the field's: a card's one spare text need not be its value."""

from statistics import fmean

import numpy as np

from gleanery.learn.columns import Column
from gleanery.learn.features.matrix import FEATURES, Measured
from gleanery.learn.features.of_meaning import expected_sorts
from gleanery.learn.features.sample import Sample
from gleanery.learn.features.usual_places import concepts_of
from gleanery.learn.meaning.sorts import is_told_by_form, sorts
from gleanery.learn.meaning.types import likely_type
from gleanery.schema import Field

_IN_WORDS = frozenset({"category", "tag"})
_MOST = 0.6
_SHORT = 20  # characters


def misfits_of(sample: Sample, field: Field, measured: Measured) -> np.ndarray:
    """Return a row for each column: whether it has prices or dates for what is neither, and numbers for words.

    Both are 0 where a label or a class names the column for the field.
    """
    has = dict(zip(FEATURES, measured.rows.T, strict=True))
    expected = {sort for sort, share in zip(sorts(), expected_sorts(sample, field), strict=True) if share > _MOST}
    forms = set(filter(is_told_by_form, expected))
    wants_words = bool(expected - forms or _IN_WORDS & concepts_of(field, sample.record_name))
    is_plain = likely_type(field) in ("integer", "number") or wants_words or forms == {"code"}
    misfits = (
        (has["other_type"] > _MOST) * (is_plain and forms <= {"code", "address", "rating"}),
        np.array([*map(_has_numbers, measured.columns)]) * (wants_words and not forms),
    )
    return np.asarray((np.array(misfits) * (has["naming"] < _MOST)).T)


def _has_numbers(column: Column) -> bool:
    return fmean(len(text) < _SHORT and any(map(str.isdigit, text)) for text in column.texts) > _MOST
