"""A sample, aligned into columns and measured, ready for the fields to be sought in it."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from gleanery import values
from gleanery.heap import learning_cache
from gleanery.learn.align.outline import Box, Outline, align
from gleanery.learn.columns import CellSource, Column, Nodes, find_columns
from gleanery.learn.columns.link_targets import target_likeness
from gleanery.learn.columns.shifting import without_shifting
from gleanery.learn.columns.units import shared_unit
from gleanery.learn.features.context import Common, Region, Surroundings, site_names_in
from gleanery.learn.features.of_column import ColumnFeatures, traits_of
from gleanery.learn.vocabulary import Vocabulary
from gleanery.page import Page
from gleanery.page.markup.styles import STRUCK_TAGS
from gleanery.recipe import Rule
from gleanery.recipe.reading import read
from gleanery.schema import Field

Found = dict[int, list[Any]]
"""A column's values on each page that has any."""

UNTYPED = ("text", "url", "image")
LONGEST_TYPED = 300

_FEW_PAGES, _MOST = 4, 0.6
_WRITTEN_FOR_MACHINES = (CellSource.ATTRIBUTE, CellSource.META, CellSource.JSON_LD, CellSource.SCRIPT)


def language_of(pages: Sequence[Page]) -> str:
    return Counter(page.language for page in pages[:8]).most_common(1)[0][0]


@learning_cache(200_000)
def find_value(type: Any, text: str, format: values.Format) -> values.Reading | None:
    return values.find(type, text, format) if len(text) <= LONGEST_TYPED else None


def _common_texts(outlines: Sequence[Outline]) -> Common:
    """By element, as a page's headline may stand on all the others too, among the latest or the related records."""
    texts = [frozenset((b.step, b.text) for b in each.boxes if len(b.text) < LONGEST_TYPED) for each in outlines]
    different = set(texts)
    least = max(2, min(len(different), _FEW_PAGES), _MOST * len(different))
    return {text for text, count in Counter(chain.from_iterable(different)).items() if count >= least}


def _pages_showing(column: Column) -> Iterable[int]:
    """A template may hold both "In stock" and "Sold out", and hide one. What is always hidden may still be a value."""
    if column.is_list or column.first.source != CellSource.NODE:
        return column.cells
    hidden = {at for at, (cell, *_) in column.cells.items() if cell.box and _is_hidden(cell.box.wrapper, cell.box)}
    return [at for at in column.cells if at not in hidden] or column.cells


def _is_hidden(*boxes: Box) -> bool:
    return any(box.is_left_out and box.tag not in STRUCK_TAGS for box in boxes)


class Sample:
    """`shown` holds the texts of any examples. `extend` is given the columns, and returns them with further ones."""

    def __init__(
        self,
        outlines: Sequence[Outline],
        fields: Sequence[Field],
        language: str,
        *,
        record_name: str = "",
        shown: Collection[str] = (),
        extend: Callable[[list[Column], Sequence[Nodes], Vocabulary], list[Column]] | None = None,
    ) -> None:
        self.outlines, self.fields, self.language, self.record_name = outlines, fields, language, record_name
        self.vocabulary = Vocabulary.of(fields, record_name, language)
        self.plain_format = values.Format(language)
        align(outlines)
        nodes = [Nodes(outline, self.vocabulary) for outline in outlines if fields]
        common, site_names = _common_texts(outlines), site_names_in(outlines)
        self.surroundings = [Surroundings(on_page, self.vocabulary, common, site_names) for on_page in nodes]
        self._readings: dict[tuple[str, str, values.Format], Any] = {}
        self.fits: dict[object, dict[Column, float]] = {}
        self.sorts: dict[Column, np.ndarray] = {}
        self.best_rules: dict[tuple[Column, bool], tuple[Rule, int]] = {}
        self._formats: dict[tuple[str, Column], values.Format] = {}
        self.columns = find_columns(nodes, fields, self.vocabulary, shown)
        if extend:
            self.columns = extend(self.columns, nodes, self.vocabulary)
        self.columns = without_shifting(self.columns, nodes, self.vocabulary)
        self.traits = traits_of(self.columns, self.surroundings, self.vocabulary)

    def without(self, sources: Collection[CellSource]) -> Sample:
        kept = [index for index, column in enumerate(self.columns) if column.first.source not in sources]
        less = copy.copy(self)
        less.columns = [self.columns[index] for index in kept]
        less.traits = ColumnFeatures(*({name: array[kept] for name, array in arrays.items()} for arrays in self.traits))
        return less

    def add(self, columns: Sequence[Column]) -> None:
        if columns:
            self.columns += columns
            self.traits = traits_of(self.columns, self.surroundings, self.vocabulary)

    def place_of(self, field: Field) -> int:
        return [other.name for other in self.fields].index(field.name)

    def strays(self, column: Column) -> bool:
        """Its first match is the page's own on some pages, and in a similar listing where the page has none."""
        boxes = [(at, box) for at, cells in column.cells.items() if (box := cells[0].box)]
        if column.is_list or len({box.shape for _, box in boxes}) < 2:
            return False
        places = [self.surroundings[at].place(box) for at, box in boxes]
        return len({bool(place.cards or place.marks & Region.ASIDE) for place in places}) == 2

    def is_sometimes_struck(self, column: Column) -> bool:
        """It is a former price where a page has one, and the price to pay on the others."""
        places = (self.surroundings[at].place(box) for at, cells in column.cells.items() if (box := cells[0].box))
        return len({bool(place.marks & Region.STRUCK) for place in places}) == 2

    def mixed_targets(self, field: Field, column: Column) -> float:
        """Return how like the field the place is to which some of its links lead, if others lead elsewhere."""
        place = self.place_of(field)
        likenesses = [
            target_likeness(cell.box, self.outlines[at].page.url or "", self.vocabulary)[0, place]
            for at, cells in column.cells.items()
            for cell in (cells[0], cells[-1])
            if cell.box and cell.box.is_link
        ]
        return float(max(likenesses)) if 0 in likenesses else 0

    def is_around_headline(self, column: Column) -> bool:
        at, (cell, *_) = next(iter(column.cells.items()))
        return cell.source == CellSource.NODE and cell.box in self.surroundings[at].above_headline

    def format_of(self, field: Field, column: Column) -> values.Format:
        """Separators, day-month order and units, decided from the whole column."""
        if field.type in UNTYPED:
            return self.plain_format
        if (field.type, column) not in self._formats:
            texts = [cell.text for cells in column.cells.values() for cell in cells[:4]]
            context = shared_unit(column) or column.first.label.text or column.first.names
            format = values.infer_format(field.type, texts, self.language, context)
            if column.first.source in _WRITTEN_FOR_MACHINES and all(
                text.replace(".", "", 1).isdigit() for text in texts
            ):
                format = format._replace(decimal=".")
            self._formats[field.type, column] = format
        return self._formats[field.type, column]

    def values_of(self, field: Field, column: Column) -> Found:
        """What a rule for this column would give, for each page on which it would give anything."""
        format, found = self.format_of(field, column), {}
        for at in _pages_showing(column):
            cells = column.cells[at]
            if on_page := [value for cell in cells if (value := self.read(field, cell.text, format, at)) is not None]:
                found[at] = on_page
        return found

    def read(self, field: Field, text: str, format: values.Format, at: int) -> Any:
        key = (field.name, text, format)
        if key not in self._readings or field.type in ("url", "image"):  # those depend on the page's address
            self._readings[key] = read(field, text, format, self.outlines[at].page)
        return self._readings[key]
