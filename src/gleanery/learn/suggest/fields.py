"""Proposes fields from the columns of a sample, whose outlines are pages or the blocks of a list."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from gleanery.learn.align.outline import RUN, Box, Outline, names_of
from gleanery.learn.columns import CellSource, Column
from gleanery.learn.features.sample import Sample
from gleanery.learn.suggest.types import type_of
from gleanery.learn.vocabulary import meanings_of, words_of
from gleanery.page.text import INLINE_TAGS
from gleanery.recipe.cutting import split
from gleanery.schema import Field, FieldType
from gleanery.values import Format

TITLE = Field(name="title")
IMAGE = Field(name="image", type="image")

_MAX_FIELDS = 30
_LONGEST_NAME = 40  # bytes, so that it fits a column of any database
_MIN_COVERAGE = 0.4
_SHORTEST_DESCRIPTION = 80
_LONGEST_AMOUNT = 16
_NAME_OF_TYPE: dict[FieldType, str] = {"money": "price"}
_TYPES_THAT_NAME: tuple[FieldType, ...] = ("money", "date", "area", "duration", "email", "phone", "address")
# Pages often show these with no label.
_UNLABELLED = [
    Field(name="price", type="money"), Field(name="description"), Field(name="author"), Field(name="location"),
    Field(name="company"),
]  # fmt: skip
_NO_VALUES = ("in_hidden", "in_control", "in_struck")
_OUTSIDE_THE_RECORD = ("in_furniture_tag", "in_furniture", "in_aside", "cards")


class Proposals:
    """Fields by name. No two have the same text, or one a part of the other's."""

    def __init__(self, format: Format) -> None:
        self.fields: dict[str, Field] = {}
        self._format = format
        self._texts: set[str] = set()
        self._boxes: set[Box] = set()

    def add(self, label: str, texts: Sequence[str], *, many: bool = False) -> None:
        """Add the field that the page calls `label`, unless it is there already."""
        name = "_".join(re.findall(r"[^\W_]+", label.casefold())).encode()[:_LONGEST_NAME].decode(errors="ignore")
        name = name.strip("_")
        if name and name not in self.fields and len(self.fields) < _MAX_FIELDS:
            type = "text" if many or name == TITLE.name else type_of(texts, self._format)
            labels = () if name.replace("_", " ") == label.casefold() else (label,)
            self.fields[name] = Field(name=name, type=type, many=many, labels=labels)

    def add_column(self, label: str, column: Column) -> None:
        before = len(self.fields)
        if not self.has(column):
            self.add(label, column.texts, many=label != TITLE.name and _holds_a_list(column))
        if len(self.fields) > before:
            self._texts.add(" ".join(column.first.text.split()))
            self._boxes |= {column.first.box} if column.first.box and not column.first.whole else set()

    def has(self, column: Column) -> bool:
        box = column.first.box
        is_within = box is not None and not self._boxes.isdisjoint(box.upwards())
        return is_within or " ".join(column.first.text.split()) in self._texts

    def has_meaning(self, name: str) -> bool:
        return any(name == other or name in meanings_of(other) for other in self.fields)


def fields_of_pages(outlines: Sequence[Outline], language: str) -> dict[str, Field]:
    """Propose the fields of pages that show one record each: the title, what has a label, and the usual others."""
    sample = Sample(outlines, [TITLE, *_UNLABELLED], language)
    has, proposals = sample.traits.plain, Proposals(sample.plain_format)
    is_own = _is_own(sample) & (sum(has[name] for name in _OUTSIDE_THE_RECORD) == 0)
    headline = np.where(is_own & (has["in_head"] == 0), has["in_headline"] + has["heading"] / 10, 0)
    if headline.max(initial=0) > 0.9:
        proposals.add_column(TITLE.name, sample.columns[int(headline.argmax())])
    is_own &= _is_bare_value(sample)
    # On a single page, nothing but the markup tells a label from a value.
    _add_labelled(sample, is_own, 0.9 if len(outlines) == 1 else 0.7, proposals)
    for at, field in enumerate(_UNLABELLED, 1):
        named = np.where(is_own, sample.traits.likeness["own_name"][:, 0, at] - has["headline_distance"] / 50, 0)
        likely = (sample.columns[index] for index in np.argsort(-named)[:10] if named[index] > 0.4)
        fitting = (each for each in likely if type_of(each.texts, sample.plain_format) in (field.type, "address"))
        if (best := next(fitting, None)) and not proposals.has_meaning(field.name):
            proposals.add_column(field.name, best)
    return proposals.fields


def fields_of_blocks(outlines: Sequence[Outline], language: str) -> dict[str, Field]:
    """Propose the fields of a list's blocks. Few have labels, so they are also named by their markup or their type."""
    sample = Sample(outlines, [TITLE, *_UNLABELLED], language)
    has, proposals, is_own = sample.traits.plain, Proposals(sample.plain_format), _is_own(sample)
    is_text = is_own & (has["source"] == CellSource.NODE) & (has["leaves"] < 2.1) & (has["digits"] < 0.5)
    is_named = sample.traits.likeness["own_name"][:, 0, 0] * (has["leaves"] < 1.1)
    stress = 3 * np.sqrt(has["heading"]) + has["in_link"] + 0.5 * has["in_bold"] + is_named
    fitness = 2 * has["variety"] + has["coverage"] + stress - has["position"] - 0.3 * np.abs(has["length"] - 5)
    if (is_title := is_text & (stress >= 0.5) & (has["variety"] > 0.5)).any():
        proposals.add_column(TITLE.name, sample.columns[int(np.where(is_title, fitness, -np.inf).argmax())])
    is_own &= _is_bare_value(sample)
    _add_labelled(sample, is_own & (has["label_follows"] == 0), 0.7, proposals)
    for column in _in_reading_order(sample, is_own & (has["source"] == CellSource.NODE)):
        if (
            _is_one_value(column)
            and not proposals.has(column)
            and (name := _name_of(column, sample.plain_format, proposals))
        ):
            proposals.add_column(name, column)
    return proposals.fields


def _is_own(sample: Sample) -> np.ndarray:
    """Mark the columns that show something of the record, and that differ from one record to the next."""
    has = sample.traits.plain
    is_apart = sum(has[name] for name in _NO_VALUES) > 0
    is_single = np.array([not column.is_list for column in sample.columns], dtype=bool)
    is_own: np.ndarray = ~is_apart & is_single & (has["coverage"] >= _MIN_COVERAGE) & (has["constant"] < 1.5)
    return np.asarray(is_own & (has["source"] <= CellSource.PART))


def _is_bare_value(sample: Sample) -> np.ndarray:
    has = sample.traits.plain
    return np.asarray((has["ends_with_colon"] == 0) & (has["own_label"] < 0.5) & (has["cut_short"] == 0))


def _in_reading_order(sample: Sample, wanted: np.ndarray) -> Iterator[Column]:
    """At one place, the whole comes before its parts."""
    has = sample.traits.plain
    order = np.lexsort((has["share_of_whole"] < 1, -has["leaves"], has["position"].round(3)))
    return (sample.columns[index] for index in order[wanted[order]])


def _add_labelled(sample: Sample, is_own: np.ndarray, least_strength: float, proposals: Proposals) -> None:
    has = sample.traits.plain
    is_labelled = (has["label_strength"] >= least_strength) & (has["same_label"] > 0.9) & (has["label_repeats"] <= 2)
    is_labelled &= (has["leaves"] < 4) & ((has["holds_headline"] == 0) | (has["leaves"] < 1.1))
    columns = list(_in_reading_order(sample, is_own & is_labelled))
    labels_within: dict[Box | None, set[str]] = defaultdict(set)
    for column in columns:
        for outer in column.first.box.upwards() if column.first.box else ():
            labels_within[outer].add(column.first.label.text)
    for column in columns:
        label = column.first.label.text.strip(" :：")
        inner = labels_within[column.first.box] - {column.first.label.text}
        is_section = not column.first.whole and (len(inner) > 1 or column.first.text.startswith(tuple(inner)))
        if not is_section and ("/" not in label or len(split(column.first.text, "/")) == 1):
            proposals.add_column(label, column)


def _is_one_value(column: Column) -> bool:
    """Tell a run of text, with any emphasis in it, from a box that groups several values."""
    kids, length = column.first.box.core.kids if column.first.box else [], len(column.first.text)
    is_inline = all(kid.tag == RUN or kid.tag in INLINE_TAGS for kid in kids)
    loose = sum(len(kid.text) for kid in kids if kid.tag == RUN)
    return not kids or (is_inline and (length < _LONGEST_AMOUNT or 2 * loose > length))


def _name_of(column: Column, format: Format, proposals: Proposals) -> str | None:
    """Name a value that has no label: by a known word in its markup, by its type, or by the last word of its class."""
    box, type = column.first.box, type_of(column.texts, format)
    around = [outer for outer in box.core.upwards() if outer.parent and outer.core is box.core] if box else []
    words = [word for outer in around for word in reversed(words_of(names_of(outer))) if word.isalpha()]
    names = [word for word in words if meanings_of(word) and not {"image", "body"} & set(meanings_of(word))]
    if type in _TYPES_THAT_NAME:
        names.insert(0, _NAME_OF_TYPE.get(type, type))
    elif sum(map(len, column.texts)) > _SHORTEST_DESCRIPTION * len(column.texts):
        names += ["text" if "text" in words else "description"]
    classes = (outer.attributes.get("class", "").split() for outer in around)
    names += [words_of(only[0])[-1] for only in classes if len(only) == 1 and re.search(r"[A-Za-z]{4}$", only[0])]
    return next((name for name in names if not proposals.has_meaning(name) and name != "name"), None)


def _holds_a_list(column: Column) -> bool:
    texts, box = column.texts, column.first.box
    if box and len(box.kids) > 1 and all(kid.tag == "li" for kid in box.kids):
        return True
    return 2 * sum(
        any(len(parts := split(text, mark)) > 2 and len(text) < 20 * len(parts) for mark in "、,") for text in texts
    ) > len(texts)
