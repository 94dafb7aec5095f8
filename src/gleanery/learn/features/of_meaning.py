"""What the words of a column mean for a field: of its label, its names and its values."""

from collections.abc import Sequence
from itertools import compress
from statistics import mode

import numpy as np

from gleanery.learn.columns import Column
from gleanery.learn.columns.labels import LONGEST_LABEL
from gleanery.learn.features.of_column import probes_of
from gleanery.learn.features.sample import Sample
from gleanery.learn.meaning.glossary import is_term, is_usual_label
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.meaning.sorts import sorts, sorts_expected, sorts_of
from gleanery.learn.meaning.vectors import nearness
from gleanery.learn.vocabulary import own_words, words_of
from gleanery.schema import Field

OF_MEANING = (
    "label_meaning", "label_meaning_behind", "label_meaning_rival", "label_is_term", "label_is_foreign", "name_meaning",
    "value_meaning", "value_is_term", "has_sort", "sort_clash", "sort_behind", "any_sort", "plainness",
    "is_in_glossary", "others_labelled", "others_named",
)  # fmt: skip

_PROBES = 3


def expected_sorts(sample: Sample, field: Field) -> np.ndarray:
    expected = sorts_expected(tuple(own_words(field, sample.record_name)))
    if field.type == "number":
        return np.where(np.array(sorts()) == "rating", expected, 0)
    return expected * (field.type == "text" and not field.choices and not field.pattern)


def sort_fits(sample: Sample, field: Field, where: np.ndarray) -> np.ndarray:
    """For the columns that `where` marks, how likely their values are to be the sort that the field expects."""
    expected, fits = expected_sorts(sample, field), np.zeros(len(where), dtype=np.float32)
    if expected.any() and where.any():
        fits[where] = np.minimum(_sorts(sample, [*compress(sample.columns, where.tolist())]) @ expected, 1)
    return fits


def _sorts(sample: Sample, columns: Sequence[Column]) -> np.ndarray:
    for column in columns:
        if column not in sample.sorts:
            texts = _some_texts(column)
            sample.sorts[column] = sum(map(sorts_of, texts[1:]), sorts_of(texts[0])) / len(texts)
    return np.array([sample.sorts[column] for column in columns])


def _some_texts(column: Column) -> list[str]:
    return list({cell.text: None for at, _ in probes_of(column, _PROBES) for cell in column.cells[at][:2]})


def of_meaning(
    sample: Sample, field: Field, columns: Sequence[Column], table: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """The features in OF_MEANING. `table` has the columns' plainer features."""
    vocabulary, at = sample.vocabulary, sample.place_of(field)
    labels = [mode(cells[0].label.text for cells in column.cells.values()) for column in columns]
    of_labels = np.array([vocabulary.nearness(label) for label in labels])
    own = of_labels[:, at] * (table["label_strength"] > 0)
    is_known = np.array([is_term(words_of(label)) for label in labels])
    texts = [[text[:LONGEST_LABEL] for text in _some_texts(column)] for column in columns]
    expected, found = expected_sorts(sample, field), _sorts(sample, columns)
    name = own_words(field, sample.record_name)
    usual = language_words("types").get(field.type, [])[:1] + ["published"] * (field.type == "date")
    labelled, named = _support(sample, at)
    of_field = {
        "has_sort": expected.max(),
        "plainness": max((nearness(" ".join(name), word) for word in usual), default=0),
        "is_in_glossary": is_term(tuple(name)),
        "others_labelled": labelled,
        "others_named": named,
    }
    return {feature: np.full(len(columns), float(value)) for feature, value in of_field.items()} | {
        "label_meaning": own,
        "label_meaning_behind": (own * (table["label_strength"] >= 0.7)).max() - own,
        "label_meaning_rival": np.maximum(of_labels.max(axis=1) - of_labels[:, at], 0),
        "label_is_term": is_known,
        "label_is_foreign": is_known * table["label_strength"] * (table["label"] == 0) * (own < 0.4),
        "name_meaning": np.array([max(vocabulary.nearness(n)[at] for n in _names(column)) for column in columns]),
        "value_meaning": np.array([sum(vocabulary.nearness(t)[at] for t in some) / len(some) for some in texts]),
        "value_is_term": np.array([all(is_usual_label(words_of(text)) for text in some) for some in texts]),
        "sort_clash": expected.max() * (found[:, 1:] * (1 - expected[1:])).max(axis=1),
        "sort_behind": table["sort_fit"].max() - table["sort_fit"],
        "any_sort": found[:, 1:].max(axis=1),
    }


def _names(column: Column) -> list[str]:
    cell = column.first
    boxes = (cell.box, cell.box.wrapper, cell.box.wrapper.parent) if cell.box else ()
    return " ".join([cell.names, *(box.names for box in boxes if box)]).split()[:8] or [""]


def _support(sample: Sample, at: int) -> tuple[float, float]:
    """The shares of the other fields that some column is plainly labelled for, and named for: few on a wrong page."""
    likeness, is_clear = sample.traits.likeness, sample.traits.plain["label_strength"] >= 0.7
    labelled, named = (
        np.delete(found[:, 0].max(axis=0, initial=0) >= 0.8, at)
        for found in (likeness["label"][is_clear], likeness["own_name"])
    )
    return (labelled.sum() + 0.5) / (len(labelled) + 1), ((named | labelled).sum() + 0.5) / (len(named) + 1)
