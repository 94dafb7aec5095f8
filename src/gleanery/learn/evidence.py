"""What speaks for or against each column of a sample as the place of one field."""

import math
import re
from functools import cached_property

import numpy as np

from gleanery.learn.columns import Cell, Column, Source
from gleanery.learn.matching import plain
from gleanery.learn.sample import Sample, find_value
from gleanery.learn.traits import LIKENESSES, probes_of
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.schema import Field

_ADDRESS = re.compile(r"(?:https?:)?/\S*|www\.\S+|[\w.%-]+(?:/\S*|\.[a-z]{2,5}(?:\?\S*)?)")
_PICTURE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b|image|photo|img", re.IGNORECASE)
_LONGEST_TYPED = 300
_LONGEST_WITH_CHOICE = 150


class Evidence:
    """`evidence["name"]` is an array with a number for each column. `showing` marks those that agree with an example."""

    def __init__(self, sample: Sample, field: Field, showing: np.ndarray | None = None) -> None:
        self.sample, self.field = sample, field
        self._arrays = dict(sample.traits.plain)
        at = list(sample.fields).index(field)
        # Only a field of a type that could take the same text is a rival for it.
        rivals = [index for index, other in enumerate(sample.fields) if index != at and _compete(field, other)]
        for name in LIKENESSES:
            likeness = sample.traits.likeness[name]
            own = self._arrays[name] = likeness[:, 0, at]
            self._arrays[f"{name}_unlike"] = np.where(likeness[:, 1, at] >= own, likeness[:, 1, at], 0)
            self._arrays[f"{name}_rival"] = np.maximum(likeness[:, 0, rivals].max(axis=1, initial=0) - own, 0)
        self._arrays["fit"] = np.array([self._fit(column) for column in sample.columns], dtype=np.float32)
        if showing is not None:
            self._arrays["fit"] = np.maximum(self._arrays["fit"], 0.5 * showing)
        self._arrays["example"] = np.array(
            [self._example_likeness(column) for column in sample.columns], dtype=np.float32
        )

    def __getitem__(self, name: str) -> np.ndarray:
        return self._arrays[name]

    @cached_property
    def names_the_record(self) -> float:
        """How likely the field is to be what a page has for its headline."""
        field, sample = self.field, self.sample
        if field.type != "text" or field.many or field.choices:
            return 0
        name = [word for word in words_of(field.name) if word not in words_of(sample.record_name)]
        if not name or "title" in meanings_of(" ".join(name)):
            return 1
        others = (meanings_of(other.name) for other in sample.fields)
        return 0.7 if field is sample.fields[0] and not any("title" in meanings for meanings in others) else 0

    def _fit(self, column: Column) -> float:
        """0 if the column cannot hold the field; 1 if its text proves the type; between if it merely may."""
        if column.is_list and not self.field.many:
            return 0
        if self.field.type == "text" and not self.field.pattern and not self.field.choices:
            return 0 if column.first.names in ("href", "src") else 0.5
        fits = self.sample.fits.setdefault(self._kind, {})
        if column not in fits:
            fits[column] = max(self.cell_fit(cell, at) for at, cell in probes_of(column, 2))
        return fits[column]

    @cached_property
    def _kind(self) -> object:
        """Fields of one kind fit the same columns."""
        field = self.field
        return field.name if field.pattern or field.choices else (field.type, bool(field.months_of))

    def cell_fit(self, cell: Cell, at: int) -> float:
        field, text, format = self.field, cell.text, self.sample.plain_format
        if len(text) > (_LONGEST_WITH_CHOICE if field.choices else _LONGEST_TYPED) and field.type not in (
            "url",
            "image",
        ):
            return 0
        if field.pattern or field.choices:
            return float(self.sample.read(field, text, format, at) is not None)
        if field.type in ("url", "image"):
            if cell.names != "href" and "src" not in cell.names and not _ADDRESS.fullmatch(text):
                return 0
            is_picture = "src" in cell.names or _PICTURE.search(text) is not None
            return float(is_picture) if field.type == "image" else 0.5 if is_picture else 1
        if reading := find_value(field.type, text, format):
            return 1 if reading.marked else 0.5
        if field.type in ("text", "address"):
            return 0.5
        if (
            len(text) < 40 and cell.label.text and field.type in ("money", "area")
        ):  # "none", months, or a unit in the label
            return 0.5 * (self.sample.read(field, text, format, at) is not None or text[0].isdigit())
        return 0

    def _example_likeness(self, column: Column) -> float:
        """1 if some value is one of the schema's examples, and less if it only holds one."""
        if not self._examples or column.first.source == Source.URL:
            return 0
        texts = {plain(cell.text) for cells in column.cells.values() for cell in cells[:8] if len(cell.text) < 100}
        if not texts.isdisjoint(self._examples):
            return 1
        return 0.5 * any(example in text for example in self._examples if len(example) > 3 for text in texts)

    @cached_property
    def _examples(self) -> set[str]:
        return {plain(example) for example in self.field.examples if not example.replace(".", "").isdigit()}


def shape_of(text: str) -> tuple[float, ...]:
    """Texts of one kind lie close together."""
    start = text[:200]
    words = start.split()
    return (
        math.log2(len(text)) / 3,
        math.log2(len(words)) / 3,
        math.sqrt(sum(map(str.isdigit, start)) / len(start)) * 1.5,
        text[0].isnumeric() * 0.4,
        sum(word[0].isupper() for word in words) / len(words) * 0.5,
        sum(map(str.isupper, start)) / len(start) * 0.7,
        (text[-1] in ".。!") * 0.3,
    )


def _compete(field: Field, other: Field) -> bool:
    return (
        field.type == other.type
        or {field.type, other.type} <= {"integer", "number"}
        or other.type == "text"
        or field.type == "text"
    )
