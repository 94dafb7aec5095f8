"""Features for a column that has too little or too much of the value: half a range, a first line, a whole block."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gleanery.learn.columns import Cell, Column
from gleanery.learn.columns.cuts.spans import added_ending
from gleanery.learn.columns.labels import before_colon
from gleanery.learn.features.of_role import Table
from gleanery.learn.features.sample import Sample
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import EXACT, meanings_of, words_of
from gleanery.schema import Field

OF_EDGES = (
    "wrong_end_of_range", "half_of_range", "part_of_labelled", "list_has_headline", "list_has_labels",
    "label_is_qualified", "name_has_ending", "name_without_ending", "keeps_heading", "part_of_list",
)  # fmt: skip

_RANGE_START = re.compile(r"\d[^\d,/|]{0,6}(?:[-–—~〜～]| to| bis| đến) ?$")
_RANGE_END = re.compile(r" ?(?:[-–—~〜～]|to|bis|đến) ?\W?\d")
_LONGEST_END, _LONGEST_LABEL, _LONGEST_FACT = 25, 25, 200
_ITEMS_SEEN = 12
_LABELLED = 0.3


def of_edges(sample: Sample, field: Field, columns: Sequence[Column], has: Table) -> Table:
    """The features in OF_EDGES. `has` holds the others."""
    words, none = words_of(field.name), np.zeros(len(columns))
    starts, ends, are_numbers = np.array([_place_in_range(column.first) for column in columns]).T
    wants_end = any("end" in meanings_of(word) for word in words)
    wants_range = field.type == "text" and set(language_words("words")["range_ends"]).isdisjoint(words)
    is_one_text = field.type in ("text", "address") and not field.many
    traits = (
        are_numbers & (starts if wants_end else ends),
        wants_range & (starts | ends) & np.array([len(column.first.text) < _LONGEST_END for column in columns]),
        _start_of_labelled(columns, has) if is_one_text else none,
        np.array([_has_headline(sample, column) for column in columns]) if field.many else none,
        np.array([_has_labels(sample, column) for column in columns]) if field.many else none,
        _qualified(columns, has),
        *(_by_ending(columns, wants_name="name" in words) if has["names_the_record"][0] else (none, none)),
        np.array([bool(it.trimmed and it.first.text.endswith(f"\n{it.trimmed.first.text}")) for it in columns]),
        _part_of_list(columns, has) if field.many else none,
    )
    return dict(zip(OF_EDGES, traits, strict=True))


def _place_in_range(cell: Cell) -> tuple[bool, bool, bool]:
    """Whether it starts a range such as "9:00 - 11:00", whether it ends one, and whether it begins with a digit."""
    before, found, after = cell.whole.partition(cell.text)
    if not found or not any(map(str.isdigit, cell.text)):
        return False, False, False
    return _RANGE_END.match(after) is not None, _RANGE_START.search(before[-12:]) is not None, cell.text[0].isdigit()


def _start_of_labelled(columns: Sequence[Column], has: Table) -> np.ndarray:
    """For each column, the share of its pages on which another has more of what stands under the same label.

    A list under the label is several values, so its first item is no part of one.
    """
    rows = np.flatnonzero((has["plainly_labelled"] > _LABELLED) & (has["in_list_item"] * has["siblings"] == 0)).tolist()
    texts = [
        {(at, cells[0].label.text.strip(" :：")): cells[0].text for at, cells in columns[row].cells.items()}
        for row in rows
    ]
    under: dict[tuple[int, str], set[str]] = defaultdict(set)
    for key, text in (pair for of_column in texts for pair in of_column.items()):
        under[key] |= {text} if len(text) <= _LONGEST_FACT else set()
    shares = np.zeros(len(columns))
    shares[rows] = [
        fmean(any(whole != text and whole.startswith(text) for whole in under[key]) for key, text in of_column.items())
        for of_column in texts
    ]
    return shares


def _part_of_list(columns: Sequence[Column], has: Table) -> np.ndarray:
    """Mark the lists that have only one group of the like items under the field's label."""
    is_whole = (has["list_label"] >= _LABELLED) & (has["odd_items"] + has["heading_items"] + has["item_labels"] == 0)
    boxes = [{cell.box for cells in column.cells.values() for cell in cells} for column in columns]
    wholes = [boxes[row] for row in np.flatnonzero(is_whole)]
    return np.array(
        [it.is_list and any(own < whole for whole in wholes) for it, own in zip(columns, boxes, strict=True)]
    )


def _qualified(columns: Sequence[Column], has: Table) -> np.ndarray:
    """Mark each "Total price" beside a "Price". They may be equal on the sample, and differ on the next page."""
    labels = [set(words_of(column.first.label.text)) for column in columns]
    exact = [labels[row] for row in np.flatnonzero((has["label"] >= EXACT) & (has["yield"] > 0.5))]
    return np.where(has["label_is_term"], False, [any(plain < words for plain in exact) for words in labels])


def _by_ending(columns: Sequence[Column], *, wants_name: bool) -> tuple[np.ndarray, np.ndarray]:
    """Mark the columns with the words that a site adds to each name, and those without. A title keeps them."""
    endings = [added_ending(column) for column in columns]
    names = {
        tuple(text.removesuffix(end) for text in it.texts) for it, end in zip(columns, endings, strict=True) if end
    }
    is_bare = np.array([bool(column.locators[0].pattern) and tuple(column.texts) in names for column in columns])
    return np.array(list(map(bool, endings))) * wants_name, is_bare * (1 if wants_name else -1)


def _has_headline(sample: Sample, column: Column) -> bool:
    at, cells = next(iter(column.cells.items()))
    around = sample.surroundings[at]
    return not around.outline.is_record and any(cell.box in around.above_headline for cell in cells)


def _has_labels(sample: Sample, column: Column) -> bool:
    """One of its items is a field's label, so it is the lines of a block and no list of values."""
    cells = next(iter(column.cells.values()))[:_ITEMS_SEEN]
    labels = (before_colon(cell.text) for cell in cells)
    return any(len(label) < _LONGEST_LABEL and sample.vocabulary.strongest(label) >= 0.8 for label in labels)
